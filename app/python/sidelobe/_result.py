"""What an analysis has found."""

import contextlib
import ctypes
import html
import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._calls import call, encoded
from ._errors import UsageError
from ._native import Handle, library, pointer_to

Columns = dict[str, NDArray[Any]]
_TEXT, _SVG, _TABLES, _HEADINGS = range(4)
_SVG_START = '<svg xmlns="http://www.w3.org/2000/svg" style="font-family:sans-serif;background:#fff" '


class Tables(Mapping[str, Columns]):
    """Tables by their keys, each a dictionary of columns. One is made when it is first asked for."""

    def __init__(self, keys: list[str], make: Callable[[str], Columns]) -> None:
        self._made: dict[str, Columns | None] = dict.fromkeys(keys)
        self._make = make

    def __getitem__(self, key: str) -> Columns:
        if key not in self._made:
            raise KeyError(f"There is no table {key!r}. The result has: {', '.join(self)}.")
        columns = self._made[key] = self._made[key] or self._make(key)
        return columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._made)

    def __len__(self) -> int:
        return len(self._made)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def __repr__(self) -> str:
        return f"<tables: {', '.join(self)}>"


def _column(values: list[Any]) -> NDArray[Any]:
    if any(isinstance(value, str) for value in values):
        return np.array([value or "" for value in values])
    return np.array([math.nan if value is None else value for value in values])


def _key_of(heading: str) -> str:
    """As "frequency" is that of "Frequency (Hz)"."""
    return re.sub(r"\W+", "_", heading.partition(" (")[0].lower()).strip("_")


class Result(Mapping[str, Any]):
    """A mapping with the keys of --json. Its numbers and tables are the first channel's.

    Its verdict is on all channels, and it is false if a limit has not passed.
    """

    def __init__(self, handle: Handle) -> None:
        self._handle: Handle | None = handle
        # What a pickled result has in place of the handle.
        self._texts: dict[tuple[int, str | None], str] = {}
        self._numbers: dict[str | None, NDArray[np.float64]] = {}
        self._json: dict[str, Any] = json.loads(library.sidelobe_analysis_json(handle))

    def __getitem__(self, key: str) -> Any:
        return self._json[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._json)

    def __len__(self) -> int:
        return len(self._json)

    def __repr__(self) -> str:
        return self._as(_TEXT).strip()

    def __bool__(self) -> bool:
        return self["passed"] is not False

    def __getstate__(self) -> dict[str, Any]:
        if self._handle is None:
            return self.__dict__
        texts: dict[tuple[int, str | None], str] = {
            (form, None): self._as(form) for form in (_TEXT, _SVG, _TABLES)
        }
        numbers = {}
        for key in (None, *json.loads(self._as(_TABLES))):
            # The maps of several channels make no array together.
            with contextlib.suppress(UsageError):
                numbers[key], texts[_HEADINGS, key] = self._numbers_of(key), self._as(_HEADINGS, key)
        return {
            "_handle": None,
            "_json": self._json,
            "_texts": texts,
            "_numbers": numbers,
            "_parts": self._parts,
        }

    def _as(self, form: int, key: str | None = None) -> str:
        if self._handle is None:
            return self._texts[form, key]
        text = ctypes.c_char_p()
        call(library.sidelobe_analysis_as, self._handle, form, key and encoded(key), text)
        return (text.value or b"").decode(errors="replace")

    def _numbers_of(self, key: str | None) -> NDArray[np.float64]:
        if self._handle is None:
            return self._numbers[key].copy()
        rows, columns = ctypes.c_int64(), ctypes.c_int64()
        fill = partial(call, library.sidelobe_analysis_table, self._handle, key and encoded(key))
        fill(None, 0, rows, columns)
        numbers = np.empty((rows.value, columns.value))
        fill(pointer_to(numbers), numbers.size, rows, columns)
        return numbers

    @cached_property
    def _parts(self) -> tuple["Result", ...]:
        count = len(self["channels"])
        handles = [Handle(library.sidelobe_analysis_free) for _ in range(count if count > 1 else 0)]
        for index, handle in enumerate(handles):
            call(library.sidelobe_analysis_part, self._handle, index, handle)
        return tuple(map(Result, handles))

    @property
    def channels(self) -> tuple["Result", ...]:
        """The result of each channel by itself."""
        return self._parts or (self,)

    def array(self, key: str | None = None) -> NDArray[Any]:
        """What -o writes to a .npy file, for all channels. The key is that of --table."""
        numbers = self._numbers_of(key)
        shape = json.loads(self._as(_HEADINGS, key))["complex_shape"]
        return numbers.view(np.complex128).reshape(-1, *shape) if shape else numbers

    @property
    def tables(self) -> Tables:
        """The lists of the JSON and the curves behind the picture, with each column as an array."""
        first = self.channels[0]
        keys = json.loads(first._as(_TABLES))
        return Tables([key for key in keys if key != "readings"], lambda key: first._table(key, keys[key]))

    def _table(self, key: str, column_keys: list[str] | None) -> Columns:
        if column_keys is not None:
            return {name: _column([row[name] for row in self[key]]) for name in column_keys}
        headings = json.loads(self._as(_HEADINGS, key))
        numbers = self.array(key)
        if headings["axis_values"] is None:
            along, numbers = numbers[:, 0], numbers[:, 1:]
        else:
            along = np.array(headings["axis_values"])
        table = {_key_of(headings["axis"]): along}
        names = headings["columns"]
        if headings["complex_shape"]:
            return {**table, "values": numbers}
        if key == "spectrum" and len(names) == 1:
            return {**table, "level": numbers[:, 0]}
        # The columns of a map are headed by their places on its second axis.
        if all(re.match(r"-?\d", name) for name in names):
            across = np.array([float(name.split()[0]) for name in names])
            return {**table, "order" if key == "order_map" else "frequency": across, "values": numbers}
        return {**table, **dict(zip(map(_key_of, names), numbers.T, strict=True))}

    def svg(self) -> str | None:
        """The picture that -o draws, or None if there is none."""
        return self._as(_SVG).replace("<svg ", _SVG_START, 1) or None

    def _repr_svg_(self) -> str | None:
        return self.svg()

    def _repr_html_(self) -> str:
        text = f'<pre style="max-height:24em;overflow:auto">{html.escape(repr(self))}</pre>'
        return f'<div style="max-width:960px">{self.svg() or ""}{text}</div>'
