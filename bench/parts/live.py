"""The window while it watches ci16 from a pipe: at 1920x1080 without a display, on the CPU with 2 threads.

SIDELOBE_BENCH_SECONDS shortens the minute.
"""

import json
import os
import subprocess
import time
from collections.abc import Iterator

import numpy as np

from bench.figures import Bench, Figure, Skipped

BLOCKS_PER_SECOND = 400


def watch(bench: Bench, rate: int, seconds: float) -> Iterator[Figure]:
    block = rate // BLOCKS_PER_SECOND
    noise = [
        part.tobytes()
        for part in np.random.default_rng(1).normal(0, 400, (2**23 // block, block, 2)).astype("<i2")
    ]
    blocks = round(seconds * BLOCKS_PER_SECOND)
    command = [str(bench.programs / "bench_window"), "live", str(rate)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as window:
        assert window.stdin is not None
        # More than a pipe holds, so the clock starts when the recorder does.
        lead = 1 + 2**21 // len(noise[0])
        window.stdin.write(b"".join(noise[:lead]))
        began = time.monotonic()
        for index in range(lead, blocks):
            time.sleep(max(0, began + (index - lead + 1) / BLOCKS_PER_SECOND - time.monotonic()))
            window.stdin.write(noise[index % len(noise)])
        result = json.loads(window.communicate()[0])

    at, shown, cpu_s, peak = np.array(result["paintings"]).T
    at -= began
    # The sample that waited longest for a painting is the first that the one before did not have.
    waits_ms = 1000 * (at[1:] - (shown[:-1] - lead * block) / rate)[at[1:] > 2]
    early, late = (np.searchsorted(at, [end - seconds / 20, end]) - 1 for end in (seconds / 10, at[-1]))
    early_load, late_load = (np.diff(cpu_s[pair])[0] / np.diff(at[pair])[0] for pair in (early, late))
    yield Figure(
        f"{rate / 1e6:g} MS/s for {seconds:g} s: samples not recorded",
        blocks * block - result["frames"],
        "",
        at_most=0,
    )
    yield Figure("  samples not in the spectrogram", blocks * block - shown[-1], "", at_most=0)
    yield Figure(
        "  longest wait of a sample for each painting, median", np.median(waits_ms), "ms", at_most=100
    )
    yield Figure("  the same, 95th percentile", np.percentile(waits_ms, 95), "ms", at_most=100)
    yield Figure("  the window's share of one core, at the end", late_load, "")
    yield Figure("  against that after a tenth of the time", late_load / early_load, "x", at_most=1.1)
    yield Figure("  memory at the end", peak[-1] / 2**20, "MiB")
    yield Figure("  against that after a tenth of the time", peak[-1] / peak[early[1]], "x", at_most=1.1)


def measure(bench: Bench) -> Iterator[Figure]:
    if not (bench.programs / "bench_window").exists():
        raise Skipped("the window was not built")
    for rate in (2_000_000, 50_000_000):
        yield from watch(bench, rate, float(os.environ.get("SIDELOBE_BENCH_SECONDS", "60")))
