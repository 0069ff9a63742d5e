"""Recordings: files, arrays, and channels that are derived from them."""

import ctypes
import functools
import json
import operator
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import lanes_of, paired_lanes, pointer_to_lanes, readable
from ._calls import call, compute, encoded, options_text
from ._engine import Backend, analyses, backend_code
from ._errors import UsageError, warn
from ._native import Handle, Input, library, pointer_to
from ._result import Result

_PIECE_SAMPLES = 1 << 22


@dataclass(frozen=True)
class Channel:
    """One channel of a recording. What is unknown is None."""

    recording: "Recording" = field(repr=False)
    index: int
    name: str
    unit: str | None
    complex: bool
    frames: int
    sample_rate: float | None
    center_frequency: float | None
    start_time_s: float | None
    duration: float | None


OneChannel = SupportsIndex | str | Channel
ChannelChoice = OneChannel | Sequence[OneChannel]


class Recording:
    """Made by open(), from_array() or derive(). `info` holds what `sidelobe-cli info --json` prints."""

    def __init__(self, handle: Handle) -> None:
        self._open_handle: Handle | None = handle
        self.info: dict[str, Any] = json.loads(library.sidelobe_recording_json(handle))

    @property
    def _handle(self) -> Handle:
        if self._open_handle is None:
            raise UsageError("The recording is closed.")
        return self._open_handle

    def close(self) -> None:
        """The file stays open only as long as a result or a derived channel needs it."""
        self._open_handle = None

    def __enter__(self) -> "Recording":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<sidelobe.Recording {self.info['file']!r}: {self.info['format']}, channels: {len(self)}>"

    def __len__(self) -> int:
        return len(self.info["channels"])

    def __iter__(self) -> Iterator[Channel]:
        return (self._channel(index) for index in range(len(self)))

    def __getitem__(self, channel: SupportsIndex | str) -> Channel:
        """The channel of that index or name."""
        indices = self._indices(channel)
        if len(indices) > 1:
            raise UsageError(f"{channel!r} names {len(indices)} channels, not one.")
        return self._channel(indices[0])

    @property
    def channels(self) -> tuple[Channel, ...]:
        return tuple(self)

    def _channel(self, index: int) -> Channel:
        entry = self.info["channels"][index]
        return Channel(self, **{key: entry[key] for key in Channel.__annotations__ if key != "recording"})

    def _entries(self, channel: ChannelChoice) -> list[int | str]:
        """Indices, and the texts that are no channel's name. So the name "1" is not taken for an index."""
        if isinstance(channel, Channel):
            if channel.recording is not self:
                raise UsageError(f"The channel {channel.name!r} is of another recording.")
            return [channel.index]
        if isinstance(channel, str):
            named: list[int | str] = [own["index"] for own in self.info["channels"] if own["name"] == channel]
            return named if len(named) == 1 else [channel]
        if isinstance(channel, Iterable):
            if entries := [entry for own in channel for entry in self._entries(own)]:
                return entries
            raise UsageError("The list of channels is empty.")
        index = operator.index(channel)
        if not -len(self) <= index < len(self):
            raise UsageError(f"There is no channel {index}. The last is {len(self) - 1}.")
        return [index % len(self)]

    def _indices(self, channel: ChannelChoice) -> list[int]:
        return [
            index
            for own in self._entries(channel)
            for index in (self._find(own) if isinstance(own, str) else [own])
        ]

    def _find(self, text: str) -> list[int]:
        found, count = (ctypes.c_int * len(self))(), ctypes.c_int()
        call(library.sidelobe_find_channels, self._handle, encoded(text), found, len(self), count)
        return found[: count.value]

    def read(
        self, channel: ChannelChoice = 0, start: float | str | None = None, end: float | str | None = None
    ) -> NDArray[Any]:
        """The calibrated samples between two times in seconds, as float64 or complex128. Gaps are NaN.

        An index or a name gives the shape (samples,). A list, a range or a pattern gives (samples, channels).
        """
        channels = [self._channel(index) for index in self._indices(channel)]
        selection = options_text({"start": start, "end": end})
        spans = set()
        for own in channels:
            first, count = ctypes.c_int64(), ctypes.c_int64()
            call(library.sidelobe_find_samples, self._handle, own.index, selection, first, count)
            spans.add((first.value, count.value, own.sample_rate, own.start_time_s))
        if len(spans) != 1:
            raise UsageError("The channels differ in length, rate or start time. Read them one at a time.")
        dtype = np.result_type(*{np.complex128 if own.complex else np.float64 for own in channels})
        rows = np.empty((len(channels), count.value), dtype)
        for row, own in zip(rows, channels, strict=True):
            for done in range(0, count.value, _PIECE_SAMPLES):
                self._read_into(row[done : done + _PIECE_SAMPLES], own, first.value + done)
        if isinstance(channel, str):
            is_one = len(channels) == 1 and (channel.isdigit() or channel.lower() == channels[0].name.lower())
        else:
            is_one = not isinstance(channel, Iterable)
        return rows[0] if is_one else rows.T

    def _read_into(self, out: NDArray[Any], channel: Channel, first: int) -> None:
        piece = out if np.iscomplexobj(out) == channel.complex else np.empty(len(out))
        numbers = piece.nbytes // 8
        compute(
            library.sidelobe_read, self._handle, channel.index, first, len(out), pointer_to(piece), numbers
        )
        if piece is not out:
            out[:] = piece

    def run(self, name: str, /, *, backend: Backend | None = None, **options: Any) -> Result:
        """Runs any of sidelobe.analyses(), with the options of the command line.

        Underscores stand for dashes, and from_ for from. Limits are dictionaries: max={"thd_db": -80}.
        """
        for key in options.keys() & _channel_options(name):
            options[key] = None if options[key] is None else self._entries(options[key])
        made = Handle(library.sidelobe_analysis_free)
        arguments = (self._handle, encoded(name), options_text(options), made, backend_code(backend))
        compute(library.sidelobe_run, *arguments, warns=False)
        result = Result(made)
        for warning in result["warnings"]:
            if warning not in self.info["warnings"]:
                warn(f"{self.info['file']}: {warning}")
        return result


@functools.cache
def _channel_options(analysis: str) -> set[str]:
    return {
        entry["name"].replace("-", "_") for entry in analyses().get(analysis.lower(), {}).get("inputs", [])
    }


def _file_options(options: Mapping[str, object]) -> bytes:
    for name, value in options.items():
        if isinstance(value, Iterable) and not isinstance(value, str):
            raise UsageError(
                f'`{name}` takes one value. For single channels, give calibrate="0:unit=V;1:unit=g".'
            )
    return options_text(options)


def open(path: str | os.PathLike[str], **options: object) -> Recording:
    """Opens a file of any format, with the file options of the command line, such as rate, gain and unit."""
    made = Handle(library.sidelobe_close)
    compute(library.sidelobe_open, encoded(path), _file_options(options), made)
    return Recording(made)


def from_array(
    x: ArrayLike,
    rate: float | str | None = None,
    *,
    names: Sequence[str] | None = None,
    iq: bool = False,
    **options: object,
) -> Recording:
    """A recording of an array of shape (samples,) or (samples, channels), which is read in place.

    With iq, columns 0 and 1, 2 and 3, and so on are I and Q. NaN and masked samples are missing. The other
    options are center, gain, unit, sensitivity, db_reference and calibrate.
    """
    if isinstance(x, np.ma.MaskedArray):
        x = np.where(x.mask, np.result_type(x.dtype, np.float32).type(np.nan), x.data)
    array = np.asarray(x)
    if array.ndim not in (1, 2) or array.size == 0:
        raise UsageError(
            f"The array must have the shape (samples,) or (samples, channels), not {array.shape}."
        )
    rows = readable(np.atleast_2d(array.T))
    if rows.shape[0] > rows.shape[1]:
        warn(f"The array is read as {len(rows)} channels of {len(array)} samples. You may mean x.T.")
    lanes, rows = paired_lanes(rows) if iq else (lanes_of(rows), rows)
    if names is None and not iq:
        # A table of pandas or Polars names its columns.
        names = getattr(x, "columns", None)
    if names is not None and (isinstance(names, str) or len(names) != len(lanes)):
        raise UsageError(f"`names` must be a list with a name for each of the {len(lanes)} channels.")
    texts = [ctypes.create_string_buffer(encoded(str(name))) for name in (() if names is None else names)]
    lanes["name"] = [ctypes.addressof(text) for text in texts] or 0
    made = Handle(library.sidelobe_close, keeps=rows)
    meaning = _file_options({"rate": rate, **options})
    call(library.sidelobe_open_arrays, pointer_to_lanes(lanes, texts), len(lanes), meaning, made)
    return Recording(made)


def derive(
    expression: str,
    inputs: Mapping[str, Channel],
    *,
    name: str | None = None,
    unit: str | None = None,
    precision: str | None = None,
    backend: Backend | None = None,
) -> Recording:
    """A recording of one channel, from an expression of the calculator. It is computed on demand."""
    if not all(isinstance(channel, Channel) for channel in inputs.values()):
        raise TypeError("Each input must be a channel, such as recording[0].")
    handles = [channel.recording._handle for channel in inputs.values()]
    structs = (Input * len(inputs))()
    for place, (key, channel) in enumerate(inputs.items()):
        structs[place] = Input(ctypes.sizeof(Input), encoded(key), handles[place].value, channel.index)
    made = Handle(library.sidelobe_close, keeps=handles)
    options = options_text({"name": name, "unit": unit, "precision": precision})
    compute(
        library.sidelobe_derive,
        encoded(expression),
        structs,
        len(inputs),
        options,
        made,
        backend_code(backend),
    )
    return Recording(made)


def learn_baseline(
    recordings: Sequence[Recording],
    path: str | os.PathLike[str],
    *,
    backend: Backend | None = None,
    **options: object,
) -> None:
    """Writes the baseline of known-good recordings, for run("deviation", baseline=path)."""
    if not all(isinstance(recording, Recording) for recording in recordings):
        raise TypeError("Each must be a recording, such as sidelobe.open(path).")
    handles = [recording._handle for recording in recordings]
    pointers = (ctypes.c_void_p * len(handles))(*(handle.value for handle in handles))
    pointers.keeps = handles  # type: ignore[attr-defined]
    arguments = (len(handles), options_text(options), encoded(path), backend_code(backend))
    compute(library.sidelobe_learn_baseline, pointers, *arguments)
