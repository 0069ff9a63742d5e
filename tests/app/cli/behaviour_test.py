"""What all commands promise: exit codes, JSON and safe outputs. And how they do without a GPU."""

import json
import os
import pty
import re
import shlex
import signal
import subprocess
import time

import numpy as np
from support import ENVIRONMENT, PROGRAM, CommandTest, noise

STAGES = {"startup", "plan", "read", "upload", "compute", "download", "total"}


class BehaviourTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.cli("generate", "tone", "-o", "a.wav")

    def test_every_command_has_an_example_that_parses(self):
        commands = re.findall(r"^  ([a-z]+) ", self.cli("--help").stdout.decode(), re.MULTILINE)
        self.assertGreaterEqual(len(commands), 10)
        for command in commands:
            example = self.cli(command, "--help").stdout.decode().split("Example:")[1]
            program, *arguments = shlex.split(example)
            self.assertEqual((program, arguments[0]), ("sidelobe-cli", command))
            done = subprocess.run(
                [PROGRAM, *arguments], cwd=self.folder, env=ENVIRONMENT, capture_output=True
            )
            self.assertIn(done.returncode, [0, 1], done.stderr)

    def test_wrong_usage_is_2_and_names_the_cause(self):
        causes = {
            "": "spectrum",
            "spectrun a.wav": "spectrum",
            "measure": "peaks",
            "spectrum": "FILE",
            "spectrum a.wav --colour red": "--colour",
            "spectrum a.wav --size 1": "size",
            "spectrum a.wav --size 64 --rbw 3": "--rbw",
            "spectrum a.wav --window gauss": "flattop",
            "spectrum a.wav --overlap 1": "overlap",
            "spectrum a.wav --channel 1": "no channel",
            "spectrum a.wav --start 2": "0 to 1 s",
            "spectrum a.wav --start -1": "--start",
            "spectrum a.wav --rate fast": "--rate",
            "spectrum a.wav --threads 0": "--threads",
            "spectrum a.wav --backend tpu": "--backend",
            "spectrum a.wav --gpu-memory 5x": "512M",
            "spectrum a.wav -o a.xls": ".csv",
            "spectrogram a.wav --columns 1M --rows 1M": "cells",
            "fft a.wav": "-o",
            "generate square -o b.wav": "chirp",
            "generate tone --frequency 30k -o b.wav": "24000",
            "generate noise --frequency 1k -o b.wav": "--frequency",
            "bench --size 1M --batch 1M": "size times batch",
        }
        for line, cause in causes.items():
            done = self.cli(*line.split(), status=2)
            self.assertIn(cause, done.stderr, line)
            self.assertEqual(done.stdout, b"")
        self.assertEqual(self.files(), ["a.wav"])

    def test_a_file_problem_is_1_and_names_the_file(self):
        self.assertIn("gone.wav", self.cli("info", "gone.wav", status=1).stderr)
        self.assertIn("gone/b.csv", self.cli("spectrum", "a.wav", "-o", "gone/b.csv", status=1).stderr)
        with open("/dev/full", "wb") as full:
            done = subprocess.run(
                [PROGRAM, "info", self.folder / "a.wav"], stdout=full, stderr=subprocess.PIPE
            )
        self.assertEqual(done.returncode, 1)

    def test_no_input_is_overwritten(self):
        self.cli("export", "a.wav", "-o", "a.sigmf-meta")
        os.link(self.folder / "a.wav", self.folder / "hard.csv")
        os.symlink("a.sigmf-data", self.folder / "soft.npy")
        before = {name: (self.folder / name).read_bytes() for name in self.files()}
        for line in [
            "export a.wav -o ./a.wav",
            "spectrum a.wav -o hard.csv",
            "fft a.sigmf-meta -o soft.npy",
            "export a.sigmf-data --format f32 -o a.sigmf-meta",
        ]:
            self.assertIn("is an input", self.cli(*line.split(), status=1).stderr)
        self.assertEqual({name: (self.folder / name).read_bytes() for name in self.files()}, before)

    def test_json_of_commands_that_compute(self):
        for line in ["spectrum", "spectrogram -o b.npy", "fft -o b.npy", "measure peaks", "info --stats"]:
            result = self.json(*line.split(), "a.wav", *([] if "info" in line else ["--backend", "cpu"]))
            self.assertEqual(
                (result["backend"], set(result["timing"]), result["warnings"]), ("cpu", STAGES, [])
            )
            self.assertGreater(result["timing"]["total"], 0)

    def test_auto_says_why_it_chose_the_cpu(self):
        note = self.json("spectrum", "a.wav")["backend_note"]
        self.assertIn(note, self.cli("spectrum", "a.wav").stdout.decode())
        self.assertIsNone(self.json("spectrum", "a.wav", "--backend", "cpu")["backend_note"])

    def test_verify(self):
        for command in ["spectrum", "spectrogram"]:
            check = self.json(command, "a.wav", "--verify", "--size", 1000)["verify"]
            self.assertAlmostEqual(check["limit"], 3.5e-6)
            self.assertTrue(check["agree"] and 0 < check["error"] < check["limit"])

    def test_json_survives_odd_names_and_numbers(self):
        name = os.fsdecode(b"caf\xe9 \x1b[2J\xe4\xb8\xad.bin")
        result = self.json("info", *self.raw(np.full(9, np.nan), name), "--stats")
        self.assertEqual((result["file"], result["channels"][0]["rms"]), ("caf\ufffd \x1b[2J中.bin", None))
        self.assertNotIn(b"\x1b", self.cli("info", name, "--format", "f64").stdout)
        self.assertEqual(self.json("spectrum", *self.raw(np.zeros(99)), "--db")["peaks"], [])

    def start_long_job(self, **streams):
        (self.folder / "long.cs16").touch()
        os.truncate(self.folder / "long.cs16", 2**38)
        process = subprocess.Popen(
            [PROGRAM, "export", "long.cs16", "-o", "b.csv"], cwd=self.folder, **streams
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def test_an_interruption_leaves_the_old_output_and_nothing_else(self):
        (self.folder / "b.csv").write_text("old")
        for number in [signal.SIGINT, signal.SIGTERM]:
            with self.start_long_job(stderr=subprocess.PIPE) as process:
                time.sleep(0.6)
                while process.poll() is None and not list(self.folder.glob(".*.part")):
                    time.sleep(0.01)
                process.send_signal(number)
                self.assertNotIn(b"%", process.stderr.read(), "progress is for terminals")
            self.assertEqual(process.returncode, 130)
            self.assertEqual(self.files(), ["a.wav", "b.csv", "long.cs16"])
            self.assertEqual((self.folder / "b.csv").read_text(), "old")

    def test_a_terminal_shows_progress(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.start_long_job(stderr=theirs)
        os.close(theirs)
        self.assertIn(b"0 %", os.read(ours, 200))


class WithoutGpuTest(CommandTest):
    def test_doctor_explains_and_a_demand_is_4(self):
        report = self.json("doctor")
        gpu = report["gpu"]
        self.assertTrue(report["cpu"]["self_test"]["passed"])
        self.assertFalse(gpu["usable"])
        self.assertTrue(gpu["reason"] and gpu["message"] and gpu["fix"])
        self.assertIn(gpu["fix"], self.cli("doctor").stdout.decode())
        for arguments in [["spectrum", *self.raw(noise(99)), "-o", "b.npy"], ["bench"]]:
            self.assertIn(gpu["fix"], self.cli(*arguments, "--backend", "gpu", status=4).stderr)
        self.assertEqual(self.files(), ["in.bin"])

    def test_compare_falls_back_on_the_two_precisions(self):
        arguments = [*self.raw(noise(9999)), "--rate", 1000, "--size", 100]
        result = self.json("compare", *arguments, "-o", "b.npy", status=4)
        self.assertEqual([result[key] for key in ["agree", "gpu", "speedup"]], [None] * 3)
        self.assertTrue(result["precisions_agree"])
        frequencies, single, double, difference, errors = np.load(self.folder / "b.npy").T
        self.assert_close(double, self.array("spectrum", *arguments, "--precision", "double")[:, 1], 1e-14)
        self.assert_close(errors, np.abs(np.sqrt(single) - np.sqrt(double)) / np.sqrt(double.sum()), 1e-6)
        self.assert_close(difference, 10 * np.log10(single / double), 1e-6)
        self.assertEqual(
            (result["error"], result["worst_frequency"]), (errors.max(), frequencies[errors.argmax()])
        )

    def test_bench_measures_the_cpu(self):
        for operation in ["transform", "frames"]:
            options = (
                f"--operation {operation} --size 64,100 --batch 1,3 --max-samples 200 --seconds 1m".split()
            )
            result = self.json("bench", *options, "--precision", "double", "--name", "Lab 2", "-o", "b.json")
            points = [
                (point["size"], point["batch"], point["backend"], point["path"]) for point in result["points"]
            ]
            self.assertEqual(
                points, [(64, 1, "cpu", "fftw"), (100, 1, "cpu", "fftw"), (64, 3, "cpu", "fftw")]
            )
            self.assertIn("Only the CPU", result["warnings"][0])
            saved = json.loads((self.folder / "b.json").read_text())
            self.assertEqual(
                (saved["version"], saved["computer"], saved["points"]), (1, "Lab 2", result["points"])
            )
