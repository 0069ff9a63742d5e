"""The commands that read and write samples: info, generate and export."""

import csv
import json
import warnings

import numpy as np
from scipy import signal, stats
from scipy.io import wavfile
from support import CommandTest, noise


class InfoTest(CommandTest):
    def test_statistics_in_any_unit(self):
        samples = noise(50000) + 0.5
        for gain in [1, 1e-19, 1e-200, 1e200]:
            stored = np.append(gain * samples, [np.nan, -np.inf])
            (channel,) = self.json("info", *self.raw(stored), "--stats")["channels"]
            self.assertEqual((channel["frames"], channel["non_finite"]), (50002, 2))
            self.assertEqual((channel["min"], channel["max"]), (gain * samples.min(), gain * samples.max()))
            self.assertAlmostEqual(channel["mean"] / gain, samples.mean(), delta=1e-14)
            self.assertAlmostEqual(channel["rms"] / gain, np.sqrt(np.mean(samples**2)), delta=1e-14)

    def test_complex_statistics_of_a_range(self):
        samples = np.array([9, 3 + 4j, -3 + 4j, 9])
        (channel,) = self.json("info", *self.raw(samples), "--stats", "--start", 1, "--end", 3)["channels"]
        keys = ["complex", "sample_rate", "center_frequency", "unit", "min", "max", "mean", "mean_q", "rms"]
        self.assertEqual([channel[key] for key in keys], [True, None, None, None, -3, 4, 0, 4, 5])

    def test_clipping_is_counted(self):
        wavfile.write(self.folder / "a.wav", 8000, np.array([0, 32767, -32768, 32766], np.int16))
        self.assertEqual(self.json("info", "a.wav", "--stats")["channels"][0]["clipped"], 2)


class GenerateTest(CommandTest):
    def test_tones(self):
        time = np.arange(300000) / 48000
        options = "--frequency 997,-3k --amplitude 0.5,1m --samples 300000 --iq".split()
        expected = 0.5 * np.exp(2j * np.pi * 997 * time) + 1e-3 * np.exp(-2j * np.pi * 3000 * time)
        self.assert_close(self.array("generate", "tones", *options), expected, 1e-10)

    def test_chirp_burst_and_ramp(self):
        time = np.arange(2000) / 1000
        common = "--rate 1k --duration 2 --amplitude 1".split()
        chirp = self.array("generate", "chirp", *common, "--frequency", 10, "--to", 400)
        self.assert_close(chirp, signal.chirp(time, 10, 2, 400), 1e-10)
        burst = self.array("generate", "burst", *common, "--frequency", 100, "--at", 0.5, "--length", "20m")
        self.assert_close(burst, np.pad(np.cos(2 * np.pi * 100 * time[:20]), (500, 1480)), 1e-12)
        self.assert_close(self.array("generate", "ramp", *common), time - 1, 1e-15)

    def test_noise_is_white_normal_and_seeded(self):
        samples = self.array("generate", "noise", "--samples", 600000, "--amplitude", 2, "--seed", 5)
        self.assertGreater(stats.kstest(samples / 2, "norm").pvalue, 0.001)
        correlation = np.fft.irfft(np.abs(np.fft.rfft(samples)) ** 2)
        self.assertLess(np.abs(correlation[1:]).max(), 0.01 * correlation[0])
        again = self.array("generate", "noise", "--samples", 99, "--amplitude", 2, "--seed", 5)
        np.testing.assert_array_equal(again, samples[:99])
        self.assertFalse(np.any(self.array("generate", "noise", "--samples", 99, "--amplitude", 2) == again))
        self.assertAlmostEqual(np.std(self.array("generate", "noise", "--iq")), 0.1, delta=0.001)

    def test_every_format_reads_back(self):
        expected = self.array("generate", "tone", "--iq", "--samples", 101)
        steps = {
            "a.wav": 1e-7,
            "a.sigmf-meta": 1e-7,
            "a.cf64": 0,
            "a.cs16": 4e-5,
            "a.cs8": 0.01,
            "a.cu8": 0.01,
        }
        for name, step in steps.items():
            self.cli("generate", "tone", "--center", "433.92M", "--samples", 101, "-o", name)
            self.assertLessEqual(np.abs(self.array("export", name) - expected).max(), step, name)
        for name in ["a.wav", "a.sigmf-meta"]:
            (channel,) = self.json("info", name)["channels"]
            self.assertEqual((channel["sample_rate"], channel["center_frequency"]), (48000, 433.92e6))

    def test_clipping_is_refused(self):
        done = self.cli("generate", "tone", "--amplitude", 1.5, "--type", "i16", "-o", "a.wav", status=1)
        self.assertIn("clip", done.stderr)
        self.assertEqual(self.files(), [])

    def test_the_demo_has_its_tones_and_its_spur(self):
        self.cli("generate", "demo", "--duration", 10, "-o", "demo.wav")
        peaks = self.json("spectrum", "demo.wav")["peaks"]
        found = {round(peak["frequency"]): peak["amplitude"] for peak in peaks}
        for frequency, amplitude in {1000: 0.25, 2000: 2.5e-3, 16200: 5e-5}.items():
            self.assertAlmostEqual(found[frequency] / amplitude, 1, delta=0.03)

    def test_the_ripple_of_a_chirp_does_not_crowd_out_the_tones(self):
        self.cli("generate", "demo", "-o", "demo.wav")
        found = {round(peak["frequency"]) for peak in self.json("measure", "peaks", "demo.wav")["peaks"]}
        self.assertLessEqual({1000, 2000, 3000, 7350, 16200}, found)


class ExportTest(CommandTest):
    def read_wav(self, name):
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            return wavfile.read(self.folder / name)

    def test_wav_keeps_its_numbers(self):
        for dtype, gain in [(np.int16, 5000), (np.int32, 1e8), (np.float32, 40), (np.float64, 1e-19)]:
            samples = (gain * noise(3000)).astype(dtype).reshape(-1, 3)
            wavfile.write(self.folder / "a.wav", 1000, samples)
            self.cli("export", "a.wav", "--channel", "2,0", "--start", 0.1, "--end", 0.9, "-o", "b.wav")
            rate, exported = self.read_wav("b.wav")
            self.assertEqual((rate, exported.dtype), (1000, dtype))
            np.testing.assert_array_equal(exported, samples[100:900, [2, 0]])

    def test_a_gain_is_not_clipped(self):
        wavfile.write(self.folder / "a.wav", 1000, np.array([-32768, 16384, 1], np.int16))
        self.cli("export", "a.wav", "--gain", 100, "-o", "b.wav")
        self.assertEqual(list(self.read_wav("b.wav")[1]), [-100, 50, 100 / 32768])

    def test_24_bits_are_padded_to_an_even_length(self):
        self.cli("generate", "ramp", "--samples", 5, "--type", "i24", "-o", "a.wav")
        self.cli("export", "a.wav", "-o", "b.wav")
        self.assertEqual((self.folder / "b.wav").stat().st_size, 44 + 16)
        self.assert_close(self.read_wav("b.wav")[1] / 2**31, np.arange(5) / 5 - 0.5, 2e-7)

    def test_wav_and_the_rate(self):
        arguments = ["export", *self.raw(noise(10)), "-o", "b.wav"]
        self.assertIn("rate", self.cli(*arguments, status=2).stderr)
        self.assertIn("cannot hold a rate", self.cli(*arguments, "--rate", 4000.45, status=2).stderr)
        self.assertEqual(self.files(), ["in.bin"])
        self.assertIn("read 4000.35 Hz as 4000 Hz", self.cli(*arguments, "--rate", 4000.35).stderr)
        self.assertEqual(self.json("info", "b.wav")["channels"][0]["sample_rate"], 4000.35)

    def test_sigmf_moves_and_trims_annotations(self):
        stored = np.arange(-100, 100, dtype="<i2")
        stored.tofile(self.folder / "a.sigmf-data")
        spans = {"before": (0, 20), "across": (10, 20), "inside": (40, 5), "over": (55, 30), "after": (60, 1)}
        metadata = {
            "global": {"core:datatype": "ci16_le", "core:sample_rate": 100, "core:version": "1.0.0"},
            "captures": [{"core:sample_start": 0, "core:frequency": 5.8e9}],
            "annotations": [
                {"core:sample_start": start, "core:sample_count": count, "core:label": label}
                for label, (start, count) in spans.items()
            ],
        }
        (self.folder / "a.sigmf-meta").write_text(json.dumps(metadata))
        self.cli("export", "a.sigmf-meta", "--start", 0.2, "--end", 0.6, "-o", "b.sigmf-meta")
        np.testing.assert_array_equal(np.fromfile(self.folder / "b.sigmf-data", "<i2"), stored[40:120])
        written = json.loads((self.folder / "b.sigmf-meta").read_text())
        self.assertLessEqual(metadata["global"].items(), written["global"].items())
        self.assertEqual(written["captures"], metadata["captures"])
        kept = [tuple(annotation.values()) for annotation in written["annotations"]]
        self.assertEqual(kept, [(0, 10, "across"), (20, 5, "inside"), (35, 5, "over")])

    def test_npy_and_csv_are_exact(self):
        samples = 1e-19 * noise(600000, True).reshape(-1, 2)
        np.testing.assert_array_equal(self.array("export", *self.raw(samples), "--channel", "all"), samples)
        options = "--channel 1 --rate 4 --start 1 --end 3 --unit V -o b.csv".split()
        self.cli("export", *self.raw(samples), *options)
        lines = (self.folder / "b.csv").read_text().splitlines()
        header, *rows = csv.reader(line for line in lines if not line.startswith("#"))
        self.assertEqual([header[0], header[1][-5:], header[2][-5:]], ["time (s)", "I (V)", "Q (V)"])
        expected = [np.arange(4, 12) / 4, samples[4:12, 1].real, samples[4:12, 1].imag]
        np.testing.assert_array_equal(np.array(rows, float).T, expected)
