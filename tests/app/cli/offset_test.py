"""A large offset changes no reading that leaves out DC."""

import numpy as np
from distortion_test import RATE, ToneTest, tone
from support import noise

COUNT = 96000


class OffsetTest(ToneTest):
    def opened(self, samples, name="in.bin"):
        return [*self.raw(samples, name), "--rate", RATE]

    def test_no_floor_is_lifted(self):
        hiss = noise(COUNT)
        density = 1 / (RATE / 2)
        for offset in [1e5, 2e9]:
            source = self.opened(offset + hiss)
            self.assertAlmostEqual(self.array("spectrum", *source)[9:, 1].mean() / density, 1, delta=0.03)
            cells = self.array("spectrogram", *source, "--pool", "mean")
            self.assertAlmostEqual(cells[:, 9:].mean() / density, 1, delta=0.03)
            trend = self.json("measure", "trend", *source, "--from", "5k", "--to", "9k")
            self.assertAlmostEqual(trend["rms"] / (4000 * density) ** 0.5, 1, delta=0.03)
            found = self.json("measure", "noise", *source, "--at", "1k")
            self.assertAlmostEqual(found["density"] / density, 1, delta=0.2)
            found = self.json("measure", "vibration", *source, "--unit", "m/s²")
            self.assertAlmostEqual(found["acceleration_rms"] / (990 * density) ** 0.5, 1, delta=0.05)

    def test_bursts_are_found(self):
        phase = np.arange(COUNT) / RATE % 0.5
        samples = noise(COUNT) + tone(5000, COUNT, 30) * ((phase > 0.2) & (phase < 0.25))
        for offset in [1e5, 1e8]:
            found = self.json("measure", "events", *self.opened(offset + samples))
            self.assertEqual(found["count"], 4)
            for event in found["events"]:
                self.assertAlmostEqual(event["peak_db"], 20 * np.log10(30 / 2**0.5), delta=0.5)

    def test_a_weak_burst_shows_beside_a_hum_on_any_offset_and_after_a_step(self):
        seconds = np.arange(COUNT) / RATE
        samples = (
            tone(997, COUNT, 1) + 1e-5 * noise(COUNT) + tone(7000, COUNT, 1e-4) * (abs(seconds - 1) < 0.05)
        )
        for offset in [0, 20, 100, 600, 1e6]:
            for zeros in [0, 100]:
                source = self.opened(np.where(np.arange(COUNT) < zeros, 0, offset + samples))
                found = self.json("measure", "events", *source)["events"]
                self.assertEqual(
                    sum(abs(event["start_s"] - 0.95) < 0.05 for event in found), 1, (offset, zeros)
                )

    def test_a_weak_tone_stands_out_beside_a_hum_on_any_offset(self):
        units = np.column_stack([tone(997, COUNT, 1) + 1e-4 * noise(COUNT, seed=seed) for seed in range(6)])
        units[:, 5] += tone(7000, COUNT, 3e-4)
        expected = 10 * np.log10(3**2 / 2 / (1.5 / 2048))
        for offset in [0, 10, 100, 600]:
            found = self.json("measure", "outliers", *self.opened(offset + units))
            self.assertAlmostEqual(found["deviation_db"], expected, delta=2)

    def test_pulses_bits_and_a_carrier_read_the_same(self):
        bits = "1011001110001011010011100101"
        keyed = np.zeros(COUNT)
        keyed[24000 : 24000 + 96 * len(bits)] = np.repeat([int(bit) for bit in bits], 96)
        phase = np.arange(COUNT) / RATE % 0.5
        hiss = 0.01 * noise(COUNT)
        for offset in [0, 1e5, 1e9]:
            pulsed = offset + hiss + tone(5000, COUNT, 1) * ((phase > 0.2) & (phase < 0.25))
            for band in [[], ["--from", "3k", "--to", "7k"]]:
                found = self.json("measure", "pulses", *self.opened(pulsed), *band)
                self.assertEqual(found["count"], 4)
                self.assertAlmostEqual(found["peak_db"], 10 * np.log10(0.5), delta=0.05)
            found = self.json("measure", "bits", *self.opened(offset + hiss + tone(8000, COUNT, 1) * keyed))
            self.assertEqual([burst["bits"] for burst in found["bursts"]], [bits])
            found = self.json("measure", "phase-noise", *self.opened(offset + hiss + tone(7300.3, COUNT, 1)))
            self.assertAlmostEqual(found["amplitude"], 1, delta=1e-3)
            # Half of the noise within an offset of the carrier, on both sides, moves its phase.
            power = 0.01**2 * (found["high_hz"] - found["low_hz"]) / (RATE / 2) / 0.5
            self.assertAlmostEqual(found["rms_phase_rad"] / power**0.5, 1, delta=0.05)

    def test_rounding_makes_no_unit_stand_out(self):
        phases = np.random.default_rng(1).uniform(0, 6, 8)
        units = np.sin(2 * np.pi * 997 * np.arange(COUNT)[:, None] / RATE + phases)
        for offset in [10, 300, 700, 1e4]:
            self.assertEqual(self.json("measure", "outliers", *self.opened(offset + units))["count"], 0)

    def test_a_foreign_tone_stands_out_as_far(self):
        units = np.column_stack([noise(COUNT, seed=seed) for seed in range(6)])
        units[:, 5] += tone(3000, COUNT, 0.5)
        readings = []
        for offset in [0, 1e3, 1e8]:
            among = self.json("measure", "outliers", *self.opened(offset + units))
            files = [self.raw(offset + unit, f"{index}.f64")[0] for index, unit in enumerate(units.T)]
            learnt = self.json("baseline", *files[:5], "--rate", RATE, "-o", f"{offset}.json")
            self.assertEqual(learnt["warnings"], [])
            held = self.json("measure", "deviation", files[5], "--rate", RATE, f"--baseline={offset}.json")
            readings.append([among["deviation_db"], held["deviation_db"]])
        # The tone's power over that of the noise in a Hann window's bandwidth.
        expected = 10 * np.log10(0.5**2 / 2 / (1.5 / 2048))
        np.testing.assert_allclose(readings, expected, atol=1)
