"""Sidelobe from Python, through ctypes.

Usage: example.py LIBRARY [BACKEND]

LIBRARY is the path of libsidelobe.so.1 or libsidelobe.dll.
BACKEND is 0 for auto, 1 for the CPU or 2 for the GPU.
"""

import ctypes
import sys
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_void_p

import numpy as np
from numpy.typing import NDArray

GPU = 2


class Array(ctypes.Structure):
    _fields_ = [
        ("size", c_int64),
        ("name", c_char_p),
        ("data", c_void_p),
        ("count", c_int64),
        ("type", c_int64),
        ("stride_bytes", c_int64),
        ("rate_hz", c_double),
    ]


class Sidelobe:
    def __init__(self, path: str, backend: int) -> None:
        self.backend = backend
        self.library = ctypes.CDLL(path)
        self.library.sidelobe_last_error.restype = c_char_p
        self.library.sidelobe_fft_f32.argtypes = [c_void_p, c_void_p, c_int64, c_int64, c_int, c_int]
        evaluate = self.library.sidelobe_eval
        evaluate.argtypes = [c_char_p, POINTER(Array), c_int, c_char_p, c_void_p, c_int64, c_void_p, c_int]

    def check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self.library.sidelobe_last_error().decode())

    def fft(self, rows: NDArray[np.complex64]) -> NDArray[np.complex64]:
        out = np.array(rows, dtype=np.complex64, order="C")
        batch, n = out.shape
        self.check(self.library.sidelobe_fft_f32(out.ctypes.data, out.ctypes.data, n, batch, 0, self.backend))
        return out

    def evaluate(self, expression: str, **named: NDArray[np.float64]) -> NDArray[np.float64]:
        """For a real result that is as long as the arrays. They may be views, such as a matrix's columns."""
        held = {name: np.asarray(values, dtype=np.float64) for name, values in named.items()}
        arrays = (Array * len(held))()
        for index, (name, values) in enumerate(held.items()):
            arrays[index] = Array(ctypes.sizeof(Array), name.encode(), values.ctypes.data, len(values))
            arrays[index].stride_bytes = values.strides[0]
        out = np.full(arrays[0].count, np.nan)
        inputs = [expression.encode(), arrays, len(arrays), None]
        self.check(self.library.sidelobe_eval(*inputs, out.ctypes.data, len(out), None, self.backend))
        return out

    def report(self, what: str, error: float, limit: float) -> None:
        backend = "GPU" if self.library.sidelobe_last_backend() == GPU else "CPU"
        print(f"{what}: error {error:.2g} on the {backend}")
        if not error <= limit:
            sys.exit(1)


def fft_of_ramps(sidelobe: Sidelobe) -> None:
    """The FFT of 0, 1, ..., n - 1 is n (n - 1) / 2 at bin 0, and n/2 (-1 + j cot(pi k / n)) at bin k."""
    n = 32768
    slopes = np.arange(1, 9)
    bins = sidelobe.fft(np.outer(slopes, np.arange(n)).astype(np.complex64))
    ramp = np.append(n * (n - 1) / 2, n / 2 * (-1 + 1j / np.tan(np.pi * np.arange(1, n) / n)))
    expected = np.outer(slopes, ramp)
    sidelobe.report("FFT of ramps", float(np.linalg.norm(bins - expected) / np.linalg.norm(expected)), 4e-6)


def add_two(sidelobe: Sidelobe) -> None:
    x = np.array([1.0, 2, 3, 4, 5])
    sidelobe.report("x + 2", np.max(np.abs(sidelobe.evaluate("x + 2", x=x) - (x + 2))), 0)


def dot_products(sidelobe: Sidelobe) -> None:
    a, b = np.random.default_rng(1).random((2, 1_000_000, 3))
    columns = dict(zip(["ax", "ay", "az", "bx", "by", "bz"], [*a.T, *b.T], strict=True))
    dots = sidelobe.evaluate("dot(vec(ax, ay, az), vec(bx, by, bz))", **columns)
    sidelobe.report("A million dot products", np.max(np.abs(dots - np.sum(a * b, axis=1))), 1e-14)


if __name__ == "__main__":
    sidelobe = Sidelobe(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 0)
    fft_of_ramps(sidelobe)
    add_two(sidelobe)
    dot_products(sidelobe)
