"""Bursts that are put into noise must come out, and nothing else."""

import numpy as np
import scipy.signal
from distortion_test import RATE, ToneTest, tone
from levels_test import db, flat_band
from support import noise

COUNT = 20 * RATE
# Of the default frames.
HOP_S = 512 / RATE
BIN_HZ = RATE / 1024


def during(samples, start, end):
    time = np.arange(samples.size) / RATE
    return samples * ((time >= start) & (time < end))


def backgrounds(count, seed):
    white = noise(count, seed=seed)
    return {
        "white": white,
        "iq": 1e-19 * noise(count, True, seed) + 3e-19,
        "brown": np.cumsum(white),
        "resonant": scipy.signal.lfilter([1], [1, -1.2, 0.995], white),
        "low-pass": scipy.signal.sosfilt(scipy.signal.butter(8, 0.1, output="sos"), white),
        "carriers": white + tone(997.3, count, 3000) + tone(9000, count, 10) + tone(9020, count, 10) + 100,
        "coarse": np.round(0.7 * white),
    }


class EventsTest(ToneTest):
    def events(self, samples, *options):
        return self.measure(samples, *options, name="events")["events"]

    def assert_event(self, event, start, end, low, high, level=None):
        self.assert_reads(event, HOP_S, start_s=start, end_s=end)
        self.assert_reads(event, 3 * BIN_HZ, low_hz=low, high_hz=high)
        if level is not None:
            self.assert_reads(event, 0.3, peak_db=level)

    def test_what_is_steady_gives_none(self):
        for seed, count in enumerate([3000, 48000, COUNT]):
            for name, samples in backgrounds(count, seed).items():
                self.assertEqual(self.events(samples), [], (name, count))
        for samples in [np.zeros(COUNT), tone(997.3, COUNT)]:
            self.assertEqual(self.events(samples), [])
        result = self.measure(noise(COUNT), "--threshold", 6, name="events")
        self.assertEqual(result["events"], [])
        self.assert_warns(result, "Noise alone")

    def test_bursts_of_any_strength(self):
        bursts = [(0, 0.3, 15000), (2, 2.1, 3000), (5.003, 14, 7000), (19.8, 20, 20000)]
        for hiss in [0.1, 1e-3, 1e-6, 0]:
            samples = hiss * noise(COUNT) + sum(
                during(tone(hz, COUNT), start, end) for start, end, hz in bursts
            )
            events = self.events(samples)
            self.assertEqual(len(events), len(bursts), hiss)
            for event, (start, end, hz) in zip(events, bursts, strict=True):
                self.assert_event(event, start, end, hz, hz, db(np.sqrt(0.5)))

    def test_a_burst_has_a_duration_a_centre_a_width_and_a_mean_level(self):
        time = np.arange(4 * RATE) / RATE
        amplitude = 0.2 * ((time > 1) & (time < 2)) + 0.1 * ((time >= 2) & (time < 2.5))
        (event,) = self.events(amplitude * np.sin(2 * np.pi * 5000 * time) + 1e-3 * noise(len(time)))
        self.assertAlmostEqual(event["duration_s"], 1.5, delta=0.02)
        self.assertAlmostEqual(event["center_hz"], 5000, delta=RATE / 1024)
        self.assertAlmostEqual(event["bandwidth_hz"], event["high_hz"] - event["low_hz"])
        self.assertAlmostEqual(event["mean_db"], 10 * np.log10((0.02 + 0.005 / 2) / 1.5), delta=0.1)

    def test_pulses_that_follow_each_other_closely(self):
        starts = 1 + 0.05 * np.arange(20)
        for seconds, hiss in [(4, 1e-3), (10, 0), (20, 0.01)]:
            count = seconds * RATE
            samples = hiss * noise(count) + sum(during(tone(5000, count), at, at + 0.01) for at in starts)
            events = self.events(samples)
            np.testing.assert_allclose([event["start_s"] for event in events], starts, atol=HOP_S)
            self.assertEqual(len(self.events(samples, "--gap", 0.06)), 1)
        beating = during(tone(5000, COUNT) + tone(5015, COUNT), 2, 3)
        self.assertEqual(len(self.events(beating + 1e-3 * noise(COUNT))), 1)

    def test_bursts_at_the_same_time_stay_apart(self):
        samples = 1e-4 * noise(COUNT) + during(tone(3000, COUNT), 2, 8)
        for start in [3, 4, 5]:
            samples += during(tone(12000, COUNT, 0.1), start, start + 0.2)
        events = self.events(samples)
        self.assertEqual(len(events), 4)
        self.assert_event(events[0], 2, 8, 3000, 3000)
        self.assert_event(events[2], 4, 4.2, 12000, 12000, db(0.1 / np.sqrt(2)))
        self.assertEqual(len(self.events(samples, "--gap", 0.9)), 2)
        self.assertEqual(len(self.events(samples, "--threshold", 95)), 1)

    def test_a_weak_burst_beside_a_far_stronger_one(self):
        count = 10 * RATE
        strong = noise(count) + during(tone(5000, count, 1000), 2, 4)
        for start, end in [(2.4, 2.6), (1.7, 2.5), (3.5, 4.3)]:
            with self.subTest(start=start):
                events = self.events(strong + during(tone(15000, count, 4), start, end))
                self.assertEqual(len(events), 2)
                loud, weak = sorted(events, key=lambda event: event["peak_hz"])
                self.assert_event(loud, 2, 4, 5000, 5000)
                self.assert_reads(weak, HOP_S, start_s=start, end_s=end)
                self.assert_reads(weak, BIN_HZ, peak_hz=15000)

    def test_a_weak_burst_on_a_coloured_floor_and_a_wide_one_over_a_carrier(self):
        samples = np.cumsum(noise(COUNT)) + tone(10000, COUNT, 300) + during(tone(18000, COUNT, 0.3), 3, 4)
        weak, wide = self.events(samples + during(5 * flat_band(COUNT, 8000, 12000), 9, 10))
        self.assert_reads(weak, 3 * HOP_S, start_s=3, end_s=4)
        self.assert_reads(weak, BIN_HZ, peak_hz=18000)
        self.assert_event(wide, 9, 10, 8000, 12000)

    def test_clicks_in_iq_with_a_gap_in_the_samples(self):
        samples = 1e-3 * noise(COUNT, True)
        samples[100000:120000] = np.nan
        for first, length in [(200000, 1), (400256, 40), (600100, 700)]:
            samples[first : first + length] += np.exp(-1j * np.arange(length))
        events = self.events(samples, "--center", "1G")
        self.assertEqual(len(events), 3)
        self.assert_reads(events[1], HOP_S, start_s=400256 / RATE, end_s=400296 / RATE)
        self.assert_reads(events[2], BIN_HZ, peak_hz=1e9 - RATE / 2 / np.pi)

    def test_the_demo_has_a_chirp_through_a_carrier_and_a_burst(self):
        self.cli("generate", "demo", "-o", "demo.wav")
        chirp, burst = self.json("measure", "events", "demo.wav")["events"]
        self.assert_reads(chirp, 0.2, start_s=6, end_s=42)
        self.assert_reads(burst, HOP_S, start_s=48, end_s=48.005)

    def test_a_burst_that_outlasts_a_block_is_one(self):
        count = 90 * RATE
        (event,) = self.events(1e-3 * noise(count) + during(tone(5000, count), 10, 60))
        self.assert_event(event, 10, 60, 5000, 5000)

    def test_a_burst_that_fills_most_of_the_recording(self):
        count = 6 * RATE
        signals = {
            "tone": (tone(7003, count), 7003, 7003),
            "band": (flat_band(count, 3000, 6000), 3000, 6000),
        }
        for start, end in [(0, 4.7), (0.5, 6), (0.3, 5.8), (0.1, 6), (0, 5.9)]:
            for hiss in [0.03, 1e-5]:
                for name, (samples, low, high) in signals.items():
                    with self.subTest(start=start, end=end, hiss=hiss, signal=name):
                        steady = hiss * noise(count, seed=5) + tone(15000, count)
                        result = self.measure(steady + during(samples, start, end), name="events")
                        (event,) = result["events"]
                        self.assert_event(event, start, end, low, high)
                        self.assertEqual([round(row["peak_hz"], -1) for row in result["carriers"]], [15000])

    def test_a_long_burst_with_slow_ramps_or_in_digital_silence(self):
        time = np.arange(3 * RATE) / RATE
        ramps = np.clip(np.minimum(time - 0.15, 2.85 - time) / 0.6, 0, 1)
        self.assertEqual(len(self.events(noise(time.size) + ramps * tone(6000, time.size, 2))), 1)
        (event,) = self.events(np.round(during(tone(6003, time.size, 20000), 0.2, 2.9)))
        self.assert_event(event, 0.2, 2.9, 6003, 6003)

    def test_a_floor_that_steps_up_hides_no_burst(self):
        samples = (
            1e-3 * noise(COUNT) + during(noise(COUNT, seed=2), 1, 20) + during(tone(9000, COUNT, 5), 7, 8)
        )
        step, burst = self.events(samples)
        self.assert_reads(step, HOP_S, start_s=1, end_s=20)
        self.assert_event(burst, 7, 8, 9000, 9000)

    def test_what_only_wanders_or_beats_does_not_pause(self):
        time = np.arange(COUNT) / RATE
        wandering = np.sin(2 * np.pi * 3000 * time + 10 * np.sin(2 * np.pi * 0.2 * time))
        narrow = scipy.signal.lfilter([1], [1, -1.2, 0.9995], noise(COUNT, seed=3))
        for samples in [1000 * wandering, tone(5000, COUNT, 100) + tone(5001, COUNT, 100), narrow]:
            self.assertEqual(self.events(samples + noise(COUNT)), [])

    def test_carriers_are_listed_apart(self):
        samples = 1e-3 * noise(COUNT, seed=4) + 0.3 + tone(997.3, COUNT, 0.5) + tone(20000, COUNT, 1e-3)
        samples += 0.1 * flat_band(COUNT, 6000, 8000) + during(tone(12000, COUNT), 2, 15)
        result = self.measure(samples, name="events")
        self.assertEqual(result["count"], 1)
        strong, modulated, weak = result["carriers"]
        self.assert_reads(strong, 0.1, peak_db=db(0.5 / np.sqrt(2)))
        self.assert_reads(strong, 1, peak_hz=997.3)
        self.assert_reads(modulated, 2 * BIN_HZ, low_hz=6000, high_hz=8000)
        self.assert_reads(modulated, 0.2, peak_db=-20)
        self.assert_reads(weak, 0.3, peak_db=db(1e-3 / np.sqrt(2)))
        for name, samples in backgrounds(COUNT, 1).items():
            if name not in ("carriers", "resonant"):
                self.assertEqual(self.measure(samples, name="events")["carriers"], [], name)

    def test_a_burst_is_found_at_any_end(self):
        count = 300 * 1024 + 500
        steady = 1e-4 * noise(count) + tone(997.3, count) + 0.2
        steady[100000] = steady[200000:230000] = np.nan
        burst = np.hanning(60) * tone(9000, 60, 0.01)
        for first in [0, 99940, 99970, 100001, 199940, 230000, count - 400, count - 60]:
            with self.subTest(first=first):
                samples = steady.copy()
                samples[first : first + 60] += burst
                (event,) = self.events(samples)
                self.assert_reads(event, 1.5 * HOP_S, start_s=first / RATE, end_s=(first + 60) / RATE)
                self.assert_reads(event, 500, peak_hz=9000)

    def test_what_is_steady_gives_none_at_holes_and_gaps(self):
        count = 150000
        signals = {
            **backgrounds(count, 2),
            "tone": tone(997.3, count),
            "clean": tone(50, count) + 1e-6 * noise(count),
        }
        for name, samples in signals.items():
            for missing in [np.r_[7, 50000:50010, 90000:99000, 102000:102500], np.arange(100, count, 401)]:
                spoilt = samples.copy()
                spoilt[missing] = np.nan
                self.assertEqual(self.events(spoilt), [], (name, missing.size))

    def test_a_gap_leaves_the_count_in_doubt(self):
        samples = noise(100000)
        samples[40000] = np.nan
        self.assertTrue(self.measure(samples, "--max", "count=0", name="events")["passed"])
        samples[40000:50000] = np.nan
        command = ["measure", "events", *self.raw(samples), "--rate", RATE, "--max", "count=0"]
        self.assertEqual(self.json(*command, status=3)["verdict"], "inconclusive")

    def test_noise_with_a_narrow_stop_band_gives_none_at_its_ends(self):
        telephone = scipy.signal.ellip(8, 0.1, 90, [300, 3400], "band", fs=RATE, output="sos")
        for seed in range(4):
            samples = scipy.signal.sosfilt(telephone, noise(300000, seed=seed))[9000:] + 1e-4 * noise(
                291000, seed=9
            )
            samples[100000:110000] = np.nan
            self.assertEqual(self.events(samples), [], seed)
        samples[:100] += np.hanning(100) * tone(12000, 100, 0.01)
        self.assertEqual(len(self.events(samples)), 1)


class SteadySignalsTest(ToneTest):
    def test_what_only_wanders_is_no_event(self):
        count = 3 * RATE
        time = np.arange(count) / RATE
        knock = during(tone(9000, count, 0.05), 1, 1.1)
        for steady in [
            scipy.signal.chirp(time, 2000, 3, 2080),
            np.sin(2 * np.pi * 4000 * time + 12 * np.sin(2 * np.pi * 13 * time)),
            0.3 * time,
            sum(tone(60 * order, count, 0.05 / order, -np.pi / 2) for order in range(1, 30)),
        ]:
            (event,) = self.measure(steady + knock + 1e-3 * noise(count), name="events")["events"]
            self.assert_reads(event, BIN_HZ, peak_hz=9000)

    def test_bursts_do_not_cut_up_a_step_in_the_floor(self):
        count = 3 * RATE
        bursts = during(tone(2000, count, 0.1), 0.8, 0.9) + during(tone(8000, count, 0.1), 2.2, 2.3)
        events = self.measure(during(1e-3 * noise(count), 0.3, 3) + bursts, name="events")["events"]
        times = [(event["start_s"], event["end_s"]) for event in events]
        np.testing.assert_allclose(times, [(0.3, 3), (0.8, 0.9), (2.2, 2.3)], atol=2 * HOP_S)
