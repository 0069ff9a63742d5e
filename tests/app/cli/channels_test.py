"""Many channels: lists of them, one input against many outputs, and the matrix."""

import csv
import json

import numpy as np
from scipy import signal
from support import CommandTest, noise

RATE = 1000
NAMES = ["Force", "Acc1", "Acc2", "acc10", "1-2", "Mic*", "Mic+a/b"]


def rig(count, channels, is_complex=False):
    x = noise(count, is_complex)
    outputs = (
        signal.lfilter([0.2, 1, 0.1 * k], [1, -0.1 * k], x) + 0.3 * noise(count, is_complex, seed=k + 1)
        for k in range(1, channels)
    )
    return np.column_stack([x, *outputs])


class ChannelListTest(CommandTest):
    def setUp(self):
        super().setUp()
        samples = np.outer(np.cos(np.arange(400) * np.pi / 4), np.ones(len(NAMES)))
        np.savetxt(self.folder / "rig.csv", samples, delimiter=",", header=",".join(NAMES), comments="")
        self.peaks = ["measure", "peaks", "rig.csv", "--rate", RATE]

    def test_ranges_and_patterns(self):
        for text, indices in {
            "0-2": [0, 1, 2],
            "acc*": [1, 2, 3],
            "Acc?, force": [1, 2, 0],
            "5-6,0": [5, 6, 0],
            "1-2": [4],
            "Mic*": [5],
            "Mic+*": [6],
            "ALL": range(7),
        }.items():
            chosen = self.json(*self.peaks, "--channel", text)["channels"]
            self.assertEqual([one["channel"] for one in chosen], [NAMES[i] for i in indices], text)

    def test_a_list_that_names_nothing_is_refused(self):
        for text in ("Gyro*", "0-7", "3-1", "0,,1"):
            self.assertIn("there is no channel", self.cli(*self.peaks, "--channel", text, status=2).stderr)

    def test_calibration_of_a_group(self):
        chosen = self.json(*self.peaks, "--channel", "all", "--calibrate", "Acc*:gain=10; 5-6:gain=2")
        amplitudes = [one["peaks"][0]["amplitude"] for one in chosen["channels"]]
        np.testing.assert_allclose(amplitudes, [1, 10, 10, 10, 1, 2, 2], rtol=1e-4)


class DeadChannelTest(CommandTest):
    def test_the_others_keep_their_results(self):
        samples = rig(20000, 4)
        samples[:, 2] = np.nan
        recording = self.raw(samples)
        for command, count in ((["spectrum", "--channel", "all"], 3), (["cross", "--output", "all"], 2)):
            result = self.json(*command, *recording, status=1)
            self.assertEqual(
                (len(result["channels"]), len(result["errors"]), result["passed"]), (count, 1, False)
            )
            self.cli(*command, *recording, "-o", "lacking.npy", status=1)
            self.assertNotIn("lacking.npy", self.files())

    def test_offsets_alone_have_no_coherence(self):
        samples = np.column_stack([np.full(20000, 3.0), np.full(20000, -2.0), rig(20000, 2)])
        cross = ["cross", *self.raw(samples)]
        for frames in ([], ["--size", 1024], ["--window", "kaiser:7.5"]):
            self.assertIsNone(
                self.json(*cross, *frames, "--min", "mean_coherence=0.9", status=3)["mean_coherence"]
            )
            self.assertIsNone(self.json(*cross, *frames, "--input", 2)["mean_coherence"])
            unplugged = self.json(*cross, *frames, "--input", 2, "--max", "strongest.magnitude=2", status=3)
            self.assertEqual(set(unplugged["strongest"].values()), {None})
        nearest = self.json(*cross, "--result", "matrix", "--size", 256)["nearest"]
        self.assertEqual([row["partner"] for row in nearest], [None, None, 3, 2])
        self.assertEqual([row["mean_coherence"] is None for row in nearest], [True, True, False, False])

    def test_all_outputs_of_one_channel_are_none(self):
        self.assertIn(
            "but the input", self.cli("cross", *self.raw(noise(9000)), "--output", "all", status=2).stderr
        )

    def test_readings_in_other_units_share_a_file(self):
        waveform = ["measure", "waveform", *self.raw(rig(9000, 2)), "--channel", "all"]
        self.cli(*waveform, "--calibrate", "0:unit=Pa; 1:unit=g", "-o", "out.csv")
        self.assertRegex((self.folder / "out.csv").read_text(), "row 1.*rms in Pa.*\n.*row 2.*rms in g")


class EndsTest(CommandTest):
    """Welch's frames slight the ends, so a limit must also hold with those counted."""

    def verdicts(self, command, clean, knock):
        found = [self.json(command[0], *self.raw(clean), "--rate", RATE, *command[1:])["verdict"]]
        for place in (slice(0, len(knock)), slice(-len(knock), None)):
            samples = clean.copy()
            samples[place] += knock
            spoilt = [command[0], *self.raw(samples), "--rate", RATE, *command[1:]]
            found.append(self.json(*spoilt, status=3)["verdict"])
            self.cli(*spoilt, "--allow", "missing,averages")
        self.assertEqual(found, ["pass", "inconclusive", "inconclusive"], command)

    def test_a_spectrum(self):
        knock = np.cos(2 * np.arange(200)) * np.hanning(200)
        clean = 1e-3 * np.sin(0.3 * np.arange(40000)) + 1e-4 * noise(40000)
        self.verdicts(["spectrum", "--max", "peaks.amplitude=0.002"], clean, knock)

    def test_coherence(self):
        knock = np.outer(noise(30, seed=5), [0, 0.3])
        x = noise(40000)
        # A deep stop band would show a cut at the ends as a loss of coherence.
        clean = np.column_stack([x, signal.sosfilt(signal.cheby2(8, 80, 0.3, output="sos"), x)])
        for frames in ([], ["--size", 4096]):
            self.verdicts(["cross", *frames, "--min", "mean_coherence=0.9"], clean, knock)
        self.verdicts(["cross", "--result", "matrix", "--min", "nearest.mean_coherence=0.9"], clean, knock)


class ManyOutputsTest(CommandTest):
    def cross(self, samples):
        return ["cross", *self.raw(samples), "--rate", RATE]

    def limits(self, parameters, key, least):
        cross = {"name": "cross", "parameters": parameters, "limits": [{"key": key, "min": least}]}
        content = {"format": "sidelobe-limits", "version": 1, "measurements": [cross]}
        (self.folder / "limits.json").write_text(json.dumps(content))
        return ["--limits", "limits.json"]

    def test_each_output_matches_scipy(self):
        samples = rig(20000, 5) * [1, 1e-6, 1, 1e6, 1]
        how = {"fs": RATE, "nperseg": 256, "detrend": False}
        for precision, limit in (("double", 1e-10), ("single", 1e-4)):
            command = [*self.cross(samples), "--input", 2, "--output", "all", "--size", 256]
            table = self.array(*command, "--precision", precision)
            self.assertEqual(table.shape, (129, 13))
            x = samples[:, 2]
            for place, y in enumerate(np.delete(samples, 2, axis=1).T):
                magnitude, phase, coherence = table[:, 1 + 3 * place : 4 + 3 * place].T
                expected = signal.csd(x, y, **how)[1] / signal.welch(x, **how)[1]
                np.testing.assert_allclose(magnitude * np.exp(1j * phase), expected, rtol=limit)
                np.testing.assert_allclose(coherence, signal.coherence(x, y, **how)[1], rtol=limit)

    def test_chosen_frames_share_their_frequencies(self):
        x = noise(1 << 18)
        sharp = signal.iirpeak(100, 1000, fs=RATE)
        samples = np.column_stack([x, 0.5 * np.roll(x, 40), signal.lfilter(*sharp, x)])
        command = [*self.cross(samples), "--output", "1-2"]
        table = self.array(*command)
        np.testing.assert_allclose(table[:, 1], 0.5, rtol=0.01)
        self.assertAlmostEqual(table[:, 4].max(), 1, delta=0.06)
        expected = 0.5 * np.exp(-2j * np.pi * table[:, 0] / RATE * 40)
        np.testing.assert_allclose(table[:, 1] * np.exp(1j * table[:, 2]), expected, rtol=0.01)
        together = self.json(*command)["channels"]
        self.assertLess(together[0]["size"], together[1]["size"])
        self.assertEqual(together[0], self.json(*self.cross(samples), "--output", 1)["channels"][0])

    def test_a_gap_in_one_output_leaves_the_others_whole(self):
        samples = rig(20000, 3)
        samples[5000:6000, 1] = np.nan
        command = [*self.cross(samples), "--output", "all", "--size", 256]
        gapped, whole = self.json(*command)["channels"]
        self.assertEqual((whole["averages"], whole["skipped_frames"]), (155, 0))
        self.assertEqual(gapped["averages"] + gapped["skipped_frames"], 155)
        limited = self.json(*command, "--min", "mean_coherence=0.5", status=3)
        self.assertEqual([one["verdict"] for one in limited["channels"]], ["inconclusive", "pass"])

    def test_the_matrix_matches_scipy(self):
        for is_complex in (False, True):
            samples = rig(6000, 4, is_complex) * [1, 1e-6, 1, 3]
            order = np.fft.fftshift if is_complex else np.asarray
            how = {"fs": RATE, "nperseg": 128, "detrend": False, "return_onesided": not is_complex}
            command = [*self.cross(samples), "--result", "matrix", "--size", 128]
            for listed, indices in (([], [0, 1, 2, 3]), (["--channel", "3,1"], [3, 1])):
                matrix = self.array(*command, *listed)
                self.assertEqual(matrix.dtype, np.complex128)
                self.assertEqual(matrix.shape, (128 if is_complex else 65, len(indices), len(indices)))
                for i, x in enumerate(samples.T[indices]):
                    for j, y in enumerate(samples.T[indices]):
                        np.testing.assert_allclose(
                            matrix[:, i, j], order(signal.csd(x, y, **how)[1]), rtol=1e-9
                        )

    def test_a_limit_on_coherence_needs_frames_and_clean_samples(self):
        unrelated = np.column_stack([noise(256), noise(256, seed=2)])
        result = self.json(*self.cross(unrelated), "--size", 256, "--min", "mean_coherence=0.9", status=3)
        self.assertEqual(result["verdict"], "inconclusive")
        for side in (0, 1):
            samples = rig(20000, 2)
            samples[:, side] = np.clip(signal.lfilter([1], [1, -0.9], samples[:, side]), -3, 3)
            result = self.json(*self.cross(samples), "--size", 256, "--min", "mean_coherence=0.1", status=3)
            self.assertEqual([doubt["doubt"] for doubt in result["doubts"]], ["clipped"])

    def test_the_skirt_of_a_tone_is_no_resonance(self):
        random = np.random.default_rng(5)
        for hertz in np.repeat([50, 100, 997, 5000], 3):
            tone = 0.5 * np.sin(2 * np.pi * hertz * np.arange(96000) / 48000)
            samples = np.column_stack([tone, tone / 2]) + 1e-4 * random.normal(size=(96000, 2))
            self.cli(
                *self.cross(samples), "--min", "strongest.magnitude=0.49", "--min", "strongest.coherence=0.99"
            )

    def test_a_batch_names_the_output_that_fails(self):
        samples = rig(20000, 4)
        samples[:, 2] = noise(20000, seed=9)
        limits = self.limits({"input": "0", "output": "all", "size": "256"}, "mean_coherence", 0.7)
        self.cli("batch", *self.raw(samples), "--rate", RATE, *limits, "-o", "out", status=3)
        with (self.folder / "out/summary.csv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        self.assertEqual([row["status"] for row in rows], ["ok", "ok", "fail", "ok"])
        expected = signal.coherence(samples[:, 0], samples[:, 3], nperseg=256, detrend=False)[1].mean()
        self.assertAlmostEqual(float(rows[3]["cross.mean_coherence"]), expected, places=5)
        self.assertEqual((self.folder / "out/report.html").read_text().count(">not tested<"), 1)

        self.cli("batch", *self.raw(samples), "--rate", RATE, *limits, "--channel", 0, "-o", "one", status=3)
        self.assertEqual(*((self.folder / name / "summary.csv").read_text() for name in ("one", "out")))

        samples[:, 1] = np.nan
        self.cli("batch", *self.raw(samples), "--rate", RATE, *limits, "-o", "dead", status=1)
        with (self.folder / "dead/summary.csv").open(encoding="utf-8", newline="") as file:
            self.assertEqual([row["status"] for row in csv.DictReader(file)], ["ok", "error", "fail", "ok"])
