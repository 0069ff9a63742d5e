"""The C library, as sidelobe.h declares it."""

import ctypes
import sys
from ctypes import POINTER, c_char_p, c_int, c_int32, c_int64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

_NAME = "libsidelobe.dll" if sys.platform == "win32" else "libsidelobe.so.1"
library = ctypes.CDLL(str(Path(__file__).absolute().parent / "native" / "bin" / _NAME))

# The structs that are passed in lists, as NumPy's records.
ARRAY = np.dtype(
    [(name, np.int64) for name in ("size", "name", "data", "count", "type", "stride_bytes")]
    + [("rate_hz", np.float64)]
)


class Input(ctypes.Structure):
    _fields_ = [("size", c_int64), ("name", c_char_p), ("recording", c_void_p), ("channel", c_int64)]


class DeviceInfo(ctypes.Structure):
    _fields_ = [
        ("size", c_int64),
        *((name, c_int32) for name in ("backend", "index", "in_use", "compute_capability")),
        ("memory_bytes", c_int64),
        ("name", ctypes.c_char * 256),
    ]


def _declare(name: str, result: Any, *arguments: Any) -> None:
    function = getattr(library, f"sidelobe_{name}")
    function.restype, function.argtypes = result, arguments


_text, _pointer, _made, _count = c_char_p, c_void_p, POINTER(c_void_p), POINTER(c_int64)
for _name in ("version", "last_error", "last_warnings", "analyses_json"):
    _declare(_name, _text)
for _name in ("recording_json", "analysis_json"):
    _declare(_name, _text, _pointer)
for _name in ("stop_watch", "stop_request", "stop_free", "close", "analysis_free"):
    _declare(_name, None, _pointer)
for _name in ("fft_f32", "fft_f64"):
    _declare(_name, c_int, _pointer, _pointer, c_int64, c_int64, c_int, c_int)
_declare("last_backend", c_int)
_declare("configure", c_int, _text)
_declare("release_gpu", c_int)
_declare("stop_create", c_int, _made)
_declare("device_count", c_int, POINTER(c_int))
_declare("get_device", c_int, c_int, POINTER(DeviceInfo))
_declare("powers", c_int, _pointer, c_int, _pointer, c_int64, c_int64, _text, _pointer, c_int64, c_int)
_declare("open", c_int, _text, _text, _made)
_declare("open_arrays", c_int, _pointer, c_int, _text, _made)
_declare("derive", c_int, _text, POINTER(Input), c_int, _text, _made, c_int)
_declare("find_channels", c_int, _pointer, _text, POINTER(c_int), c_int, POINTER(c_int))
_declare("find_samples", c_int, _pointer, c_int, _text, _count, _count)
_declare("read", c_int, _pointer, c_int, c_int64, c_int64, _pointer, c_int64)
_declare("run", c_int, _pointer, _text, _text, _made, c_int)
_declare("analysis_table", c_int, _pointer, _text, _pointer, c_int64, _count, _count)
_declare("analysis_as", c_int, _pointer, c_int, _text, POINTER(c_char_p))
_declare("analysis_part", c_int, _pointer, c_int, _made)
_declare("learn_baseline", c_int, _made, c_int, _text, _text, c_int)

VERSION: str = library.sidelobe_version().decode()


class Handle(c_void_p):
    """Something that the library makes. It is freed once nothing refers to it, a running call included."""

    def __init__(self, free: Any, keeps: object = None) -> None:
        super().__init__()
        self._free = free
        self._keeps = keeps

    def __del__(self) -> None:
        self._free(self)


def pointer_to(array: np.ndarray[Any, Any]) -> c_void_p:
    """It keeps the array alive."""
    return array.ctypes.data_as(c_void_p)
