"""Exceptions and warnings."""

import sys
import warnings
from types import FrameType


class Error(Exception):
    """The base of Sidelobe's exceptions."""


class InputError(Error, OSError):
    """A file cannot be read, or its samples hold no answer."""


class UsageError(Error, ValueError):
    """A wrong argument, option or expression."""


class CheckError(Error):
    """With verify=True, the result differs from the CPU's in double precision."""


class GpuError(Error, RuntimeError):
    """The GPU was demanded, and cannot be used."""


class SidelobeWarning(UserWarning):
    """Something that may put a result in doubt."""


BY_STATUS: dict[int, type[Exception]] = {
    1: InputError,
    2: UsageError,
    3: CheckError,
    4: GpuError,
    5: MemoryError,
}


# Python would hide a warning that comes again from the same line, as in a loop over recordings.
warnings.filterwarnings("always", category=SidelobeWarning, append=True)


def warn(message: str, category: type[Warning] = SidelobeWarning) -> None:
    """Warns at the line that called into this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
