"""Many interleaved channels: their spectra, cross spectra and matrix, and how often the file is read."""

import ctypes
import ctypes.util
import importlib.util
import os
import struct
from collections.abc import Generator, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io.wavfile
import scipy.signal
from numpy.typing import NDArray

from bench.figures import Bench, Figure, Skipped, best_seconds

CHANNELS = 64
STAGES = ("plan", "read", "upload", "compute", "download")


def rig_file(bench: Bench, samples: int) -> Path:
    """That many 16-bit samples in all. The two parts of a complex one serve as two channels."""
    return bench.iq_file(samples // 2)


def ratios(bench: Bench, backend: str, samples: int) -> Generator[Figure, None, dict[str, float]]:
    """Returns the seconds of each analysis."""
    times = bench.run_json("bench_channels", rig_file(bench, samples), backend)
    seconds = {name: row["seconds"] for name, row in times.items()}
    for name, row in times.items():
        stages = ", ".join(f"{stage} {1e3 * row[stage]:.1f}" for stage in STAGES if row[stage] > 0)
        yield Figure(f"{backend}, {name}: {stages}", 1e3 * row["seconds"], "ms")
    for name, against, most in [
        ("64 spectra", "one channel", 1.5),
        ("63 outputs", "one channel", 3),
        ("63 outputs, double", "one channel, double", 3),
        ("63 outputs, double", "one channel", None),
        ("64 spectra, resident", "one channel, resident", None),
        ("63 outputs, resident", "one channel, resident", None),
    ]:
        if name in seconds:
            yield Figure(
                f"{backend}, {name} against {against}", seconds[name] / seconds[against], "x", at_most=most
            )
    return seconds


def matrix_against_scipy(bench: Bench) -> Iterator[Figure]:
    samples = 2**26
    path = rig_file(bench, samples)
    channels = np.fromfile(path, "<i2").reshape(-1, CHANNELS)[:, :3].T.astype(np.float32, order="C")
    one_pair = best_seconds(lambda: scipy.signal.csd(channels[0], channels[1], nperseg=1024, detrend=False))
    loop = one_pair * CHANNELS * (CHANNELS + 1) / 2
    yield Figure(f"scipy.signal.csd {scipy.__version__}: one pair, times the 2080 of a triangle", loop, "s")
    options = f"--format i16 --rate 51200 --channels {CHANNELS} --result matrix --size 1024".split()
    options += ["--backend", "cpu", "--threads", "1", "--json"]
    own = best_seconds(lambda: bench.run_json("sidelobe-cli", "cross", path, *options))
    yield Figure("matrix, the whole command on one thread", own, "s")
    yield Figure("matrix against SciPy, per core", loop / own, "x", at_least=20)


def pytorch_matrix_seconds(path: Path) -> float:
    """The quickest of several lengths of a piece, from channels that are resident and apart."""
    import torch

    window = torch.hann_window(1024, device="cuda")
    resident = torch.from_numpy(np.fromfile(path, "<i2")).cuda().reshape(-1, CHANNELS).T.contiguous()

    def matrix(frames: int) -> Any:
        total = torch.zeros(513, CHANNELS, CHANNELS, dtype=torch.complex64, device="cuda")
        for piece in resident.unfold(1, 1024, 512).split(frames, dim=1):
            spectra = torch.fft.rfft(piece * window)
            total += torch.einsum("itf,jtf->fij", spectra.conj(), spectra)
        return total.cpu()

    return min(best_seconds(partial(matrix, frames)) for frames in (256, 1024, 4096))


def write_tdms(path: Path, rows: NDArray[np.int16]) -> None:
    """One segment with the channels interleaved."""
    metadata = struct.pack("<I", rows.shape[1])
    for channel in range(rows.shape[1]):
        name = f"/'rig'/'{channel}'".encode()
        metadata += struct.pack("<I", len(name)) + name + struct.pack("<IIIQI", 20, 2, 1, len(rows), 0)
    lead = struct.pack("<IIQQ", 0b101110, 4713, len(metadata) + rows.nbytes, len(metadata))
    path.write_bytes(b"TDSm" + lead + metadata + rows.tobytes())


def write_hdf5(path: Path, rows: NDArray[np.int16]) -> None:
    name = ctypes.util.find_library("hdf5_serial_hl") or ctypes.util.find_library("hdf5_hl")
    if name is None:
        raise Skipped("HDF5's library is not installed")
    library = ctypes.CDLL(name)
    library.H5Fcreate.restype = ctypes.c_int64
    default = ctypes.c_int64(0)
    file = ctypes.c_int64(library.H5Fcreate(os.fsencode(path), 2, default, default))
    library.H5LTmake_dataset_short(file, b"rig", 2, (ctypes.c_uint64 * 2)(*rows.shape), rows.ctypes)
    library.H5Fclose(file)


def bytes_read() -> int:
    """By this process and the children that it has waited for."""
    return int(Path("/proc/self/io").read_text().split()[1])


def thousands_of_channels(bench: Bench) -> Iterator[Figure]:
    writers = {
        "wav": lambda path, rows: scipy.io.wavfile.write(path, 51200, rows),
        "tdms": write_tdms,
        "h5": write_hdf5,
    }
    for shape in [(2**13, 4000), (2**18, 640), (2**15, 4000)]:
        rows = np.random.default_rng(5).integers(-3000, 3000, shape, dtype=np.int16)
        for extension, write in writers.items():
            path = bench.scratch / f"wide.{extension}"
            write(path, rows)
            options = ["spectrum", path, "--channel", "all", "--rate", 51200, "--backend", "cpu"]
            before = bytes_read()
            peak = bench.peak_mebibytes("sidelobe-cli", *options)
            what = f"{shape[1]} channels, {rows.nbytes / 1e6:.0f} MB of {extension}"
            yield Figure(f"{what}: read", (bytes_read() - before) / rows.nbytes, "times", at_most=1.1)
            yield Figure(f"{what}: memory", peak, "MiB", at_most=256 + shape[1] * 2049 * 8 // 2**20)
            path.unlink()


def on_cpu(bench: Bench) -> Iterator[Figure]:
    yield from ratios(bench, "cpu", 2**26 * len(os.sched_getaffinity(0)).bit_length())
    yield from matrix_against_scipy(bench)
    yield from thousands_of_channels(bench)


def on_gpu(bench: Bench) -> Iterator[Figure]:
    samples = 2**31
    seconds = yield from ratios(bench, "gpu", samples)
    if not importlib.util.find_spec("torch"):
        raise Skipped("for PyTorch, set PYTHON to an interpreter that has it")
    peer = pytorch_matrix_seconds(rig_file(bench, samples))
    yield Figure("PyTorch, matrix, resident", 1e3 * peer, "ms")
    yield Figure("matrix against PyTorch, resident", peer / seconds["matrix, resident"], "x", at_least=2)


def measure(bench: Bench) -> Iterator[Figure]:
    yield from on_cpu(bench)
    status = bench.run_json("sidelobe-cli", "doctor", "--json")["gpu"]
    if not status["usable"]:
        raise Skipped(status["message"])
    yield from on_gpu(bench)
