"""measure evm, against signals whose noise and impairments are known."""

import unittest

import numpy as np
import scipy.signal
from modulated import link, points_of, shaped, symbols_of
from recordings_test import RECORDINGS
from support import CommandTest, noise

RATE = 1e6
# The MER at which 1 % of the symbols are wrong.
LEAST_MER = {"bpsk": 4.4, "qpsk": 8.3, "8psk": 13.6, "16qam": 15.8, "64qam": 22.1, "256qam": 28.2}


class ReceiverTest(CommandTest):
    def words(self, samples, modulation, period):
        rate = ["--symbol-rate", RATE / period] if period else []
        return ["measure", "evm", *self.raw(samples), "--rate", RATE, "--modulation", modulation, *rate]

    def measure(self, samples, modulation, period, *options, status=0):
        return self.json(*self.words(samples, modulation, period), *options, status=status)

    def assert_mer(self, result, mer_db, delta=0.25):
        self.assertAlmostEqual(result["mer_db"], mer_db, delta=delta)
        self.assertEqual(result["doubts"], [])

    def assert_no_lock(self, samples, modulation, period, *options, cause=""):
        message = self.cli(*self.words(samples, modulation, period), *options, status=1).stderr
        self.assertIn("no lock", message)
        self.assertIn(cause, message)


class AccuracyTest(ReceiverTest):
    def test_mer_with_the_carrier_and_the_clock_off(self):
        for modulation, least in LEAST_MER.items():
            for mer_db, period, way in [(least, 2.37, 1), (45, 7.31, -1)]:
                with self.subTest(modulation, mer_db=mer_db):
                    rate = RATE / period * (1 + way * 0.005)
                    samples = link(symbols_of(modulation, 10000), RATE / rate, mer_db, way * 0.03)
                    result = self.measure(samples, modulation, period)
                    self.assert_mer(result, mer_db, 0.15)
                    self.assertAlmostEqual(result["evm_rms_percent"], 10 ** (2 - result["mer_db"] / 20))
                    self.assertAlmostEqual(result["frequency_error_hz"], way * 0.03 * rate, delta=1e-5 * rate)
                    self.assertAlmostEqual(result["symbol_rate"], rate, delta=2e-5 * rate)
                    self.assertAlmostEqual(result["symbols"], 9980, delta=20)

    def test_wrong_decisions_do_not_flatter_it(self):
        for modulation, wrong_percent in [("qpsk", 6.5), ("256qam", 9)]:
            mer_db = LEAST_MER[modulation] - 3
            result = self.measure(link(symbols_of(modulation, 8000), 4, mer_db), modulation, 4)
            self.assert_mer(result, mer_db)
            self.assertAlmostEqual(result["wrong_percent"], wrong_percent, delta=1)

    def test_its_own_error_is_small(self):
        self.assertGreater(
            self.measure(link(symbols_of("64qam", 9000), 3.3, 200, 0.03), "64qam", 3.3)["mer_db"], 70
        )

    def test_rates_and_rolloffs(self):
        for period, rolloff, carrier in [
            (1.4, 0.35, 0),
            (3.3, 0.05, 0.03),
            (3.3, 1, 0.03),
            (160.3, 0.2, 0.1),
            (60, 0.35, 17.3),
        ]:
            with self.subTest(period=period, rolloff=rolloff):
                samples = link(symbols_of("8psk", 3000), period, 40, carrier, rolloff)
                result = self.measure(samples, "8psk", period, "--rolloff", rolloff, "--center", "2G")
                self.assert_mer(result, 40)
                self.assertAlmostEqual(result["carrier_hz"], 2e9 + carrier * RATE / period, delta=1)

    def test_the_symbol_rate_is_found(self):
        for modulation, period in [("bpsk", 41.7), ("64qam", 5.3)]:
            result = self.measure(link(symbols_of(modulation, 4000), period, 30, 0.7), modulation, None)
            self.assert_mer(result, 30)
            self.assertAlmostEqual(result["symbol_rate"] * period / RATE, 1, delta=1e-5)

    def test_the_modulation_is_found_but_passes_no_limit(self):
        for modulation, least in LEAST_MER.items():
            for mer_db in [least, 40]:
                with self.subTest(modulation, mer_db=mer_db):
                    samples = link(symbols_of(modulation, 2500), 4.3, mer_db, 0.02)
                    result = self.json("measure", "evm", *self.raw(samples))
                    self.assertEqual(result["modulation"], modulation)
                    self.assert_mer(result, mer_db, 0.3)
        result = self.measure(samples, "auto", 4.3, "--min", "mer_db=20", status=3)
        self.assertEqual((result["verdict"], result["doubts"][0]["doubt"]), ("inconclusive", "unit"))

    def test_real_signals(self):
        samples = link(symbols_of("16qam", 4000), 8, 33.01, 2.03).real + 3
        self.assert_mer(self.measure(samples, "16qam", 8), 30)
        result = self.measure(samples, "16qam", 8, "--carrier", "250k")
        self.assertAlmostEqual(result["frequency_error_hz"], 3750, delta=1)
        baseband = link(symbols_of("bpsk", 4000), 40, 26.99, seed=0).real
        self.assert_mer(self.measure(baseband, "bpsk", 40), 30)

    def test_without_a_sample_rate(self):
        samples = 1e-20 * link(symbols_of("qpsk", 3000), 5, 30, 0.02)
        result = self.json("measure", "evm", *self.raw(samples), "--symbol-rate", 0.2)
        self.assert_mer(result, 30)
        self.assertAlmostEqual(result["frequency_error_hz"], 0.004, delta=1e-6)

    def test_the_symbols_are_those_that_were_sent(self):
        sent = symbols_of("16qam", 30000)
        time, i, q, ideal_i, ideal_q, point = self.array(*self.words(link(sent, 3, 30, 0.02), "16qam", 3)).T
        places = time * RATE / 3 + 0.3
        first = round(places[0])
        np.testing.assert_allclose(places, first + np.arange(len(places)), atol=0.01)
        ideal = ideal_i + 1j * ideal_q
        np.testing.assert_allclose(ideal, points_of("16qam")[point.astype(int)])
        np.testing.assert_allclose(ideal, sent[first : first + len(ideal)] * ideal[0] / sent[first])
        self.assertAlmostEqual(np.std(i + 1j * q - ideal), 10**-1.5, delta=1e-3)

    def test_iq_imbalance_and_offsets(self):
        sent = symbols_of("256qam", 12000)
        skewed = sent.real * 10 ** (0.5 / 20) + 1j * sent.imag * np.exp(1j * np.radians(2))
        for carrier, dc in [(0, 0), (0.02, 0.5)]:
            result = self.measure(link(skewed + 0.05, 4, 50, carrier) + dc, "256qam", 4)
            self.assertAlmostEqual(result["iq_gain_db"], 0.5, delta=0.01)
            self.assertAlmostEqual(result["iq_quadrature_deg"], 2, delta=0.05)
            self.assertAlmostEqual(result["iq_offset_db"], 20 * np.log10(0.05) - 0.25, delta=0.1)
            axes = 10 ** (0.5 / 20) * np.exp(1j * np.radians(2))
            image_db = 20 * np.log10(abs((axes - 1) / (axes + 1)))
            self.assertAlmostEqual(result["iq_image_db"], image_db, delta=0.1)
            self.assert_mer(result, -image_db)
        self.assertIsNone(self.measure(link(symbols_of("8psk", 1000), 4, 30), "8psk", 4)["iq_gain_db"])

    def test_phase_noise_is_error_and_drift_is_not(self):
        sent = symbols_of("64qam", 20000)
        result = self.measure(link(sent * np.exp(0.02j * noise(len(sent), seed=5)), 4, 60), "64qam", 4)
        self.assertAlmostEqual(result["evm_tangential_percent"], 2, delta=0.05)
        self.assertLess(result["evm_radial_percent"], 0.3)
        times = np.arange(79000) / 4
        samples = (
            shaped(sent, times + 2e-9 * times**2) * np.exp(2j * np.sin(times / 3000)) * (1 + 1e-5 * times)
        )
        self.assertGreater(self.measure(samples, "64qam", 4)["mer_db"], 55)

    def test_the_equalizer_opens_a_closed_eye(self):
        clean = link(symbols_of("256qam", 10000), 4, 200, 0.02)
        samples = scipy.signal.lfilter([1, 0, 0, 0.2j, 0, 0, 0, 0, 0, -0.1], 1, clean)
        samples += noise(len(samples), True) * 0.01 * np.sqrt(2)
        self.assert_no_lock(samples, "256qam", 4, cause="--equalize")
        self.assert_mer(self.measure(samples, "256qam", 4, "--equalize"), 40, 0.4)

    def test_neighbours_stay_out(self):
        samples = link(symbols_of("16qam", 3000), 8, 40, 0.02) + 30 * link(
            symbols_of("qpsk", 3000, 5), 8, 200, 1.5
        )
        self.assert_mer(self.measure(samples, "16qam", 8), 40)
        self.assert_mer(self.measure(samples, "16qam", None, "--from=-70k", "--to=80k"), 40)
        result = self.measure(samples, "qpsk", 8, "--from=100k", "--to=300k")
        self.assertAlmostEqual(result["carrier_hz"], 187500, delta=1)


class SelectionTest(ReceiverTest):
    def test_silence_about_bursts_is_left_out(self):
        layout = [(700, 400), (9000, 1000), (30, 300), (100, 9000), (3000, 200), (20, 0)]
        for modulation, mer_db in [("bpsk", 8), ("256qam", 40)]:
            sent = np.concatenate(
                [np.r_[np.zeros(gap), symbols_of(modulation, count, count)] for gap, count in layout]
            )
            result = self.measure(link(sent, 4.1, mer_db, 0.02), modulation, 4.1)
            self.assert_mer(result, mer_db)
            self.assertEqual(result["burst_count"], 5)
            starts = np.cumsum(layout)[:-2:2]
            for row, start, (_, count) in zip(result["bursts"], starts, layout, strict=False):
                self.assertAlmostEqual(row["start_s"] * RATE / 4.1, start + 10, delta=10)
                self.assertAlmostEqual(row["symbols"], count - 20, delta=15)

    def test_short_bursts_of_dense_constellations(self):
        for seed in range(8):
            samples = link(symbols_of("256qam", 200, seed), 4.02, 40, 0.03, seed=seed)
            self.assert_mer(self.measure(samples, "256qam", 4), 40, 0.8)

    def test_a_preamble_does_not_hide_the_clock(self):
        corner = points_of("256qam")[0]
        for seed in range(4):
            sent = np.r_[np.tile([corner, -corner], 32), symbols_of("256qam", 2000, seed)]
            self.assert_mer(self.measure(link(sent, 4, 35, 0.016, seed=seed), "256qam", 4), 35, 0.4)

    def test_a_weak_burst_without_a_lock_is_missed_if_its_like_has_one(self):
        sent = [symbols_of("qpsk", 2000), 0.05 * symbols_of("qpsk", 500), 0.05 * symbols_of("16qam", 500)]
        samples = link(np.concatenate([np.r_[burst, np.zeros(200)] for burst in sent]), 4, 60)
        result = self.measure(samples, "qpsk", 4)
        self.assertEqual(result["burst_count"], 2)
        self.assertEqual([entry["doubt"] for entry in result["doubts"]], ["missing"])

    def test_what_is_left_out_keeps_a_limit_from_passing(self):
        samples = link(symbols_of("16qam", 6000), 4, 30, 0.02)
        samples[5000] = np.nan
        self.assertEqual(self.measure(samples, "16qam", 4, "--min", "mer_db=29.7")["verdict"], "pass")
        gap, spike, jammed = samples.copy(), samples.copy(), samples.copy()
        gap[9000:10000] = np.nan
        spike[9000] += 300
        bad_end = samples.copy()
        bad_end[-240:] += 0.4 * noise(240, True)
        jammed[9000:11000] += noise(2000, True)
        clipped = np.clip(samples.real, -1, 1) + 1j * np.clip(samples.imag, -1, 1)
        for spoilt, doubt in [
            (gap, "missing"),
            (spike, "missing"),
            (jammed, "missing"),
            (bad_end, "missing"),
            (clipped, "clipped"),
            (samples[:360], "averages"),
        ]:
            result = self.measure(spoilt, "16qam", 4, "--min", "mer_db=10", status=3)
            self.assertEqual([entry["doubt"] for entry in result["doubts"]], [doubt])
        folded = self.measure(
            link(symbols_of("qpsk", 2000), 4, 30, 1.45).real, "qpsk", 4, "--carrier", "362k"
        )
        self.assertEqual([entry["doubt"] for entry in folded["doubts"]], ["band"])


class NoLockTest(ReceiverTest):
    def test_another_modulation(self):
        for sent in LEAST_MER:
            samples = link(symbols_of(sent, 1500), 4, 35, 0.01)
            for taken in LEAST_MER.keys() - {sent}:
                with self.subTest(sent=sent, taken=taken):
                    self.assert_no_lock(samples, taken, 4)
        turning = link(symbols_of("qpsk", 1500) * np.exp(0.25j * np.pi * np.arange(1500)), 4, 35)
        self.assert_no_lock(turning, "qpsk", 4, cause="8psk")
        self.assert_mer(self.measure(turning, "8psk", 4), 35)

    def test_noisy_qpsk_is_no_8psk(self):
        for seed in range(8):
            self.assert_no_lock(link(symbols_of("qpsk", 3000, seed), 4, 9, 0.012, seed=seed), "8psk", 4)

    def test_another_symbol_rate(self):
        for modulation in ["bpsk", "qpsk", "64qam"]:
            samples = link(symbols_of(modulation, 1000), 12, 35, 0.01)
            for period in [4, 6, 11, 13, 24]:
                with self.subTest(modulation, period=period):
                    self.assert_no_lock(samples, modulation, period)
        self.assert_no_lock(np.repeat(symbols_of("qpsk", 1000), 12) + 0.01 * noise(12000, True), "qpsk", 6)

    def test_no_modulation(self):
        time = np.arange(6000)
        signals = {
            "noise": noise(6000, True),
            "real noise": noise(6000),
            "a tone": np.exp(0.1j * time) + 0.01 * noise(6000, True),
            "FM": np.exp(3j * np.sin(0.05 * time)),
            "silence": np.zeros(6000),
            "one sample": np.ones(1),
        }
        for name, samples in signals.items():
            for modulation, period in [("bpsk", 4), ("auto", None), ("256qam", 4)]:
                with self.subTest(name, modulation=modulation, period=period):
                    self.assert_no_lock(samples, modulation, period)

    def test_too_much_noise_for_a_dense_constellation(self):
        self.assert_no_lock(link(symbols_of("256qam", 5000), 4, 22), "256qam", 4)

    def test_bad_options(self):
        words = self.words(noise(1000, True), "qpsk", None)
        for option in ["--rolloff=0", "--symbol-rate=2M", "--carrier=600k", "--tracking=2"]:
            self.assertIn(option.split("=")[0], self.cli(*words, option, status=2).stderr)


@unittest.skipUnless(RECORDINGS.is_dir(), "../shared/recordings is not there")
class SatelliteTest(CommandTest):
    def test_picsat(self):
        words = [
            "measure",
            "evm",
            RECORDINGS / "wav/picsat_9k6_bpsk.wav",
            "--start",
            0.5,
            "--end",
            2.2,
        ]
        for options in [[], ["--symbol-rate", 9600], ["--symbol-rate", 9600, "--carrier", "12k"]]:
            result = self.json(*words, *options)
            self.assertEqual(result["modulation"], "bpsk")
            self.assertAlmostEqual(result["symbol_rate"], 9569.9, delta=0.1)
            self.assertAlmostEqual(result["carrier_hz"], 12193, delta=1)
            self.assertAlmostEqual(result["mer_db"], 11.5, delta=0.2)
        self.assertAlmostEqual(result["frequency_error_hz"], 193, delta=1)
