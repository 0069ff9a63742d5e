"""`measure bits` against the bits that were sent."""

import csv
import unittest
import zipfile

import numpy as np
from recordings_test import RECORDINGS
from scipy import ndimage
from support import CommandTest, noise

RATE = 1e6


def payload(count, seed=1):
    """It starts and ends with 1, since OOK shows no zeros beyond those."""
    return "10101010" + "".join(map(str, np.random.default_rng(seed).integers(0, 2, count - 9))) + "1"


def levels(bits, period, drift=0.0):
    """A sample for each time. The symbols grow longer by `drift` over the burst."""
    ends = np.cumsum(period * (1 + drift * np.linspace(-0.5, 0.5, len(bits))))
    return np.array(list(bits), float)[np.searchsorted(ends, np.arange(int(ends[-1])), "right")]


def ook(bits, period, carrier=0.11, drift=0.0):
    on = levels(bits, period, drift)
    return on * np.exp(2j * np.pi * carrier * np.arange(len(on)))


def fsk(bits, period, carrier=0.11, drift=0.0, index=1.0, bt=None):
    shifts = (levels(bits, period, drift) - 0.5) * index / period
    if bt:
        shifts = ndimage.gaussian_filter1d(shifts, 0.1325 * period / bt)
    return np.exp(2j * np.pi * np.cumsum(carrier + shifts))


def received(*bursts, pause=3000, snr_db=20, seed=1):
    quiet = np.zeros(pause, bursts[0].dtype)
    clean = np.concatenate([quiet, *(part for burst in bursts for part in (burst, quiet))])
    return clean + noise(len(clean), np.iscomplexobj(clean), seed) * 10 ** (-snr_db / 20) / np.sqrt(2)


class KeyedTest(CommandTest):
    def measure(self, samples, *options, status=0):
        return self.json("measure", "bits", *self.raw(samples), "--rate", RATE, *options, status=status)

    def assert_bits(self, samples, sent, *options):
        result = self.measure(samples, *options)
        self.assertEqual([burst["bits"] for burst in result["bursts"]], sent)
        return result


class BitsTest(KeyedTest):
    def test_bits_and_rate_at_20_db_for_any_length_of_a_symbol(self):
        for seed, period in enumerate([4.3, 9.7, 33.3, 101.9, 1500.5]):
            for name, keyed in [("ook", ook), ("fsk", fsk)]:
                with self.subTest(name, period=period):
                    bits = payload(120, seed)
                    pause = int(40 * period)
                    result = self.assert_bits(received(keyed(bits, period), pause=pause, seed=seed), [bits])
                    (burst,) = result["bursts"]
                    self.assertEqual((result["modulation"], result["doubts"]), (name, []))
                    self.assertAlmostEqual(result["symbol_rate"] * period / RATE, 1, delta=0.005)
                    self.assertAlmostEqual(burst["start_s"] * RATE, pause, delta=0.3 * period)
                    self.assertAlmostEqual(burst["end_s"] * RATE, pause + 120 * period, delta=0.3 * period)
                    self.assertAlmostEqual(burst["frequency"], 0.11 * RATE, delta=0.1 * RATE / period)
                    self.assertAlmostEqual(burst["level_db"], 0, delta=1.5)

    def test_20_db_in_the_width_of_the_symbol_rate_is_enough(self):
        bits = payload(200)
        for keyed in [ook, fsk]:
            with self.subTest(keyed.__name__):
                self.assert_bits(received(keyed(bits, 100), snr_db=0), [bits])

    def test_fsk_of_any_index_and_with_gaussian_edges(self):
        bits = "0" + payload(150) + "00"
        for index, bt in [(0.5, None), (0.5, 0.5), (1, 0.5), (8, None)]:
            with self.subTest(index=index, bt=bt):
                (burst,) = self.assert_bits(received(fsk(bits, 40, -0.2, 0, index, bt)), [bits])["bursts"]
                self.assertAlmostEqual(burst["deviation_hz"] / (index * RATE / 80), 1, delta=0.25)

    def test_a_clock_that_drifts(self):
        bits = payload(600)
        for keyed in [ook, fsk]:
            self.assert_bits(received(keyed(bits, 25, drift=0.08)), [bits])

    def test_pulses_that_are_too_long_or_too_short(self):
        bits = payload(100)
        for change in [ndimage.maximum_filter1d, ndimage.minimum_filter1d]:
            self.assert_bits(received(change(np.pad(levels(bits, 60), 60), 15) + 0j), [bits])

    def test_each_burst_has_its_own_level_carrier_and_rate(self):
        sent = [payload(80, seed) for seed in range(3)]
        for keyed in [ook, fsk]:
            bursts = [keyed(sent[0], 50), 0.15 * keyed(sent[1], 50, -0.05), 0.5 * keyed(sent[2], 71, 0.2)]
            result = self.assert_bits(received(*bursts, snr_db=36), sent)
            self.assertAlmostEqual(result["bursts"][2]["symbol_rate"] * 71 / RATE, 1, delta=0.005)

    def test_a_burst_that_the_strong_one_leaves_in_the_noise_gets_a_second_look(self):
        sent = [payload(200, 1), payload(200, 2)]
        samples = received(fsk(sent[0], 8, -0.25, index=2), 0.12 * fsk(sent[1], 90, 0.3), pause=9000)
        self.assertEqual(self.assert_bits(samples, sent)["doubts"], [])

    def test_a_real_carrier(self):
        bits = payload(100)
        for keyed, carrier in [(ook, 0.02), (ook, 0.25), (fsk, 0.05), (fsk, 0.4)]:
            with self.subTest(keyed.__name__, carrier=carrier):
                self.assert_bits(2.5 + received(keyed(bits, 200, carrier).real, snr_db=23), [bits])
        # Bell 202 has less than two cycles in a symbol.
        self.assert_bits(received(fsk(bits, 40, 1700 / 48000, index=1000 / 1200).real, snr_db=30), [bits])

    def test_a_logic_trace_that_rests_low_or_high(self):
        bits = payload(100)
        trace = received(levels(bits, 20))
        self.assert_bits(3.3 * trace, [bits])
        self.assert_bits(np.round(trace), [bits])
        self.assert_bits(1e-9 * (1e4 + trace), [bits])
        self.assert_bits(5 - 5 * trace, [bits.translate(str.maketrans("01", "10"))])

    def test_an_offset_a_carrier_at_0_hz_and_a_steady_neighbour(self):
        bits = payload(100)
        self.assert_bits(received(ook(bits, 50, 0), pause=200), [bits])
        for keyed in [ook, fsk]:
            samples = received(keyed(bits, 50, 0.03))
            self.assert_bits(samples + (0.6 - 0.5j), [bits])
            self.assert_bits(samples + 2 * np.exp(-2j * np.pi * 0.31 * np.arange(len(samples))), [bits])

    def test_a_band_keeps_a_stronger_neighbour_out(self):
        bits = payload(100)
        for keyed in [ook, fsk]:
            samples = received(keyed(bits, 100))
            samples += 5 * fsk(payload(400, 2), 80, 0.2, bt=0.5)[: len(samples)]
            for low, high in [(100e3, 120e3), (-100e3, 160e3)]:
                with self.subTest(keyed.__name__, low=low):
                    band = ["--center", "433M", "--from", 433e6 + low, "--to", 433e6 + high]
                    (burst,) = self.assert_bits(samples, [bits], *band)["bursts"]
                    self.assertAlmostEqual(burst["start_s"], 3e-3, delta=4e-5)
                    self.assertAlmostEqual(burst["frequency"], 433.11e6, delta=1500)

    def test_a_signal_without_pauses_over_many_pieces_of_the_work(self):
        bits = payload(30000)
        for keyed in [ook, fsk]:
            self.assert_bits(received(keyed(bits, 10.1), pause=0), [bits])

    def test_a_short_or_slow_burst_in_a_long_recording(self):
        bits = payload(40)
        self.assert_bits(received(ook(bits, 20), pause=1 << 19), [bits])
        self.assert_bits(received(levels(bits, 30000), pause=100000), [bits])

    def test_a_click_far_above_the_signal(self):
        bits = payload(100)
        for keyed in [ook, fsk]:
            for height in [10, 30]:
                samples = received(keyed(bits, 50), keyed(bits, 50))
                samples[1000] = height
                self.assert_bits(samples, [bits] * 2)

    def test_missing_samples(self):
        bits = payload(100)
        samples = received(fsk(bits, 50), fsk(bits, 50))
        samples[4020] = np.nan
        self.assertEqual(self.assert_bits(samples, [bits] * 2)["doubts"], [])
        samples[5000:6000] = np.nan
        result = self.assert_bits(samples, [bits[:40], bits[60:], bits])
        self.assertEqual([doubt["doubt"] for doubt in result["doubts"]], ["missing"])

    def test_what_is_not_keyed_has_no_bits(self):
        tone = np.exp(2j * np.pi * 0.1 * np.arange(20000))
        for samples in [noise(50000, True), noise(50000), np.zeros(5000), tone, received(tone), np.ones(5)]:
            self.cli("measure", "bits", *self.raw(samples), status=1)

    def test_changes_at_random_times_pass_no_limit(self):
        lengths = np.random.default_rng(1).uniform(40, 400, 301).astype(int)
        samples = received(np.repeat(np.arange(1, 302) % 2, lengths) + 0j)
        self.assertEqual(self.measure(samples, "--min", "count=1", status=3)["verdict"], "inconclusive")

    def test_a_run_too_long_to_count_passes_no_limit(self):
        samples = received(fsk("1010101011010011" + "0" * 900 + "101", 20))
        result = self.measure(samples, "--min", "bursts.bit_count=1", status=3)
        self.assertEqual(result["verdict"], "inconclusive")

    def test_ook_that_is_taken_for_fsk_passes_no_limit(self):
        samples = received(ook(payload(100), 50), ook(payload(100), 50))
        self.measure(samples, "--modulation=fsk", "--min", "count=1", status=3)

    def test_a_burst_that_fades_keeps_all_its_bits(self):
        bits = payload(100)
        for ends in [(1, 0.3), (0.3, 1)]:
            self.assert_bits(received(fsk(bits, 50) * np.linspace(*ends, 5000), snr_db=30), [bits])

    def test_a_receiver_that_clips(self):
        bits = payload(100)
        for keyed in [ook, fsk]:
            samples = np.clip(received(keyed(bits, 50), snr_db=25).view(float), -0.3, 0.3).view(complex)
            self.assertEqual(self.assert_bits(samples, [bits])["doubts"][0]["keys"], ["bursts.level_db"])
        samples = np.clip(received(fsk(bits, 37.7, -0.034, index=2), snr_db=40).view(float), -0.4, 0.4)
        self.measure(samples.view(complex), "--min", "count=1", status=3)

    def test_what_is_misread_passes_no_limit(self):
        bits = payload(100)
        carrier = ook("1" * 100, 50)
        four = np.repeat(np.random.default_rng(1).integers(0, 4, 100), 50)
        for name, burst, options in [
            ("BPSK", ndimage.gaussian_filter1d(2 * levels(bits, 50) - 1, 5) * carrier, []),
            ("four tones", carrier * np.exp(2j * np.pi * np.cumsum(four / 50)), []),
            ("four amplitudes", carrier * four / 3, []),
            ("a drift", fsk(bits, 50) * np.exp(2j * np.pi * np.cumsum(np.linspace(0, 0.02, 5000))), []),
            ("a trace of three levels", 2 * levels(bits, 50) - 1, []),
            ("a band beside the signal", ook(bits, 50), ["--from=200k", "--to=300k"]),
        ]:
            with self.subTest(name):
                result = self.measure(received(burst, snr_db=40), *options, "--min", "count=1", status=3)
                self.assertEqual(result["verdict"], "inconclusive")

    def test_a_given_edge_makes_the_grid_of_the_nearest_burst_rigid(self):
        bits = payload(60)
        samples = received(ook(bits, 100), ook(bits, 100))
        first, second = self.measure(samples, "--symbol-rate=10.2k", "--symbol-edge=13m")["bursts"]
        self.assertEqual(first["bits"], bits)
        self.assertAlmostEqual(first["symbol_rate"], 10e3, delta=20)
        middles = (np.arange(-20, 80) + 0.5) * RATE / 10.2e3 + 13000 - 12000
        self.assertEqual(second["bits"], "".join(bits[int(at // 100)] for at in middles if 0 < at < 6000))
        self.assertAlmostEqual(second["symbol_rate"], 10.2e3)


class CodesTest(KeyedTest):
    def test_manchester_in_both_conventions(self):
        for bits in ["1011001110001011", "0100110001110100"]:
            symbols = "".join("01" if bit == "1" else "10" for bit in bits)
            for keyed in [ook, fsk]:
                samples = received(keyed(symbols, 50))
                self.assert_bits(samples, [bits], "--decode=manchester")
                inverse = bits.translate(str.maketrans("01", "10"))
                self.assert_bits(samples, [inverse], "--decode=manchester-thomas")

    def test_pulse_widths_and_pauses(self):
        bits = payload(24)
        word = "".join("1110" if bit == "1" else "1000" for bit in bits)
        self.assert_bits(received(ook((word + "0" * 12) * 3, 40)), [bits] * 3, "--decode=pulse-width")
        word = "1" * 16 + "0" * 8 + "".join("1000" if bit == "1" else "10" for bit in bits) + "1"
        self.assert_bits(received(ook(word, 40)), [bits], "--decode=pulse-width")

    def test_repeats_are_lined_up(self):
        bits = payload(64)
        changed = bits[:30] + "10"[int(bits[30])] + bits[31:]
        sent = [bits, payload(100, 5), changed, bits[2:]]
        bursts = self.assert_bits(received(*(fsk(one, 30) for one in sent)), sent)["bursts"]
        self.assertEqual([burst["message"] for burst in bursts], [1, 2, 1, 1])
        self.assertEqual([burst["differences"] for burst in bursts], [0, 0, 1, 2])
        self.assertEqual(bursts[2]["changes"], "." * 30 + changed[30] + "." * 33)
        self.assertEqual(bursts[0]["hex"], f"{int(bits, 2):016x}")

    def test_bits_stay_text_in_files_and_take_no_limit(self):
        bits = "0010" + payload(28)
        samples = received(fsk(bits, 50))
        command = ["measure", "bits", *self.raw(np.column_stack([samples, np.roll(samples, 9)]))]
        for channels, count in [("0", 1), ("all", 2)]:
            self.cli(*command, "--channel", channels, "-o", "bits.csv")
            lines = (self.folder / "bits.csv").read_text().splitlines()
            rows = csv.DictReader(line for line in lines if not line.startswith("#"))
            self.assertEqual([row["bits"] for row in rows], ["'" + bits] * count)
        self.cli(*command, "-o", "bits.xlsx")
        with zipfile.ZipFile(self.folder / "bits.xlsx") as book:
            self.assertIn(f">{bits}</t>", book.read("xl/worksheets/sheet1.xml").decode())
        self.assertTrue(np.isfinite(self.array(*command)).all())
        self.assertIn(bits, self.cli(*command).stdout.decode())
        self.assertIn("that is text", self.cli(*command, "--max", "bursts.bits=1", status=2).stderr)


@unittest.skipUnless(RECORDINGS.is_dir(), "../shared/recordings is not there")
class CapturesTest(CommandTest):
    def bursts(self, name, *options):
        return self.json("measure", "bits", RECORDINGS / "iq" / name, *options)["bursts"]

    def test_the_remote_controls(self):
        for options in [[], ["--modulation=ook"], ["--from=0.008", "--to=0.02"], ["--from=-0.1", "--to=0.2"]]:
            (burst,) = self.bursts("ask.complex", *options)
            self.assertEqual(burst["bits"], "1011001001011011011011011011011011001")
        for options in [[], ["--modulation=fsk"], ["--from=-0.03", "--to=0.02"], ["--from=-0.2", "--to=0.1"]]:
            (burst,) = self.bursts("fsk.complex", *options)
            self.assertEqual(burst["hex"], "aaaaaaaac626c626f4dc1d98eef7a427999cd239d3f18")
            self.assertEqual(len(burst["bits"]), 177)
