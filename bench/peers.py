"""A Welch PSD of a 16-bit file as users of PyTorch and CuPy would write it, in pieces that fit the GPU."""

from pathlib import Path
from typing import Any

import numpy as np

from bench.figures import best_seconds

PIECE_NUMBERS = 2**26


class PyTorch:
    def __init__(self, path: Path) -> None:
        import torch

        self.mapped = torch.from_numpy(np.memmap(path, "<i2", "r+"))
        self.resident = self.mapped.cuda()

    def file_seconds(self, size: int) -> float:
        return best_seconds(lambda: self.welch(self.mapped, size, True))

    def resident_seconds(self, size: int, is_complex: bool) -> float:
        return best_seconds(lambda: self.welch(self.resident, size, is_complex))

    @staticmethod
    def welch(numbers: Any, size: int, is_complex: bool) -> object:
        import torch

        window = torch.hann_window(size, device="cuda")
        transform = torch.fft.fft if is_complex else torch.fft.rfft
        total = torch.zeros(size if is_complex else size // 2 + 1, device="cuda")
        for piece in numbers.split(PIECE_NUMBERS):
            values = piece.cuda().float()
            samples = torch.view_as_complex(values.view(-1, 2)) if is_complex else values
            bins = transform(samples.unfold(0, size, size // 2) * window)
            total += torch.view_as_real(bins).square().sum(dim=(0, 2))
        return total.cpu()


def cupy_file_seconds(path: Path) -> float:
    import cupy
    from cupyx.scipy.signal import welch

    mapped = np.memmap(path, "<i2", "r")

    def run() -> object:
        total = cupy.zeros(4096)
        for first in range(0, len(mapped), PIECE_NUMBERS):
            piece = cupy.asarray(mapped[first : first + PIECE_NUMBERS]).astype(np.float32).view(np.complex64)
            total += welch(piece, window="hann", nperseg=4096, detrend=False, return_onesided=False)[1]
        return total.get()

    return best_seconds(run)
