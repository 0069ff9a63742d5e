"""Calls into the library, whose outcomes become exceptions and warnings."""

import json
import numbers
import os
import threading
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ._errors import BY_STATUS, Error, UsageError, warn
from ._native import Handle, library

_thread = threading.local()


class _Outcome(NamedTuple):
    status: int
    error: bytes
    warnings: bytes
    backend: int


def _attempt(function: Any, arguments: tuple[object, ...]) -> _Outcome:
    status = function(*arguments)
    return _Outcome(
        status,
        library.sidelobe_last_error(),
        library.sidelobe_last_warnings(),
        library.sidelobe_last_backend(),
    )


def _conclude(outcome: _Outcome, warns: bool) -> None:
    if outcome.status != 0:
        raise BY_STATUS.get(outcome.status, Error)(outcome.error.decode(errors="replace"))
    if outcome.backend != 0:
        _thread.backend = outcome.backend
    for line in outcome.warnings.decode(errors="replace").splitlines() if warns else ():
        warn(line)


def call(function: Any, *arguments: object) -> None:
    """For a call that takes no time to speak of."""
    _conclude(_attempt(function, arguments), warns=True)


def compute(function: Any, *arguments: object, warns: bool = True) -> None:
    """For a call that may take long. It gets a thread of its own, so that this one can hear Ctrl+C."""
    stop = Handle(library.sidelobe_stop_free)
    call(library.sidelobe_stop_create, stop)
    outcomes: list[_Outcome | Exception] = []
    done = threading.Event()

    def work() -> None:
        library.sidelobe_stop_watch(stop)
        try:
            outcomes.append(_attempt(function, arguments))
        except Exception as error:
            outcomes.append(error)
        finally:
            library.sidelobe_stop_watch(None)
            done.set()

    thread = threading.Thread(target=work, name="sidelobe", daemon=True)
    try:
        thread.start()
        # On Windows, only a wait that ends lets a signal's handler run.
        while not done.wait(0.05):
            pass
    except BaseException:
        # The thread holds the arguments, and so their memory, until the library has let go of them.
        library.sidelobe_stop_request(stop)
        done.wait(1)
        raise
    if isinstance(outcomes[0], Exception):
        raise outcomes[0]
    _conclude(outcomes[0], warns)


def last_backend_code() -> int:
    """0 if this thread has computed nothing."""
    return int(getattr(_thread, "backend", 0))


def encoded(text: str | os.PathLike[str]) -> bytes:
    """A path or other text, as the library takes it."""
    data = os.fspath(text).encode(errors="surrogateescape")
    if b"\0" in data:
        raise UsageError(f"{text!r} holds a zero byte.")
    return data


def _text_of(name: str, value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, str | os.PathLike):
        return encoded(value).decode(errors="surrogateescape")
    raise TypeError(f"The option {name} cannot take a {type(value).__name__}.")


def _texts_of(name: str, value: object) -> list[str]:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return [f"{key}={_text_of(name, bound)}" for key, bound in value.items()]
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return [_text_of(name, value)]
    texts = [_text_of(name, item) for item in value]
    if not texts:
        raise UsageError(f"The option {name} is an empty list.")
    return texts


def options_text(options: Mapping[str, object]) -> bytes:
    """Keyword arguments as the library's options. None leaves one out."""
    texts = {
        name.rstrip("_").replace("_", "-"): _texts_of(name, value)
        for name, value in options.items()
        if value is not None
    }
    return encoded(json.dumps(texts, ensure_ascii=False))
