"""The spectra of an array's frames, unscaled, with time as the last axis and bins in the order of an FFT."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ._arrays import lanes_of, pointer_to_lanes
from ._calls import call, compute, options_text
from ._engine import backend_code
from ._native import library, pointer_to

Array = NDArray[Any]
# What is in memory at a time, beside the input and the result.
_PIECE_POINTS = 1 << 22
# Less than this is done before anyone could press Ctrl+C, and sooner than a thread starts.
_QUICK_POINTS = 1 << 18


@dataclass(frozen=True)
class Frames:
    window: Array
    hop: int
    fft_size: int
    detrend: str | Callable[[Array], Array] | None  # "constant", "linear", or a function of frames
    one_sided: bool
    dtype: np.dtype[Any]  # complex64 or complex128

    @property
    def bins(self) -> int:
        return self.fft_size // 2 + 1 if self.one_sided else self.fft_size

    @property
    def real_dtype(self) -> np.dtype[Any]:
        return np.finfo(self.dtype).dtype

    def count(self, x: Array) -> int:
        return int((x.shape[-1] - len(self.window)) // self.hop + 1)

    def _is_fused(self, x: Array) -> bool:
        """Whether the engine can do every step. A job for each of many short rows would be the slower way."""
        has_short_rows = x.shape[-1] < 4096 and x.size > 256 * x.shape[-1]
        is_plain = self.fft_size == len(self.window) and self.detrend in (None, "constant")
        return is_plain and not np.iscomplexobj(self.window) and not has_short_rows

    def _pieces(self, x: Array) -> Iterator[tuple[slice, slice]]:
        """Runs of frames, and their samples."""
        step = max(1, _PIECE_POINTS // (self.fft_size * math.prod(x.shape[:-1])))
        for first in range(0, self.count(x), step):
            end = min(first + step, self.count(x))
            yield slice(first, end), slice(first * self.hop, (end - 1) * self.hop + len(self.window))

    def _pool(self, result: str, per_lane: int, *arrays: Array) -> Array:
        """Shape (lanes..., per_lane, bins). For real arrays, the negative frequencies are left out."""
        size = self.fft_size
        is_complex = any(map(np.iscomplexobj, arrays))
        lanes = np.stack(np.broadcast_arrays(*map(lanes_of, arrays)), axis=-1)
        out = np.empty((*lanes.shape[:-1], per_lane, size if is_complex else size // 2 + 1))
        precision = "single" if self.dtype == np.complex64 else "double"
        options = {"result": result, "detrend": "mean" if self.detrend else "none", "precision": precision}
        (call if lanes.size * self.count(arrays[0]) * size < _QUICK_POINTS else compute)(
            library.sidelobe_powers,
            pointer_to_lanes(lanes, arrays),
            lanes.size,
            pointer_to(np.ascontiguousarray(self.window, np.float64)),
            size,
            self.hop,
            options_text(options),
            pointer_to(out),
            out.size,
            backend_code(),
        )
        return np.fft.ifftshift(out, axes=-1) if is_complex else out

    def _mirrored(self, half: Array) -> Array:
        """With the negative frequencies of a real signal, if they are wanted."""
        lacking = self.bins - half.shape[-1]
        return np.concatenate([half, half[..., lacking:0:-1].conj()], axis=-1) if lacking else half

    def _without_trend(self, frames: Array) -> Array:
        if callable(self.detrend):
            return self.detrend(frames)
        if self.detrend is None:
            return frames
        frames = frames - frames.mean(axis=-1, keepdims=True, dtype=np.result_type(frames, np.float64))
        size = frames.shape[-1]
        if self.detrend == "linear" and size > 1:
            time = np.arange(size) - (size - 1) / 2
            frames -= (np.einsum("...n,n", frames, time) / (time @ time))[..., None] * time
        return frames

    def _transform(self, x: Array) -> Array:
        size = len(self.window)
        frames = self._without_trend(sliding_window_view(x, size, axis=-1)[..., :: self.hop, :])
        blocks = np.zeros((*frames.shape[:-1], self.fft_size), self.dtype)
        np.multiply(frames, self.window, out=blocks[..., :size], casting="same_kind")
        if self.one_sided:
            blocks.imag = 0
        fft = library.sidelobe_fft_f32 if self.dtype == np.complex64 else library.sidelobe_fft_f64
        place = pointer_to(blocks)
        (call if blocks.size < _QUICK_POINTS else compute)(
            fft, place, place, self.fft_size, blocks.size // self.fft_size, 0, backend_code()
        )
        return blocks[..., : self.bins]

    def _collect(self, x: Array, dtype: np.dtype[Any], make: Callable[[slice], Array]) -> Array:
        out = np.empty((*x.shape[:-1], self.count(x), self.bins), dtype)
        for frames, samples in self._pieces(x):
            out[..., frames, :] = make(samples)
        return out

    def _powers_of(self, x: Array) -> Array:
        if self._is_fused(x):
            return self._mirrored(self._pool("each", self.count(x), x))
        spectra = self._transform(x)
        return np.add(np.square(spectra.real, dtype=np.float64), np.square(spectra.imag, dtype=np.float64))

    def _products_of(self, x: Array, y: Array) -> Array:
        return np.multiply(self._transform(x).conj(), self._transform(y), dtype=np.complex128)

    def spectra(self, x: Array, scale: float) -> Array:
        """Shape (lanes..., frames, bins), as the next two have."""
        return self._collect(x, self.dtype, lambda samples: self._transform(x[..., samples]) * scale)

    def powers(self, x: Array, scale: Array) -> Array:
        return self._collect(x, self.real_dtype, lambda samples: self._powers_of(x[..., samples]) * scale)

    def products(self, x: Array, y: Array, scale: Array) -> Array:
        both = np.broadcast_arrays(x, y)[0]
        return self._collect(both, self.dtype, lambda at: self._products_of(x[..., at], y[..., at]) * scale)

    def _mean(self, x: Array, make: Callable[[slice], Array]) -> Array:
        return np.divide(sum(make(samples).sum(axis=-2) for _, samples in self._pieces(x)), self.count(x))

    def mean_power(self, x: Array) -> Array:
        """Shape (lanes..., bins), in double precision."""
        if self._is_fused(x):
            return self._mirrored(self._pool("mean", 1, x)[..., 0, :])
        return self._mean(x, lambda samples: self._powers_of(x[..., samples]))

    def mean_product(self, x: Array, y: Array) -> tuple[Array, tuple[Array, Array] | None]:
        """That of conj(X) Y, and the two mean powers if they came with it."""
        both = np.broadcast_arrays(x, y)[0]
        if not self._is_fused(both):
            return self._mean(both, lambda samples: self._products_of(x[..., samples], y[..., samples])), None
        real, imaginary, of_x, of_y = np.moveaxis(self._pool("cross", 4, x, y), -2, 0)
        return self._mirrored(real + 1j * imaginary), (self._mirrored(of_x), self._mirrored(of_y))
