"""Runs sidelobe-cli on files in a scratch folder."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

PROGRAM = Path(os.environ["SIDELOBE_CLI"])
# Hides any GPU, so that these tests mean the same on every machine.
ENVIRONMENT = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
WINDOWS = {
    "hann": "hann",
    "hamming": "hamming",
    "blackman": "blackman",
    "blackmanharris": "blackmanharris",
    "flattop": "flattop",
    "kaiser:7.5": ("kaiser", 7.5),
    "rectangular": "boxcar",
}


def noise(count, is_complex=False, seed=1):
    random = np.random.default_rng(seed)
    return random.normal(size=count) + (1j * random.normal(size=count) if is_complex else 0)


def refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.program = [PROGRAM]
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def cli(self, *arguments, status=0):
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, env=ENVIRONMENT, capture_output=True)
        done.stderr = done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, f"{arguments}: {done.stderr}")
        return done

    def json(self, *arguments, status=0):
        text = self.cli(*arguments, "--json", status=status).stdout.decode()
        return json.loads(text, parse_constant=refuse_constant)

    def array(self, *arguments):
        self.cli(*arguments, "-o", "out.npy")
        return np.load(self.folder / "out.npy")

    def raw(self, samples, name="in.bin"):
        """Stores the samples, a column for each channel, and gives the arguments that open them."""
        is_complex = np.iscomplexobj(samples)
        samples.astype(np.complex128 if is_complex else np.float64).tofile(self.folder / name)
        channels = ["--channels", samples.shape[1]] if samples.ndim == 2 else []
        return [name, "--format", "cf64" if is_complex else "f64", *channels]

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def assert_close(self, actual, expected, limit):
        """Every value, against the largest."""
        self.assertEqual(np.shape(actual), np.shape(expected))
        self.assertLessEqual(np.max(np.abs(actual - expected)), limit * np.max(np.abs(expected)))
