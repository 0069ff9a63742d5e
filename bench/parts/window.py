"""The window at 1920x1080 without a display, on the CPU with 2 threads."""

from collections.abc import Iterator
from statistics import median

from bench.figures import Bench, Figure, Skipped, best_seconds

GIB = 2**30


def many_channels(bench: Bench) -> Iterator[Figure]:
    """The same GiB of 16-bit samples, as 64 and as 640 channels."""
    rig = bench.iq_file(GIB // 4)
    options = ("--format", "i16", "--rate", "48k", "--channels", 64, "--channel", "all", "--backend", "cpu")
    spectra_s = best_seconds(
        lambda: bench.run_json("sidelobe-cli", "spectrum", rig, *options, "--threads", 2, "--json")
    )
    few, many = (
        [bench.run_json("bench_window", "channels", rig, count) for _ in range(2)] for count in (64, 640)
    )
    few_s, many_s = (min(run["complete_picture_s"] for run in runs) for runs in (few, many))

    first_s = max(run["first_picture_s"] for run in few)
    yield Figure("64 channels, 1 GiB: open to first picture", first_s, "s", at_most=0.5)
    yield Figure("64 channels: table and all spectra complete", few_s, "s")
    yield Figure("64 channels: against spectrum --channel all", few_s / spectra_s, "x", at_most=2)
    for axis, key in (("time", "step_ms"), ("frequency", "frequency_step_ms")):
        steps_ms = few[-1][key]
        yield Figure(f"16 waveforms and 4 panes, step in {axis}, median", median(steps_ms), "ms", at_most=16)
        yield Figure(f"16 waveforms and 4 panes, step in {axis}, worst", max(steps_ms), "ms", at_most=50)
    yield Figure("640 overlaid spectra against 64", many_s / few_s, "x", at_most=3)
    peak_mib = max(run["peak_mib"] for run in few + many)
    yield Figure("memory of the window, the most for 64 and 640 channels", peak_mib, "MiB", at_most=512)


def measure(bench: Bench) -> Iterator[Figure]:
    if not (bench.programs / "bench_window").exists():
        raise Skipped("the window was not built")
    small = bench.iq_file(GIB // 4)
    options = ("--rate", "10M", "--backend", "cpu", "--threads", 2, "--json")
    spectrum_s = best_seconds(lambda: bench.run_json("sidelobe-cli", "spectrum", small, *options))
    runs = [bench.run_json("bench_window", "complete", small) for _ in range(3)]
    busy = bench.run_json("bench_window", "busy", bench.sparse_file("huge.cs16", 100 * GIB))
    # The overview has reached its cap at this size, so a longer file takes no more.
    capped = bench.run_json("bench_window", "complete", bench.sparse_file("long.cs16", 8 * GIB))

    first_s = max(run["first_picture_s"] for run in runs)
    yield Figure("open to first picture, 1 GiB", first_s, "s", at_most=0.5)
    yield Figure("open to first picture, 100 GiB (a sparse file)", busy["first_picture_s"], "s", at_most=0.5)
    complete_s = min(run["complete_picture_s"] for run in runs)
    yield Figure("open to complete picture, 1 GiB", complete_s, "s")
    yield Figure("sidelobe-cli spectrum on that file", spectrum_s, "s")
    yield Figure("open to complete picture, against spectrum", complete_s / spectrum_s, "x", at_most=1.5)
    for when, steps_ms in (("1 GiB", runs[-1]["step_ms"]), ("while 100 GiB is read", busy["step_ms"])):
        yield Figure(f"pan or zoom step, {when}, median", median(steps_ms), "ms", at_most=16)
        yield Figure(f"pan or zoom step, {when}, worst", max(steps_ms), "ms", at_most=50)
    yield Figure("cancel takes effect", busy["cancel_s"], "s", at_most=0.2)
    peak_mib = max(run["peak_mib"] for run in [*runs, busy, capped])
    yield Figure("memory of the window, the most for 1, 8 and 100 GiB", peak_mib, "MiB", at_most=512)
    yield from many_channels(bench)
