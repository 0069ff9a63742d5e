"""`record` from a pipe: the formats, and every way in which it ends."""

import datetime
import resource
import signal
import subprocess
import time

import numpy as np
import scipy.io.wavfile
from recorders import RecorderTest

IQ = ("-", "--format", "ci16", "--rate", "1M")
REAL = ("-", "--format", "i16", "--rate", "1k")


def integers(*shape):
    return np.random.default_rng(1).integers(-32768, 32768, shape, dtype="<i2")


class Formats(RecorderTest):
    def test_sigmf_has_the_bytes_the_rate_the_centre_and_the_date(self):
        samples = integers(300_001, 2)
        began = time.time()
        result = self.record(*IQ, "--center", "433.92M", "-o", "a.sigmf-meta", samples=samples)
        self.assertEqual((result["frames"], result["dropped"], result["warnings"]), (300_001, 0, []))
        self.assertEqual((self.folder / "a.sigmf-data").read_bytes(), samples.tobytes())
        metadata = self.metadata("a.sigmf-meta")
        self.assertEqual(metadata["global"]["core:datatype"], "ci16_le")
        self.assertEqual(metadata["global"]["core:sample_rate"], 1e6)
        (capture,) = metadata["captures"]
        self.assertEqual(capture["core:frequency"], 433.92e6)
        date = datetime.datetime.fromisoformat(capture["core:datetime"]).timestamp()
        self.assertTrue(began <= date <= time.time())
        self.assertEqual(self.files(), ["a.sigmf-data", "a.sigmf-meta"])

    def test_scipy_reads_the_wav_files(self):
        for name, samples in {"i16": integers(70_001, 3), "f32": integers(999, 3).astype("<f4")}.items():
            self.record(*REAL, "--format", name, "--channels", 3, "-o", f"{name}.wav", samples=samples)
            rate, stored = scipy.io.wavfile.read(self.folder / f"{name}.wav")
            self.assertEqual(rate, 1000)
            self.assert_same(stored, samples)
            self.assertEqual(self.json("info", f"{name}.wav")["warnings"], [])

    def test_wav_keeps_iq_with_its_centre_and_date(self):
        samples = integers(1000, 2)
        result = self.record(*IQ, "--center", "5.8G", "-o", "a.wav", samples=samples)
        self.assert_same(self.values("a.wav"), samples @ [1, 1j] / 32768)
        self.cli("export", "a.wav", "-o", "b.sigmf-meta")
        (capture,) = self.metadata("b.sigmf-meta")["captures"]
        self.assertEqual((capture["core:frequency"], capture["core:datetime"]), (5.8e9, result["start"]))

    def test_a_raw_file_names_its_type(self):
        samples = integers(1000, 2)
        result = self.record("-", "--rate", "1M", "-o", "a.cs16", samples=samples)
        self.assertEqual((self.folder / "a.cs16").read_bytes(), samples.tobytes())
        self.assertIn("--rate 1000000", result["warnings"][0])

    def test_refusals_write_nothing(self):
        for words, cause in {
            "- -o a.wav": "--format",
            "- --format i16 -o a.wav": "--rate",
            "- --format cu8 --rate 1k -o a.wav": "SigMF",
            "- --format i16 --rate 0.5 -o a.wav": "whole numbers",
            "- --format i16 --rate 1k -o a.cf32": "cf32",
            "- --format i16 --rate 1k -o a.csv": "extension",
            "- --format i16 --rate 1k --center 1M -o a.wav": "complex",
            "- --format i16 --rate 1k --keep 5 -o a.wav": "SigMF",
            "- --format i16 --rate 1k --gain 5 -o a.wav": "--rf-gain",
            "- --format i16 --rate 1k --before 5 -o a.wav": "trigger",
            "- --format i16 --rate 1k": "-o",
            "tape -o a.wav": "soapy",
            "-o a.wav": "source",
        }.items():
            with self.subTest(words):
                self.assertIn(cause, self.record(*words.split(), status=2)["stderr"])
        self.assertIn("first sample", self.record(*IQ, "-o", "a.wav", status=1)["error"])
        self.assertIn("cannot be written", self.record(*IQ, "-o", "nowhere/a.wav", status=1)["stderr"])
        self.assertEqual(self.files(), [])

    def test_no_file_is_replaced(self):
        for present, output in [
            ("a.wav", "a.wav"),
            ("b.sigmf-data", "b.sigmf-meta"),
            ("c.sigmf-meta", "c.sigmf-data"),
        ]:
            (self.folder / present).write_text("mine")
            self.assertIn("exists", self.record(*IQ, "-o", output, status=1)["stderr"])
            self.assertEqual((self.folder / present).read_text(), "mine")
        self.assertEqual(len(self.files()), 3)


class Endings(RecorderTest):
    def running(self, name, *options):
        """A recorder that has written 1000 samples, and waits for more."""
        process = self.start(*REAL, "-o", name, *options)
        self.send(process, integers(1000))
        self.wait_for_bytes(name.replace("meta", "data"), 2000)
        return process

    def test_the_duration_is_exact_and_ends_a_pipe_that_stays_open(self):
        process = self.start(*REAL, "--duration", 0.75, "-o", "a.wav")
        self.send(process, integers(1000))
        process.wait(30)
        self.assertEqual(self.result(process)["frames"], 750)
        self.assert_same(self.values("a.wav"), integers(1000)[:750] / 32768)

    def test_a_sample_may_arrive_in_parts(self):
        process = self.start(*IQ, "-o", "a.sigmf-meta")
        data = integers(10, 2).view("u1").ravel()
        self.send(process, data[:7])
        self.wait_for_bytes("a.sigmf-data", 4)
        result = self.result(process, data[7:-1])
        self.assertEqual((self.folder / "a.sigmf-data").read_bytes(), data[:36].tobytes())
        self.assertIn("not a whole sample", result["warnings"][0])

    def test_signals_end_it_cleanly(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.running(f"{number.name}.wav")
            process.send_signal(number)
            process.wait(30)
            self.assertEqual(self.result(process)["frames"], 1000)

    def test_a_killed_recorder_leaves_a_whole_file(self):
        for name in ("a.wav", "a.sigmf-meta"):
            process = self.running(name)
            self.wait_until(lambda name=name: not self.json("info", name)["warnings"])
            process.kill()
            process.wait()
            self.assert_same(self.values(name), integers(1000) / 32768)
            self.assertIn("not being recorded", self.cli("record", "--stop", name, status=1).stderr)

    def test_another_process_stops_it(self):
        process = self.running("a.sigmf-meta")
        self.assertIn("already", self.record(*REAL, "-o", "a.sigmf-meta", status=1)["stderr"])
        self.assertEqual(self.json("record", "--stop", self.folder / "a.sigmf-data")["frames"], 1000)
        process.wait(30)
        self.assertEqual(self.result(process)["frames"], 1000)

    def test_a_full_disk_keeps_every_whole_sample(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_001, 100_001))

        samples = integers(100_000, 3)
        for name in ("a.wav", "a.sigmf-meta"):
            result = self.record(
                *REAL, "--channels", 3, "-o", name, samples=samples, status=1, preexec_fn=limit
            )
            self.assertIn("cannot be written", result["stderr"])
            self.assertGreater(result["frames"], 16_500)
            self.assertEqual(self.json("info", name)["warnings"], [])
            self.assert_same(self.values(name), samples[: result["frames"]] / 32768)

    def test_a_temporary_recording_goes_with_its_owner(self):
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as owner:
            running = self.running("a.sigmf-meta", "--temporary", owner.pid)
            stopped = self.running("b.sigmf-meta", "--temporary", owner.pid)
            self.cli("record", "--stop", "b.sigmf-meta")
            self.assertEqual(len(self.files()), 4)
        self.assertEqual((running.wait(30), stopped.wait(30), self.files()), (0, 0, []))


class Keeping(RecorderTest):
    def test_only_the_end_stays_with_its_numbers_and_its_date(self):
        samples = integers(2_000_000, 2)
        result = self.record(*IQ, "--keep", 0.25, "-o", "a.sigmf-meta", samples=samples)
        self.assertEqual((result["frames"], result["kept_s"]), (2_000_000, 0.25))
        self.assertLess((self.folder / "a.sigmf-data").stat().st_blocks * 512, 1_100_000)
        values = self.values("a.sigmf-meta")
        self.assertTrue(np.isnan(values[:1_750_000]).all())
        self.assert_same(values[1_750_000:], samples[1_750_000:] @ [1, 1j] / 32768)
        self.assert_same(self.values("a.sigmf-meta", "--keep-rows"), values[1_750_000:])
        self.cli("export", "a.sigmf-meta", "-o", "b.sigmf-meta")
        self.assertEqual(self.metadata("b.sigmf-meta")["captures"][0]["core:datetime"], result["start"])
        self.assert_same(self.values("b.sigmf-meta"), values)
        path = self.folder / "a.sigmf-meta"
        path.write_text(path.read_text().replace('discarded": 1750000', 'discarded": 1e17'))
        self.assertIn("damaged", self.cli("info", path, status=1).stderr)

    def test_bytes_bound_it_too_and_space_is_freed_only_later(self):
        process = self.start(*IQ, "--keep", 60, "--keep-bytes", "400k", "-o", "a.sigmf-meta")
        samples = integers(1_000_000, 2)
        self.send(process, samples)
        self.wait_for_bytes("a.sigmf-data", 4_000_000)
        self.wait_until(
            lambda: self.metadata("a.sigmf-meta")["global"].get("sidelobe:discarded", 0) > 800_000
        )
        self.assertEqual((self.folder / "a.sigmf-data").read_bytes(), samples.tobytes())
        self.wait_until(lambda: (self.folder / "a.sigmf-data").stat().st_blocks * 512 < 900_000)
        self.assertEqual(self.result(process)["kept_s"], 0.1)
