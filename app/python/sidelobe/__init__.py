"""Sidelobe's file readers and analyses, on the GPU or the CPU. The manual's page is python.md."""

from ._engine import Device, analyses, configure, devices, last_backend, release_gpu
from ._errors import CheckError, Error, GpuError, InputError, SidelobeWarning, UsageError
from ._native import VERSION as __version__
from ._recording import Channel, Recording, derive, from_array, learn_baseline, open
from ._result import Result

__all__ = [
    "Channel",
    "CheckError",
    "Device",
    "Error",
    "GpuError",
    "InputError",
    "Recording",
    "Result",
    "SidelobeWarning",
    "UsageError",
    "__version__",
    "analyses",
    "configure",
    "derive",
    "devices",
    "from_array",
    "last_backend",
    "learn_baseline",
    "open",
    "release_gpu",
]
