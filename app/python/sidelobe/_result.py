"""What an analysis has found."""

import ctypes
import html
import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._calls import call, encoded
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
    """A mapping with the keys of --json. Those at its top, and its tables, are the first channel's."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._json: dict[str, Any] = json.loads(library.sidelobe_analysis_json(handle))

    def __getitem__(self, key: str) -> Any:
        return self._json[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._json)

    def __len__(self) -> int:
        return len(self._json)

    def __repr__(self) -> str:
        return self._as(_TEXT).strip()

    def _as(self, form: int, key: str | None = None) -> str:
        text = ctypes.c_char_p()
        call(library.sidelobe_analysis_as, self._handle, form, key and encoded(key), text)
        return (text.value or b"").decode(errors="replace")

    @cached_property
    def channels(self) -> tuple["Result", ...]:
        """The result of each channel by itself."""
        handles = [Handle(library.sidelobe_analysis_free) for _ in self["channels"]]
        for index, handle in enumerate(handles):
            call(library.sidelobe_analysis_part, self._handle, index, handle)
        return tuple(map(Result, handles))

    def array(self, key: str | None = None) -> NDArray[Any]:
        """What -o writes to a .npy file, for all channels. The key is that of --table."""
        rows, columns = ctypes.c_int64(), ctypes.c_int64()
        name = key and encoded(key)
        call(library.sidelobe_analysis_table, self._handle, name, None, 0, rows, columns)
        numbers = np.empty((rows.value, columns.value))
        call(
            library.sidelobe_analysis_table,
            self._handle,
            name,
            pointer_to(numbers),
            numbers.size,
            rows,
            columns,
        )
        shape = json.loads(self._as(_HEADINGS, key))["complex_shape"]
        return numbers.view(np.complex128).reshape(-1, *shape) if shape else numbers

    @property
    def tables(self) -> Tables:
        """The lists of the JSON and the curves behind the picture, with each column as an array."""
        first = self if len(self["channels"]) == 1 else self.channels[0]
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
