"""The commands with a worker that computes on the CPU, rightly or wrongly."""

import os
import shutil
from pathlib import Path

import numpy as np
import scipy.signal
from support import PROGRAM, CommandTest, noise

MISTAKES = ["one-bin-off", "wrong-scale", "dropped-batch", "nan"]


class WorkerTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.recording = [*self.raw(noise(6400)), "--rate", 1000, "--size", 64]

    def use(self, fault):
        self.program = [PROGRAM.with_name("sidelobe-test-cli"), fault]

    def test_compare_with_a_right_worker(self):
        self.use("none")
        result = self.json("compare", *self.recording)
        self.assertTrue(result["agree"] and result["error"] <= result["limit"])
        self.assertEqual((result["cpu"]["path"], result["gpu"]["path"]), ("fftw", "test-worker"))
        self.assertGreater(result["gpu"]["startup"], 0)
        self.assertEqual(result["speedup"], result["speedups"][0]["factor"])
        self.assertIn("without start-up", result["speedup_description"])

    def test_a_mismatch_is_3_and_stands_in_the_json(self):
        for mistake in MISTAKES:
            with self.subTest(mistake):
                self.use(f"late-{mistake}")
                self.assertIs(self.json("compare", *self.recording, status=3)["agree"], False)
                for command in [["spectrum"], ["fft", "-o", "b.npy"]]:
                    result = self.json(*command, *self.recording, "--backend", "gpu", "--verify", status=3)
                    self.assertIs(result["verify"]["agree"], False)
                    self.assertTrue(result["warnings"])

    def test_cross_products_are_checked(self):
        samples = (noise(3 * 6400).reshape(-1, 3) + noise(6400, seed=2)[:, None]) * [1, 1, 1e-6]
        rig = [*self.raw(samples), "--rate", 1000, "--size", 64]
        self.use("none")
        result = self.json("compare", *rig, "--cross", 2, "-o", "b.npy")
        self.assertTrue(result["agree"] and 0 < result["error"] <= result["limit"])
        expected = scipy.signal.csd(samples[:, 0], samples[:, 2], 1000, nperseg=64, detrend=False)[1]
        self.assert_close(np.load(self.folder / "b.npy")[:, 2], np.abs(expected), 1e-12)
        self.assertIn("one channel", self.cli("compare", *rig, "--cross", "all", status=2).stderr)
        self.assertTrue(
            self.json("cross", *rig, "--output", "all", "--backend", "gpu", "--verify")["verify"]["agree"]
        )
        for mistake in MISTAKES:
            with self.subTest(mistake):
                self.use(f"late-{mistake}")
                self.assertIs(self.json("compare", *rig, "--cross", 2, status=3)["agree"], False)
                for options in [["--output", "all"], ["--result", "matrix"]]:
                    result = self.json("cross", *rig, *options, "--backend", "gpu", "--verify", status=3)
                    self.assertIs(result["verify"]["agree"], False)

    def test_a_failed_self_test_is_never_hidden(self):
        self.use("wrong-scale")
        gpu = self.json("doctor")["gpu"]
        self.assertEqual((gpu["usable"], gpu["reason"]), (False, "self_test_failed"))
        self.assertIn(gpu["message"], self.json("compare", *self.recording, status=4)["gpu_problem"])

    def test_a_worker_that_dies_is_4_when_demanded(self):
        self.use("die")
        self.cli("spectrum", *self.recording, "--backend", "gpu", "-o", "b.npy", status=4)
        self.assertEqual(self.files(), ["in.bin"])
        result = self.json("bench", "--size", "32,64", "--batch", 1, "--seconds", "1m")
        self.assertIn("ended early", result["warnings"][0])
        self.assertEqual([point["size"] for point in result["points"]], [32, 32, 64])

    def test_an_installation_without_the_worker_is_quiet(self):
        self.program = [shutil.copy(PROGRAM, self.folder)]
        # A CPU so slow that every job asks for the GPU.
        speeds = Path(os.environ["SIDELOBE_CACHE_DIR"]) / "speeds.txt"
        speeds.parent.mkdir(parents=True, exist_ok=True)
        speeds.write_text("1 1e10 0.1")
        self.addCleanup(speeds.unlink)
        result = self.json("spectrum", *self.recording)
        self.assertEqual(result["warnings"], [])
        self.assertIn("without GPU support", result["backend_note"])
        gpu = self.json("doctor")["gpu"]
        self.assertIn("package", gpu["fix"])
        self.cli("spectrum", *self.recording, "--backend", "gpu", status=4)

    def test_the_device_reaches_the_worker(self):
        self.use("none")
        self.assertEqual(self.json("doctor", "--gpu-device", 2, "--gpu-memory", "512MiB")["gpu"]["device"], 2)
