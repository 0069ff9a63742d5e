"""`record` of ci16 from a pipe at 50 MS/s: what it drops and costs, and how soon a sample is in the file.

SIDELOBE_BENCH_SECONDS shortens the minute, which needs 12 GB of disk.
"""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bench.figures import Bench, Figure, Skipped

RATE = 50_000_000
BLOCK = 125_000


def start(bench: Bench, output: Path, *options: str) -> subprocess.Popen[bytes]:
    timed = ["time", "-f", "%U %S %M", "-o", str(bench.scratch / "usage.txt")]
    source = ["-", "--format", "ci16", "--rate", str(RATE)]
    command = [*timed, str(bench.programs / "sidelobe-cli"), "record", *source, "-o", str(output), "--json"]
    return subprocess.Popen([*command, *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)


def remove(output: Path) -> None:
    for path in output.parent.glob(output.stem + ".sigmf-*"):
        path.unlink()


def paced(bench: Bench, what: str, seconds: float, *options: str) -> Iterator[Figure]:
    """A pipe drops nothing, but holds its sender up. So this is how far the sender ever falls behind."""
    output = bench.scratch / "paced.sigmf-data"
    block = np.random.default_rng(1).integers(-400, 400, (BLOCK, 2), dtype=np.int16).tobytes()
    blocks = round(seconds * RATE / BLOCK)
    behind = 0.0
    with start(bench, output, *options) as recorder:
        assert recorder.stdin is not None
        recorder.stdin.write(block)
        began = time.perf_counter()
        for index in range(1, blocks):
            due = began + index * BLOCK / RATE
            time.sleep(max(0, due - time.perf_counter()))
            recorder.stdin.write(block)
            behind = max(behind, time.perf_counter() - due)
        result = json.loads(recorder.communicate()[0])
    remove(output)
    user, system, kibibytes = map(float, (bench.scratch / "usage.txt").read_text().split())
    missing = blocks * BLOCK - result["frames"] + result["dropped"]
    yield Figure(f"{what}, {seconds:g} s at 50 MS/s: samples missing", missing, "", at_most=0)
    yield Figure("  the sender's longest wait", 1000 * behind, "ms")
    yield Figure("  the recorder's share of one core", (user + system) / seconds, "")
    yield Figure("  its memory", kibibytes / 1024, "MiB")


def delays(bench: Bench) -> list[float]:
    output = bench.scratch / "delay.sigmf-data"
    seconds = []
    with start(bench, output) as recorder:
        assert recorder.stdin is not None
        for count in range(1, 202):
            sent = time.perf_counter()
            recorder.stdin.write(bytes(4096))
            while recorder.poll() is None and not (output.exists() and output.stat().st_size == 4096 * count):
                time.sleep(1e-4)
            seconds.append(time.perf_counter() - sent)
        recorder.communicate()
    remove(output)
    return seconds[1:]


def measure(bench: Bench) -> Iterator[Figure]:
    seconds = float(os.environ.get("SIDELOBE_BENCH_SECONDS", "60"))
    if shutil.disk_usage(bench.scratch).free < 1.1 * 4 * RATE * seconds:
        raise Skipped("the disk is too small")
    delay = 1000 * float(np.percentile(delays(bench), 95))
    yield Figure("from the pipe to the file, 95th percentile", delay, "ms", at_most=10)
    yield from paced(bench, "all of it", seconds)
    yield from paced(bench, "all of it", seconds / 10)
    yield from paced(bench, "a level trigger", seconds / 4, "--trigger-level", "0.5")
    yield from paced(
        bench, "a band trigger", seconds / 4, "--trigger-level", "0.5", "--trigger-band", "1M:2M"
    )
