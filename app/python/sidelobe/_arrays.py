"""NumPy's arrays as the library's, which reads them in place."""

from ctypes import c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import UsageError
from ._native import ARRAY, pointer_to

# In the order of sidelobe_type.
_TYPES = [np.dtype(code) for code in "f8 f4 c16 c8 i1 u1 i2 u2 i4 u4 i8 u8".split()]
_PAIR_TYPES = {
    np.dtype(code): number
    for code, number in (("f8", 2), ("f4", 3), ("i1", 12), ("i2", 13), ("i4", 14), ("u1", 15))
}


def readable(x: NDArray[Any]) -> NDArray[Any]:
    """The same array if the library can read it along its last axis, and else a copy that it can read."""
    if x.dtype not in _TYPES:
        if x.dtype.kind not in "biufcO":
            raise TypeError(f"An array of {x.dtype} holds no samples.")
        native = x.dtype.newbyteorder("=")
        wide = np.complex128 if x.dtype.kind == "c" else np.float32 if x.itemsize < 4 else np.float64
        x = x.astype(native if native in _TYPES else wide)
    return x if x.strides[-1] >= x.itemsize else x.copy()


def lanes_of(x: NDArray[Any]) -> NDArray[Any]:
    """A sidelobe_array for each run along a readable array's last axis, in the shape of its other axes."""
    lanes = np.zeros(x.shape[:-1], ARRAY)
    offsets = (
        place * stride for place, stride in zip(np.indices(lanes.shape, np.int64), x.strides, strict=False)
    )
    lanes["size"] = ARRAY.itemsize
    lanes["data"] = sum(offsets, x.ctypes.data)
    lanes["count"] = x.shape[-1]
    lanes["type"] = _TYPES.index(x.dtype)
    lanes["stride_bytes"] = x.strides[-1]
    return lanes


def paired_lanes(x: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The complex lanes of an array whose rows are I and Q in turn, and the array that they point into."""
    if x.dtype.kind == "c" or x.shape[0] % 2 != 0:
        raise UsageError("iq=True takes a real array whose columns are I and Q in turn.")
    if x.dtype not in _PAIR_TYPES:
        x = x.astype(np.float64)
    if x.strides[0] != x.itemsize or x.strides[1] < 2 * x.itemsize:
        x = x.copy(order="F")
    lanes = lanes_of(x[::2])
    lanes["type"] = _PAIR_TYPES[x.dtype]
    return lanes, x


def pointer_to_lanes(lanes: NDArray[Any], keeps: object) -> c_void_p:
    """It keeps alive what the lanes point into."""
    pointer = pointer_to(np.ascontiguousarray(lanes))
    pointer.keeps = keeps  # type: ignore[attr-defined]
    return pointer
