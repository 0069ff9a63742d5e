"""Windows by the names that SciPy gives them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.float64]


def _cosines(size: int, weights: Sequence[float]) -> Weights:
    phase = np.linspace(-np.pi, np.pi, size)
    return sum((weight * np.cos(order * phase) for order, weight in enumerate(weights)), np.zeros(size))


def _tukey(size: int, share: float = 0.5) -> Weights:
    if share <= 0:
        return np.ones(size)
    from_end = 1 - np.abs(np.linspace(-1, 1, size))
    return 0.5 - 0.5 * np.cos(np.pi * np.minimum(from_end / min(share, 1), 1))


def _gaussian(size: int, deviation: float) -> Weights:
    return np.exp(-0.5 * ((np.arange(size) - (size - 1) / 2) / deviation) ** 2, dtype=np.float64)


_COSINE_WEIGHTS = {
    "boxcar": [1.0],
    "hann": [0.5, 0.5],
    "hamming": [0.54, 1 - 0.54],
    "blackman": [0.42, 0.5, 0.08],
    "blackmanharris": [0.35875, 0.48829, 0.14128, 0.01168],
    "nuttall": [0.3635819, 0.4891775, 0.1365995, 0.0106411],
    "flattop": [0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368],
}
# The symmetric forms, by their names and their counts of parameters.
_SYMMETRIC: dict[tuple[str, int], Callable[..., NDArray[Any]]] = {
    **{(name, 0): partial(_cosines, weights=weights) for name, weights in _COSINE_WEIGHTS.items()},
    ("general_cosine", 1): _cosines,
    ("bartlett", 0): np.bartlett,
    ("kaiser", 1): np.kaiser,
    ("gaussian", 1): _gaussian,
    ("tukey", 0): _tukey,
    ("tukey", 1): _tukey,
}


def periodic_window(window: str | tuple[Any, ...], size: int) -> NDArray[Any]:
    """SciPy itself is asked for the rare ones."""
    name, *parameters = (window,) if isinstance(window, str) else window
    if make := _SYMMETRIC.get((name, len(parameters))):
        return make(size + 1, *parameters)[:-1] if size > 1 else np.ones(size)
    try:
        from scipy.signal import get_window
    except ImportError:
        raise ValueError(
            f"The window {window!r} is unknown. Install SciPy for more, or pass an array."
        ) from None
    return np.asarray(get_window(window, size))
