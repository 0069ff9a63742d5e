"""Five functions of scipy.signal on Sidelobe's engine, with SciPy 1.13's signatures, defaults and results.

sidelobe.configure() chooses the back end.
"""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import readable
from ._errors import warn
from ._frames import Array, Frames
from ._windows import periodic_window

__all__ = ["coherence", "csd", "periodogram", "spectrogram", "welch"]

Window = str | tuple[Any, ...] | ArrayLike
Detrend = str | Callable[[Array], Array] | Literal[False] | None

_TRENDS = {"constant": "constant", "c": "constant", "linear": "linear", "l": "linear"}


def _require_one_of(name: str, value: str, *choices: str) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def _weights(window: Window, nperseg: int | None, length: int) -> Array:
    if nperseg is not None and int(nperseg) < 1:
        raise ValueError("nperseg must be a positive integer")
    if isinstance(window, str | tuple):
        size = 256 if nperseg is None else int(nperseg)
        if size > length:
            warn(
                f"nperseg = {size} is greater than input length  = {length}, using nperseg = {length}",
                UserWarning,
            )
        return periodic_window(window, min(size, length))
    weights = np.asarray(window)
    if weights.ndim != 1:
        raise ValueError("window must be 1-D")
    if len(weights) > length:
        raise ValueError("window is longer than input signal")
    if nperseg is not None and int(nperseg) != len(weights):
        raise ValueError("value specified for nperseg is different from length of window")
    return weights.astype(np.result_type(weights, np.float64))


def _trend(detrend: Detrend, axis: int) -> str | Callable[[Array], Array] | None:
    if callable(detrend):
        # The function sees each frame along the caller's axis.
        return lambda frames: np.moveaxis(detrend(np.moveaxis(frames.copy(), -1, axis)), axis, -1)
    if detrend:
        _require_one_of("detrend", detrend, *_TRENDS)
    return _TRENDS[detrend] if detrend else None


class _Estimate:
    """The arguments that all five share, checked. `arrays` have time as their last axis, and one length."""

    def __init__(
        self,
        arrays: list[Array],
        fs: float,
        window: Window,
        nperseg: int | None,
        noverlap: int | None,
        nfft: int | None,
        detrend: Detrend,
        return_onesided: bool,
        scaling: str,
        axis: int,
    ) -> None:
        self.axis = int(axis)
        self.dtype = np.result_type(*(np.float64 if x.dtype == object else x for x in arrays), np.complex64)
        arrays = [np.moveaxis(x, self.axis, -1) for x in arrays]
        length = max(x.shape[-1] for x in arrays)
        self.arrays = [readable(_padded(x, length)) for x in arrays]

        weights = _weights(window, nperseg, length)
        size = len(weights)
        overlap = size // 2 if noverlap is None else int(noverlap)
        if nfft is not None and nfft < size:
            raise ValueError("nfft must be greater than or equal to nperseg.")
        if overlap >= size:
            raise ValueError("noverlap must be less than nperseg.")
        _require_one_of("scaling", scaling, "density", "spectrum")
        is_complex = any(map(np.iscomplexobj, arrays))
        if is_complex and return_onesided:
            warn("Input data is complex, switching to return_onesided=False", UserWarning)
        fft_size = size if nfft is None else int(nfft)
        one_sided = return_onesided and not is_complex
        precision = np.dtype(np.complex64 if self.dtype == np.complex64 else np.complex128)
        self.frames = Frames(
            weights, size - overlap, fft_size, _trend(detrend, self.axis), one_sided, precision
        )

        self.frequencies = (np.fft.rfftfreq if one_sided else np.fft.fftfreq)(fft_size, 1 / fs)
        self.scale = 1 / (fs * np.sum(weights * weights) if scaling == "density" else np.sum(weights) ** 2)
        self.bin_scales = np.full(self.frames.bins, self.scale)
        if one_sided:
            self.bin_scales[1 : (fft_size + 1) // 2] *= 2

    def averaged(self, average: str) -> Array:
        _require_one_of("average", average, "mean", "median")
        frames, (x, *others) = self.frames, self.arrays
        if average == "mean":
            mean = frames.mean_product(x, others[0])[0] if others else frames.mean_power(x)
            return np.multiply(mean, self.bin_scales)
        if not others:
            return _median(frames.powers(x, self.bin_scales))
        products = frames.products(x, others[0], self.bin_scales)
        return _median(products.real) + 1j * _median(products.imag)

    def shaped(self, values: Array, later_axes: int = 0) -> Array:
        """In SciPy's type, with the last axis, that of frequency, in the place of time."""
        dtype = self.dtype if np.iscomplexobj(values) else np.finfo(self.dtype).dtype
        place = self.axis if self.axis >= 0 else self.axis - later_axes
        return np.moveaxis(values.astype(dtype, copy=False), -1, place)


def _padded(x: Array, length: int) -> Array:
    return x if x.shape[-1] == length else np.pad(x, [(0, 0)] * (x.ndim - 1) + [(0, length - x.shape[-1])])


def _median(values: Array) -> Array:
    """Over the frames, divided by the median's expected share of the mean for noise (Allen et al., 2012)."""
    terms = np.arange(1, (values.shape[-2] - 1) // 2 * 2 + 2)
    bias = np.sum((-1.0) ** (terms + 1) / terms)
    return np.divide(np.median(values, axis=-2, overwrite_input=True), bias)


def _empty_cross(x: Array, y: Array, axis: int) -> Array:
    x, y = np.moveaxis(x, axis, -1), np.moveaxis(y, axis, -1)
    lanes = np.broadcast_shapes(x.shape[:-1], y.shape[:-1])
    return np.moveaxis(np.empty((*lanes, min(x.shape[-1], y.shape[-1]))), -1, axis)


def welch(
    x: ArrayLike,
    fs: float = 1.0,
    window: Window = "hann",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    average: str = "mean",
) -> tuple[Array, Array]:
    """The frequencies, and the power spectral density by Welch's method."""
    frequencies, powers = csd(
        x, x, fs, window, nperseg, noverlap, nfft, detrend, return_onesided, scaling, axis, average
    )
    return frequencies, powers.real


def csd(
    x: ArrayLike,
    y: ArrayLike,
    fs: float = 1.0,
    window: Window = "hann",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    average: str = "mean",
) -> tuple[Array, Array]:
    """The frequencies, and the cross spectral density conj(X) Y. The shorter input is padded with zeros."""
    arrays = [np.asarray(x)] if y is x else [np.asarray(x), np.asarray(y)]
    if any(array.size == 0 for array in arrays):
        empty = _empty_cross(arrays[0], arrays[-1], axis)
        return empty, empty.copy()
    estimate = _Estimate(arrays, fs, window, nperseg, noverlap, nfft, detrend, return_onesided, scaling, axis)
    return estimate.frequencies, estimate.shaped(estimate.averaged(average))


def coherence(
    x: ArrayLike,
    y: ArrayLike,
    fs: float = 1.0,
    window: Window = "hann",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    axis: int = -1,
) -> tuple[Array, Array]:
    """The frequencies, and the magnitude-squared coherence."""
    x, y = np.asarray(x), np.asarray(y)
    shared = (fs, window, nperseg, noverlap, nfft, detrend, True, "density", axis)
    if x.size == 0 or y.size == 0 or x.shape[axis] != y.shape[axis]:
        # Each power is then that of its own array, without the padding.
        frequencies, product = csd(x, y, *shared)
        return frequencies, np.abs(product) ** 2 / welch(x, *shared)[1] / welch(y, *shared)[1]
    estimate = _Estimate([x, y], *shared)
    product, powers = estimate.frames.mean_product(*estimate.arrays)
    of_x, of_y = powers or map(estimate.frames.mean_power, estimate.arrays)
    return estimate.frequencies, estimate.shaped(np.abs(product) / of_x * (np.abs(product) / of_y))


def periodogram(
    x: ArrayLike,
    fs: float = 1.0,
    window: Window | None = "boxcar",
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
) -> tuple[Array, Array]:
    """The frequencies, and the power spectral density of one frame: all of x, or its first nfft samples."""
    x = np.asarray(x)
    if x.size == 0:
        return np.empty(x.shape), np.empty(x.shape)
    size = x.shape[axis] if nfft is None else min(x.shape[axis], int(nfft))
    if isinstance(window, np.ndarray) and window.size != size:
        raise ValueError("the size of the window must be the same size of the input on the specified axis")
    frame = np.moveaxis(np.moveaxis(x, axis, -1)[..., :size], -1, axis)
    window = "boxcar" if window is None else window
    return welch(frame, fs, window, size, 0, nfft, detrend, return_onesided, scaling, axis)


def spectrogram(
    x: ArrayLike,
    fs: float = 1.0,
    window: Window = ("tukey", 0.25),
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    mode: str = "psd",
) -> tuple[Array, Array, Array]:
    """The frequencies, the times of the frames' centres, and the spectra, with time as their last axis."""
    _require_one_of("mode", mode, "psd", "complex", "magnitude", "angle", "phase")
    x = np.asarray(x)
    if x.size == 0:
        return np.empty(x.shape), np.empty(x.shape), np.empty(x.shape)
    weights = _weights(window, nperseg, x.shape[axis])
    overlap = len(weights) // 8 if noverlap is None else noverlap
    estimate = _Estimate([x], fs, weights, None, overlap, nfft, detrend, return_onesided, scaling, axis)
    frames, (samples,) = estimate.frames, estimate.arrays
    if mode == "psd":
        values = frames.powers(samples, estimate.bin_scales)
    else:
        values = frames.spectra(samples, np.sqrt(estimate.scale))
    if mode == "magnitude":
        values = np.abs(values)
    elif mode in ("angle", "phase"):
        values = np.unwrap(np.angle(values)) if mode == "phase" else np.angle(values)
    times = (len(weights) / 2 + frames.hop * np.arange(frames.count(samples))) / float(fs)
    return estimate.frequencies, times, estimate.shaped(values, later_axes=1)
