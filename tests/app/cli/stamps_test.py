"""Rows come to lie where their stamps say. Each signal is known at every time, so each sample is checked."""

import struct

import numpy as np
from scipy import io, signal
from support import CommandTest, noise

RATE = 2000
ROWS = 12000


def wave(time):
    return 3 + np.sin(2 * np.pi * 83 * time + 1) + 0.3 * np.sin(2 * np.pi * 611 * time)


class StampsTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.random = np.random.default_rng(5)
        self.time = np.arange(ROWS) / RATE

    def table(self, stamps, *columns, digits="%.9f", heading="time (s)"):
        names = ",".join([heading, *(f"u{index} (V)" for index in range(len(columns)))])
        formats = [digits] + ["%.15g"] * len(columns)
        path = self.folder / "log.csv"
        np.savetxt(path, np.column_stack([stamps, *columns]), formats, ",", header=names, comments="")
        return "log.csv"

    def channel(self, *arguments):
        return self.json("info", *arguments)["channels"][0]

    def lose(self, share):
        kept = self.random.random(ROWS) > share
        kept[[0, -1]] = True
        return kept

    def assert_even(self, name, rate=RATE):
        """The rows are the samples, unchanged."""
        self.assertAlmostEqual(self.channel(name)["sample_rate"] / rate, 1, delta=3e-4)
        self.assert_close(self.array("export", name), wave(self.time), 1e-13)

    def test_lost_rows_are_filled_in(self):
        for share in [0.0002, 0.002, 0.05, 0.25]:
            with self.subTest(share):
                kept = self.time[self.lose(share)]
                name = self.table(kept, wave(kept))
                self.assertEqual(self.channel(name)["sample_rate"], RATE)
                self.assert_close(self.array("export", name), wave(self.time), 1e-5)
                self.assertEqual(self.channel(name, "--keep-rows")["frames"], len(kept))

    def test_spectrum_and_cross_are_right_with_lost_rows(self):
        source = signal.lfilter(*signal.butter(8, 0.6), noise(ROWS))
        response = signal.lfilter([0, 0, 1, 0.5], 1, source)
        kept = self.lose(0.05)
        name = self.table(self.time[kept], source[kept], response[kept])
        expected = signal.welch(source, RATE, nperseg=256, detrend=False)[1]
        self.assert_close(
            self.array("spectrum", name, "--size", 256, "--detrend", "none")[:, 1], expected, 1e-3
        )
        strongest = self.json("cross", name)["strongest"]
        gain = abs(1 + 0.5 * np.exp(-2j * np.pi * strongest["frequency"] / RATE))
        self.assertAlmostEqual(strongest["magnitude"], gain, delta=0.01)

    def test_late_stamps_leave_the_samples_alone(self):
        rows = np.arange(ROWS)
        stalls = np.maximum.accumulate(rows + np.where(self.random.random(ROWS) < 0.001, 40, 0))
        batches = (rows // 16 + 1) * 16 + np.repeat(self.random.uniform(0, 3, ROWS // 16), 16)
        lateness = {
            "within a step": rows + self.random.uniform(0, 0.95, ROWS),
            "normal": rows + self.random.normal(0, 0.2, ROWS),
            "several steps": np.maximum.accumulate(rows + self.random.exponential(1.5, ROWS)),
            "out of order": rows + self.random.uniform(0, 3, ROWS),
            "stalls": stalls + self.random.uniform(0, 0.02, ROWS),
            "batches": batches + rows % 16 * 0.01,
            "a clock that drifts": rows + self.random.uniform(0, 0.6, ROWS) + 2 * np.sin(rows / 3000),
        }
        for kind, stamps in lateness.items():
            with self.subTest(kind):
                self.time = rows / RATE
                self.assertAlmostEqual(
                    self.channel(self.table(stamps / RATE, wave(self.time)))["sample_rate"], RATE, delta=1
                )
                self.assert_close(self.array("export", "log.csv"), wave(self.time), 1e-13)

    def test_rounded_stamps_leave_the_samples_alone(self):
        for rate, digits in [(1400, "%.3f"), (44100, "%.3f"), (2560, "%.5g"), (333, "%.2f")]:
            with self.subTest(rate):
                self.assert_even(self.table(np.arange(ROWS) / rate, wave(self.time), digits=digits), rate)

    def test_rows_that_are_both_late_and_lost(self):
        kept = self.lose(0.04)
        for stamps in [
            self.time + self.random.uniform(0, 0.6, ROWS) / RATE,
            np.round(self.time / 3e-4) * 3e-4,
        ]:
            name = self.table(stamps[kept], wave(self.time[kept]))
            self.assertAlmostEqual(self.channel(name)["sample_rate"], RATE, delta=0.1)
            self.assert_close(self.array("export", name), wave(self.time), 1e-5)

    def test_a_lost_batch_leaves_a_hole(self):
        rows = np.arange(ROWS)
        kept = rows[rows // 10 % 37 != 20]
        stamps = (kept // 10 * 10 + self.random.uniform(0, 0.4, ROWS // 10)[kept // 10]) / RATE
        self.assert_close(self.array("export", self.table(stamps, wave(kept / RATE))), wave(self.time), 1e-5)

    def test_real_jitter_keeps_amplitudes(self):
        for steps in [self.random.uniform(0.75, 1.25, ROWS), self.random.normal(1, 0.02, ROWS)]:
            stamps = 7 + np.cumsum(steps) / RATE
            name = self.table(stamps, wave(stamps))
            channel = self.channel(name)
            self.assertAlmostEqual(channel["start_time_s"], stamps[0], delta=1e-9)
            samples = self.array("export", name)
            error = samples - wave(stamps[0] + np.arange(len(samples)) / channel["sample_rate"])
            self.assertLess(np.std(error), 1e-3)

    def test_jitter_with_lost_rows(self):
        stamps = (np.cumsum(self.random.uniform(0.8, 1.2, ROWS)) / RATE)[self.lose(0.05)]
        peaks = self.json("spectrum", self.table(stamps, wave(stamps)))["peaks"]
        found = {round(peak["frequency"]): peak["amplitude"] for peak in peaks}
        self.assertAlmostEqual(found[83], 1, delta=0.003)
        self.assertAlmostEqual(found[611], 0.3, delta=0.003)

    def test_pauses_stay_missing(self):
        places = np.arange(ROWS) + np.repeat([0, 17, 5000, 5300], ROWS // 4)
        expected = np.full(places[-1] + 1, np.nan)
        expected[places] = wave(self.time)
        for late in [0, self.random.uniform(0, 0.5, ROWS)]:
            name = self.table((places + late) / RATE, wave(self.time))
            np.testing.assert_allclose(self.array("export", name), expected, 1e-13)

    def test_a_long_pause_takes_no_room(self):
        pause = 10 * 86400
        name = self.table(self.time + pause * (self.time >= 3), np.sin(2 * np.pi * 250 * self.time))
        channel = self.channel(name, "--stats")
        self.assertEqual((channel["frames"], channel["non_finite"]), (ROWS + pause * RATE, pause * RATE))
        self.assertAlmostEqual(self.json("spectrum", name)["peaks"][0]["amplitude"], 1, delta=1e-4)
        for copy in ["copy.csv", "copy.sigmf-meta"]:
            self.cli("export", name, "-o", copy)
            self.assertEqual(self.channel(copy, "--stats")["frames"], channel["frames"])
            self.assertEqual(self.channel(copy, "--keep-rows")["frames"], ROWS)

    def test_rows_out_of_order(self):
        swapped = np.arange(ROWS)
        for row in range(10, ROWS - 10, 97):
            swapped[[row, row + 3]] = swapped[[row + 3, row]]
        for order in [np.arange(ROWS)[::-1], swapped, np.roll(np.arange(ROWS), 5000)]:
            name = self.table(50 + self.time[order], wave(self.time[order]))
            self.assert_even(name)
            self.assertAlmostEqual(self.channel(name)["start_time_s"], 50, delta=1e-9)
            self.assert_close(self.array("export", name, "--keep-rows"), wave(self.time[order]), 1e-13)

    def test_newest_first_with_lost_rows_and_an_overload(self):
        kept = self.time[self.lose(0.02)][::-1]
        values = np.where((kept > 1) & (kept < 1.1), 9.9e37, wave(kept))
        samples = self.array("export", self.table(kept, values, heading="t"))
        missing = self.time[np.isnan(samples)]
        np.testing.assert_allclose([missing[0], missing[-1]], [1, 1.1], atol=2 / RATE)
        self.assertLess(np.nanmax(np.abs(samples - wave(self.time))), 1e-5)

    def test_a_wrong_stamp_or_a_clock_that_is_set_back_moves_nothing(self):
        for row, stamp in [(500, 0), (500, 1e9), (500, np.nan), (slice(7000, None), self.time[7000:] + 8)]:
            stamps = 10 + self.time
            stamps[row] = stamp
            self.assert_even(self.table(stamps, wave(self.time)))

    def test_a_count_of_rows_shows_those_that_are_lost(self):
        kept = self.lose(0.03)
        name = self.table(np.arange(ROWS)[kept], wave(self.time[kept]), digits="%d", heading="sample")
        self.assert_close(self.array("export", name), wave(self.time), 1e-5)

    def test_a_count_that_wraps_shows_the_rows_lost_there(self):
        rows = np.arange(ROWS)
        for period, kept in [(256, self.lose(0.1)), (256, rows != 511), (200, self.lose(0.03))]:
            kept[-1] = True
            name = self.table(rows[kept] % period, wave(self.time[kept]), digits="%d", heading="sample")
            self.assert_close(self.array("export", name), wave(self.time), 1e-5)
        self.assert_close(
            self.array("export", self.table(rows % 256, wave(self.time), digits="%d", heading="sample")),
            wave(self.time),
            1e-13,
        )

    def test_a_logger_that_speeds_up_keeps_every_row(self):
        for before, ratio, count in [(900, 40, 120), (900, 3, 700), (60, 500, 200), (0, 40, 100)]:
            with self.subTest(before=before, ratio=ratio):
                steps = np.repeat([ratio, 1, ratio], [before, count, 900 if before != 60 else 60])
                places = np.append(0, np.cumsum(steps))
                time = np.arange(places[-1] + 1) / RATE
                expected = np.sin(2 * np.pi * 0.05 * RATE / ratio * time)
                burst = before * ratio + np.arange(count)
                expected[burst] += 8 * np.sin(1.3 * np.arange(count)) * np.hanning(count)
                name = self.table(time[places], expected[places])
                self.assertAlmostEqual(self.channel(name)["sample_rate"], RATE, delta=1e-6)
                samples = self.array("export", name)
                self.assert_close(samples[places], expected[places], 1e-9)
                self.assertLess(np.std(samples - expected), 0.02)

    def test_rows_that_no_grid_can_hold_are_refused(self):
        too_fine = np.cumsum(np.repeat([1, 1e-6, 1], [300, 50, 300]))
        too_coarse = np.round(np.cumsum(np.repeat([0.01, 1e-4, 0.01], [3000, 300, 3000])), 3)
        for stamps in [too_fine, too_coarse]:
            name = self.table(stamps, noise(len(stamps)))
            self.assertIn("--keep-rows", self.cli("info", name, status=1).stderr)
            self.assertEqual(self.channel(name, "--keep-rows")["frames"], len(stamps))

    def test_a_lone_peak_among_uneven_rows_is_kept(self):
        steps = self.random.uniform(0.7, 1.3, ROWS)
        steps[5000] = 0.05
        values = 0.01 * noise(ROWS)
        values[[5000, 9000]] = 4, -3
        samples = self.array("export", self.table(np.cumsum(steps) / RATE, values))
        self.assertEqual((samples.max(), samples.min()), (4, -3))

    def test_edges_and_noise_gain_no_peaks(self):
        uneven = np.cumsum(self.random.uniform(0.7, 1.3, ROWS)) / RATE
        for stamps in [uneven, self.time[self.lose(0.05)]]:
            logic = 3.25 * (stamps * 17 % 1 > 0.4)
            samples = self.array("export", self.table(stamps, logic))
            np.testing.assert_allclose([samples.min(), samples.max()], [0, 3.25], atol=1e-9)
        samples = self.array("export", self.table(uneven, self.random.uniform(-1, 1, ROWS)))
        self.assertLessEqual(np.abs(samples).max(), 1)
        self.assertAlmostEqual(np.std(samples), 3**-0.5, delta=0.015)

    def test_rounded_stamps_with_lost_rows_keep_their_rate(self):
        rows = np.arange(ROWS)
        for rate in [750, 1280, 1700, 2560]:
            for kept in [rows != 4321, (rows < 4000) | (rows > 5234), self.lose(0.005)]:
                with self.subTest(rate=rate, rows=kept.sum()):
                    channel = self.channel(
                        self.table(rows[kept] / rate, wave(self.time[kept]), digits="%.3f")
                    )
                    self.assertAlmostEqual(channel["sample_rate"] / rate, 1, delta=2e-5)
                    self.assertEqual(channel["frames"], ROWS)

    def test_packets_are_lost_whole(self):
        for size in [24, 60]:
            count = ROWS // size
            kept = np.repeat(
                np.append(self.random.random(count - 1) > 0.04, True) | (np.arange(count) == 0), size
            )
            stamps = np.repeat(np.arange(count) + self.random.uniform(0, 0.3, count), size) * size / RATE
            name = self.table(stamps[kept], wave(self.time[kept]))
            self.assertAlmostEqual(self.channel(name)["sample_rate"], RATE, delta=0.5)
            self.assert_close(self.array("export", name)[kept], wave(self.time[kept]), 1e-13)

    def test_stamps_that_scatter_within_a_packet_are_time(self):
        stamps = (np.arange(ROWS) // 12 * 12 + self.random.uniform(0, 0.03, ROWS)) / RATE
        self.assert_even(self.table(stamps, wave(self.time)))

    def test_the_same_in_a_container(self):
        stamps = np.arange(ROWS) // 10 * 10 / RATE + self.random.uniform(0, 1e-4, ROWS)
        np.savez(self.folder / "log.npz", time=stamps, u=wave(self.time))
        self.assertEqual(self.channel("log.npz")["name"], "u")
        self.assertAlmostEqual(self.channel("log.npz")["sample_rate"], RATE, delta=1)

    def test_time_is_never_the_first_channel(self):
        (self.folder / "dash.csv").write_text(
            "time (s),L (dB)\n0,\u201380.5\n1,\u20102e\u20131\n2,3\n", "utf-8"
        )
        self.assertEqual(list(self.array("export", "dash.csv")), [-80.5, -0.2, 3])
        (self.folder / "words.csv").write_text("time (s),state\n0,on\n1,off\n2,on\n")
        for name in ["words.csv", self.table(noise(ROWS), wave(self.time))]:
            self.assertIn("--time-column none", self.cli("info", name, status=1).stderr)
            self.assertEqual(self.channel(name, "--time-column", "none")["name"], "time")

    def tdms(self, *segments):
        """Each is wf_start_offset, wf_increment and the samples."""

        def text(letters):
            return struct.pack("<I", len(letters)) + letters.encode()

        with open(self.folder / "log.tdms", "wb") as file:
            for offset, increment, samples in segments:
                head = (
                    struct.pack("<I", 1)
                    + text("/'g'/'u'")
                    + struct.pack("<IIIQI", 20, 10, 1, len(samples), 2)
                )
                for name, value in [("wf_start_offset", offset), ("wf_increment", increment)]:
                    head += text(name) + struct.pack("<Id", 10, value)
                sizes = struct.pack("<IIQQ", 14, 4713, len(head) + samples.nbytes, len(head))
                file.write(b"TDSm" + sizes + head + samples.tobytes())
        return "log.tdms"

    def test_tdms_segments_lie_at_their_offsets(self):
        expected = np.where((self.time >= 2) & (self.time < 5), np.nan, wave(self.time))
        name = self.tdms((7, 1 / RATE, expected[: 2 * RATE]), (12, 1 / RATE, expected[5 * RATE :]))
        self.assertEqual(self.channel(name)["start_time_s"], 7)
        np.testing.assert_array_equal(self.array("export", name), expected)

    def test_tdms_segments_keep_their_own_rates(self):
        tone = np.sin(2 * np.pi * 31 * self.time)
        for pause in [0, 1]:
            expected = np.where((self.time >= 3) & (self.time < 3 + pause), np.nan, tone)
            late = (3 + pause) * RATE
            name = self.tdms(
                (0, 1 / RATE, tone[:RATE]),
                (0, 5 / RATE, tone[RATE : 3 * RATE : 5]),
                (3 + pause, 1 / RATE, tone[late:]),
            )
            self.assertEqual(self.channel(name)["sample_rate"], RATE)
            samples = self.array("export", name)
            self.assertLess(np.nanstd(samples - expected), 2e-3)
            self.assertAlmostEqual(np.isnan(samples).sum(), pause * RATE, delta=5)

    def test_a_container_of_integers(self):
        places = np.arange(ROWS) + 4000 * (self.time >= 2)
        counts = np.round(1000 * wave(self.time)).astype(np.int16)
        expected = np.full(places[-1] + 1, np.nan)
        expected[places] = counts
        for order in [slice(None), slice(None, None, -1)]:
            stamps = 1_700_000_000_000_000_123 + places * (10**9 // RATE)
            io.savemat(self.folder / "log.mat", {"time": stamps[order], "u": counts[order], "fs": RATE})
            np.testing.assert_array_equal(self.array("export", "log.mat"), expected)
            self.assertEqual(self.channel("log.mat")["start_time_s"], 1.7e9 + 123e-9)

    def test_resample_takes_each_row_at_its_stamp(self):
        stamps = self.time + np.append(0, self.random.uniform(-0.2, 0.2, ROWS - 1)) / RATE
        samples = self.array("export", self.table(stamps, wave(stamps)), "--resample", "--rate", 3000)
        self.assertLess(np.std(samples - wave(np.arange(len(samples)) / 3000)), 1e-3)
        self.cli("info", "log.csv", "--resample", "--keep-rows", status=2)
