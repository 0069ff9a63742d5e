"""What every part of the benchmark shares: its context, its result, and ways to time things."""

import json
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np


@dataclass
class Figure:
    what: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    def row(self) -> str:
        text = f"  {self.what:<66} {self.value:>10.4g} {self.unit:<6}"
        if self.at_least is not None:
            return f"{text} at least {self.at_least:g}: {'met' if self.value >= self.at_least else 'MISSED'}"
        if self.at_most is not None:
            return f"{text} at most {self.at_most:g}: {'met' if self.value <= self.at_most else 'MISSED'}"
        return text


class Skipped(Exception):
    """This machine cannot run the part."""


@dataclass
class Bench:
    programs: Path
    scratch: Path

    def run_json(self, program: str, *arguments: object) -> Any:
        """Runs one of the built programs, and parses what it prints."""
        command = [str(self.programs / program), *map(str, arguments)]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    def peak_mebibytes(self, program: str, *arguments: object) -> float:
        """The most physical memory that a run of one of the built programs holds."""
        log = self.scratch / "peak.txt"
        command = ["time", "-f", "%M", "-o", str(log), str(self.programs / program), *map(str, arguments)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return int(log.read_text()) / 1024

    def iq_file(self, samples: int) -> Path:
        """A ci16 recording of a tone in noise, which writing leaves in the page cache."""
        path = self.scratch / f"tone_{samples}.cs16"
        if not path.exists():
            piece = min(samples, 2**22)
            phase = 2 * np.pi * 0.1897 * np.arange(piece)
            noise = np.random.default_rng(7).normal(0, 400, (piece, 2))
            block = (4000 * np.stack([np.cos(phase), np.sin(phase)], axis=1) + noise).astype("<i2")
            with path.open("wb") as out:
                for _ in range(samples // piece):
                    block.tofile(out)
        return path

    def sparse_file(self, name: str, size_bytes: int) -> Path:
        """A file of zeros that takes no room on the disk."""
        path = self.scratch / name
        with path.open("wb") as out:
            out.truncate(size_bytes)
        return path


def best_seconds(work: Callable[[], object], runs: int = 3) -> float:
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)
