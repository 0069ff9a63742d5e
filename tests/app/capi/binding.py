"""The C API through ctypes, declared apart from the header so that a change to a released layout fails."""

import ctypes
import os
import tempfile
import unittest
from ctypes import byref, c_char, c_char_p, c_double, c_int32, c_int64, c_void_p
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ["SIDELOBE_BUILD"])
LIBRARY = BUILD / "bin" / "libsidelobe.so"
# Its "GPU" is the test worker, which computes on the CPU and says so.
WITH_WORKER = BUILD / "tests" / "app" / "capi" / "with-worker" / "libsidelobe.so"

OK, INPUT, USAGE, NO_GPU, CAPACITY = 0, 1, 2, 4, 6
AUTO, CPU, GPU = 0, 1, 2
TYPES = ["float64", "float32", "complex128", "complex64"]


def struct(**fields):
    class Sized(ctypes.Structure):
        _fields_ = [("size", c_int64), *fields.items()]

        def __init__(self, **values):
            super().__init__(**{"size": ctypes.sizeof(self), **values})

    return Sized


Device = struct(
    backend=c_int32, index=c_int32, in_use=c_int32, capability=c_int32, memory=c_int64, name=c_char * 256
)
ARRAY_FIELDS = dict(name=c_char_p, data=c_void_p, count=c_int64, type=c_int64, stride=c_int64, rate=c_double)
Array = struct(**ARRAY_FIELDS)
RESULT_FIELDS = dict(count=c_int64, is_complex=c_int32, is_scalar=c_int32, rate=c_double, center=c_double)
Result = struct(**RESULT_FIELDS)
Channel = struct(
    name=c_char_p, unit=c_char_p, count=c_int64, is_complex=c_int64, rate=c_double, center=c_double
)
SpectrumInfo = struct(bins=c_int64, fft_size=c_int64, rbw=c_double, averages=c_int64, skipped=c_int64)


def argument(value):
    if isinstance(value, np.ndarray):
        return c_void_p(value.ctypes.data)
    if isinstance(value, str | Path):
        return str(value).encode()
    if isinstance(value, ctypes.Structure):
        return byref(value)
    return c_int64(value) if isinstance(value, int) else value


def array(name, values, kind=Array, **fields):
    layout = dict(count=len(values), type=TYPES.index(values.dtype.name), stride=values.strides[0])
    return kind(name=name.encode(), data=values.ctypes.data, **{**layout, **fields})


def noise(*shape):
    random = np.random.default_rng(1)
    return random.normal(size=shape) + 1j * random.normal(size=shape)


class LibraryTest(unittest.TestCase):
    def setUp(self):
        self.load(WITH_WORKER)
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def load(self, path):
        self.library = ctypes.CDLL(str(path))
        self.library.sidelobe_last_error.restype = c_char_p
        self.library.sidelobe_last_warnings.restype = c_char_p

    def call(self, name, *arguments, status=OK, saying=""):
        result = getattr(self.library, f"sidelobe_{name}")(*map(argument, arguments))
        error = self.library.sidelobe_last_error().decode()
        self.assertEqual(result, status, error)
        self.assertIn(saying, error)
        self.assertEqual(error == "", status == OK)

    def warnings(self):
        return self.library.sidelobe_last_warnings().decode()

    def open(self, path, options=None):
        recording = c_void_p()
        self.call("open", path, options, byref(recording))
        self.addCleanup(self.library.sidelobe_close, recording)
        return recording

    def assert_close(self, actual, expected, limit):
        self.assertLessEqual(np.max(np.abs(actual - expected)), limit * np.max(np.abs(expected)))
