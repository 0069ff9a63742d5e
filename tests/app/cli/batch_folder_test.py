"""A batch's folder: who may use it, what it gives away, and what it takes for current."""

import csv
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import scipy.io.wavfile
from support import ENVIRONMENT, PROGRAM, CommandTest, noise


class BatchFolderTest(CommandTest):
    def wav(self, name, samples):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        scipy.io.wavfile.write(path, 8000, samples)
        return path

    def rows(self, folder="out"):
        with (self.folder / folder / "summary.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def files_with(self, text, *paths):
        return [path.name for path in paths if path.is_file() and text.encode() in path.read_bytes()]

    def test_results_and_shards_of_version_1_merge(self):
        stored = Path(__file__).with_name("batch_version1")
        shutil.copytree(stored, self.folder / "out", ignore=shutil.ignore_patterns("summary.csv"))
        self.cli("batch", "--merge", "out", status=1)
        for row, expected in zip(self.rows(), self.rows(stored), strict=True):
            self.assertEqual({key: row[key] for key in expected}, expected)
        self.assertIn("quiet.wav", (self.folder / "out/report.html").read_text())

    def test_a_replacement_of_equal_size_and_date_is_done_again(self):
        samples = noise(50_000)
        path = self.wav("a.wav", samples)
        date = path.stat().st_mtime_ns
        self.cli("batch", "a.wav", "-o", "out")
        for at, name in [(20_001, "new.wav"), (30_001, "a.wav")]:
            samples[at] = 1000
            self.wav(name, samples).replace(path)
            os.utime(path, ns=(date, date))
            self.assertEqual([self.json("batch", "a.wav", "-o", "out")["reused"] for _ in range(2)], [0, 1])
            self.assertAlmostEqual(float(self.rows()[0]["rms"]), np.sqrt(np.mean(samples**2)), 4)

    def test_no_folder_is_named_unless_asked(self):
        self.wav("one/night/a.wav", noise(9000))
        self.wav("two/night/a.wav", noise(9000))
        self.wav("reference.wav", noise(9000))
        (self.folder / "one/night/bad.flac").write_bytes(b"fLaC" + bytes(99))
        self.cli("generate", "tone", "-o", "two/night/pair.sigmf-meta")
        workspace = {
            "format": "sidelobe-workspace",
            "version": 2,
            "files": [{"path": "one/night/a.wav"}, {"path": "reference.wav"}],
            "inputs": [{"name": "x", "file": 0, "channel": 0}, {"name": "y", "file": 1, "channel": 0}],
            "derived": [{"name": "d", "expression": "x - y"}],
            "measurements": [{"name": "peaks"}, {"name": "band", "parameters": {"from": "1G", "to": "2G"}}],
        }
        (self.folder / "w.sidelobe").write_text(json.dumps(workspace))
        nights = [self.folder / "one/night", f"{self.folder}/two/night/"]

        def run(*options):
            for arguments in [
                ["batch", *nights, "-o", "out"],
                ["batch", *nights, "-o", "out", "--shard", "0/1"],
                ["report", nights[0] / "a.wav", "-o", "out/a.html"],
            ]:
                command = [PROGRAM, *arguments, "--workspace", "w.sidelobe", *options]
                subprocess.run(command, cwd=self.folder, env=ENVIRONMENT, capture_output=True)
            return self.files_with(self.folder.name, *(self.folder / "out").rglob("*"))

        self.assertEqual(run(), [])
        self.assertEqual(
            sorted({row["file"] for row in self.rows()}),
            ["one/night/a.wav", "one/night/bad.flac", "two/night/a.wav", "two/night/pair.sigmf-meta"],
        )
        self.assertLess({"a.html", "report.html", "summary.csv", "0-of-1.json"}, set(run("--absolute-paths")))

    def test_a_second_batch_is_told(self):
        self.wav("a.wav", noise(9000))
        with (self.folder / "long.cs16").open("wb") as file:
            file.truncate(2**40)
        command = [PROGRAM, "batch", "a.wav", "long.cs16", "-o", "out", "--threads", "1"]
        with subprocess.Popen(command, cwd=self.folder, env=ENVIRONMENT) as first:
            try:
                while first.poll() is None and not list(self.folder.glob("out/results/*.json")):
                    time.sleep(0.005)
                first.send_signal(signal.SIGSTOP)
                for arguments in [
                    ["a.wav", "-o", "out"],
                    ["a.wav", "-o", "out", "--shard", "1/2"],
                    ["--merge", "out"],
                ]:
                    self.assertIn("another batch is running", self.cli("batch", *arguments, status=1).stderr)
            finally:
                first.kill()
        self.assertEqual(self.json("batch", "a.wav", "-o", "out")["reused"], 1)
