"""sidelobe.signal.welch on 10^8 samples of a NumPy array, against SciPy on one core and CuPy on the GPU.

Times run from the array to the result in the host's memory. Each is the best of several calls, but SciPy's.
"""

import importlib
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import scipy.signal
from numpy.typing import NDArray

from bench.figures import Bench, Figure, Skipped, best_seconds

SAMPLES = 10**8
CASES = [(dtype, size) for dtype in ("float32", "float64") for size in (256, 4096)]


def noise(dtype: str) -> NDArray[Any]:
    return np.resize(np.random.default_rng(1).standard_normal(10**7 + 1).astype(dtype), SAMPLES)


def measure(bench: Bench) -> Iterator[Figure]:
    sys.path.append(str(bench.programs.parent / "python"))
    sidelobe = importlib.import_module("sidelobe")
    welch = importlib.import_module("sidelobe.signal").welch
    sidelobe.configure(backend="cpu", threads=1)
    for dtype, size in CASES:
        x = noise(dtype)
        ours = best_seconds(partial(welch, x, nperseg=size))
        yield Figure(f"{dtype}, {size} points, one core", 1e3 * ours, "ms")
        theirs = best_seconds(partial(scipy.signal.welch, x, nperseg=size), 1)
        yield Figure(f"  against SciPy {scipy.__version__}", theirs / ours, "x", at_least=15)

    try:
        cupy = importlib.import_module("cupy")
    except ImportError:
        raise Skipped("the GPU's figures need CuPy") from None

    def cupy_welch(x: NDArray[Any], size: int) -> object:
        return importlib.import_module("cupyx.scipy.signal").welch(cupy.asarray(x), nperseg=size)[1].get()

    sidelobe.configure(backend="gpu")
    for dtype, size in CASES:
        x = noise(dtype)
        # The first call of each starts the GPU and plans.
        ours = best_seconds(partial(welch, x, nperseg=size), 4)
        yield Figure(f"{dtype}, {size} points, GPU", 1e3 * ours, "ms")
        theirs = best_seconds(partial(cupy_welch, x, size), 4)
        yield Figure(f"  against CuPy {cupy.__version__}", theirs / ours, "x", at_least=2)
