"""`record` from a PulseAudio server of the test's own, and from the radio of test_radio.cpp."""

import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

import numpy as np
from recorders import RecorderTest
from support import PROGRAM

MODULES = PROGRAM.parent.parent / "test-radio"
HAS_PULSE = shutil.which("pulseaudio") and any(Path("/usr/lib").glob("*/alsa-lib/*_pcm_pulse.so"))
RADIO = "soapy:driver=sidelobetest"


class DeviceTest(RecorderTest):
    """Nothing that a test starts can reach this PC's own sound servers or cards."""

    def setUp(self):
        super().setUp()
        home = self.folder / "home"
        home.mkdir(0o700)
        (home / "alsa.conf").write_text("")
        self.environment |= {
            "HOME": str(home),
            "XDG_CONFIG_HOME": str(home),
            "XDG_RUNTIME_DIR": str(home),
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
            "PULSE_SERVER": f"unix:{home}/pulse.socket",
            "ALSA_CONFIG_PATH": str(home / "alsa.conf"),
            "JACK_DEFAULT_SERVER": self.folder.name,
            "JACK_NO_START_SERVER": "1",
            "SOAPY_SDR_ROOT": str(home),
            "SOAPY_SDR_PLUGIN_PATH": str(MODULES),
        }
        self.environment.pop("DISPLAY", None)


class Absent(DeviceTest):
    def test_what_is_missing_is_named(self):
        self.environment["SIDELOBE_SOAPY_LIBRARY"] = str(self.folder / "none.so")
        self.assertIn("SoapySDR 0.8", self.record("soapy", "-o", "a.wav", status=1)["stderr"])
        self.assertIn("no sound input", self.record("audio", "-o", "a.wav", status=1)["stderr"])
        self.assertEqual(self.record("--list")["devices"], [])
        self.assertEqual(self.files(), ["home"])


@unittest.skipUnless(any(MODULES.glob("*.so")), "needs SoapySDR's headers when it is built")
class Radio(DeviceTest):
    def tone(self, count, amplitude=0.05):
        return amplitude * np.exp(2j * np.pi / 16 * np.arange(count))

    def test_it_is_listed_and_opened_without_a_search_of_the_network(self):
        listed = {device["name"]: device["source"] for device in self.record("--list")["devices"]}
        self.assertEqual(listed["A radio for tests"], RADIO + ",serial=7")
        self.record("soapy:serial=7", "--duration", 0.01, "-o", "a.wav")
        self.assertNotIn("searched", self.files())
        self.record("soapy:driver=remote", "--duration", 0.01, "-o", "b.wav")
        self.assertIn("searched", self.files())

    def test_rate_centre_gain_and_channels(self):
        options = (
            "--rate",
            "1000.2k",
            "--center",
            "868M",
            "--rf-gain",
            20,
            "--channels",
            2,
            "--format",
            "ci16",
        )
        result = self.record(RADIO, *options, "--duration", 0.1, "-o", "a.sigmf-meta")
        self.assertEqual([result[key] for key in ("frames", "dropped", "sample_rate")], [100_000, 0, 1e6])
        self.assertIn("1000000 Hz, not 1000200", result["warnings"][0])
        self.assertEqual(self.metadata("a.sigmf-meta")["captures"][0]["core:frequency"], 868e6)
        tone = self.tone(100_000, 0.5)
        self.assert_close(self.values("a.sigmf-meta"), np.stack([tone, tone.conj()], axis=1), 1e-4)

    def test_an_overflow_is_a_gap_of_the_right_length_in_every_format(self):
        expected = self.tone(50_000)
        expected[20_003:21_237] = np.nan
        for name, *options in (["a.sigmf-meta"], ["b.sigmf-meta", "--format", "ci16"], ["a.wav"], ["a.cf32"]):
            with self.subTest(name):
                result = self.record(
                    RADIO + ",overflow_at=20003,lose=1234", "--duration", 0.2, "-o", name, *options
                )
                self.assertEqual((result["frames"], result["dropped"]), (50_000, 1234))
                self.assertNotIn("estimate", result["stderr"])
                np.testing.assert_allclose(self.values(name), expected, atol=3e-5)
        self.assertIn("floats", self.record(RADIO, "--format", "ci16", "-o", "c.wav", status=2)["stderr"])

    def test_without_stamps_the_gap_is_estimated(self):
        result = self.record(
            RADIO + ",overflow_at=50000,lose=100000,stamps=0", "--duration", 1.5, "-o", "a.sigmf-meta"
        )
        self.assertIn("estimate", result["stderr"])
        self.assertAlmostEqual(result["dropped"], 100_000, delta=50_000)
        missing = np.flatnonzero(np.isnan(self.values("a.sigmf-meta")))
        self.assert_same(missing, 50_000 + np.arange(result["dropped"]))

    def test_gaps_keep_their_place_in_what_is_kept_and_in_events(self):
        radio = RADIO + ",overflow_at=100000,lose=5000"
        expected = self.tone(150_000)
        expected[100_000:105_000] = np.nan
        trigger = ("--trigger-level", 0.04, "--events", "e.wav")
        for seconds, first in ((0.3, 75_000), (0.19, 105_000), (0.1, 125_000)):
            name = f"{first}.sigmf-meta"
            (event,) = self.record(radio, "--duration", 0.6, "--keep", seconds, "-o", name, *trigger)[
                "events"
            ]
            np.testing.assert_allclose(self.values(event["file"]), expected, atol=1e-7)
            kept = np.where(np.arange(150_000) < first, np.nan, expected)
            np.testing.assert_allclose(self.values(name), kept, atol=1e-7)
        self.assertEqual(
            self.record(radio, "--duration", 0.6, "--trigger-level", 0.06, "-o", "f.wav")["events"], []
        )

    def test_a_radio_that_fails_leaves_what_it_gave(self):
        for fault in ("unplug_at", "stall_at"):
            result = self.record(f"{RADIO},{fault}=30000", "-o", f"{fault}.wav", status=1)
            self.assertIn("unplugged", result["stderr"])
            self.assert_close(self.values(f"{fault}.wav"), self.tone(30_000), 1e-6)


@unittest.skipUnless(HAS_PULSE, "needs pulseaudio, and ALSA's plugin for it")
class SoundServer(DeviceTest):
    def setUp(self):
        super().setUp()
        home = self.folder / "home"
        socket = home / "pulse.socket"
        (home / "alsa.conf").write_text(
            f'pcm.default {{ type pulse server "unix:{socket}" device rig.monitor }}'
        )
        modules = [
            "module-null-sink sink_name=rig rate=48000 channels=2 format=float32le norewinds=1",
            "module-sine sink=rig frequency=1000",
            f"module-native-protocol-unix socket={socket} auth-anonymous=1",
        ]
        options = [
            "-n",
            "--daemonize=no",
            "--use-pid-file=no",
            "--exit-idle-time=-1",
            "--disable-shm",
            "--realtime=no",
            "--high-priority=no",
        ]
        self.server = subprocess.Popen(
            ["pulseaudio", *options, *(f"--load={module}" for module in modules)],
            env=self.environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(self.server.wait)
        self.addCleanup(self.server.kill)
        self.wait_until(socket.exists)

    def assert_is_the_tone(self, values):
        """module-sine plays at half of full scale. One lost sample would leave a large residue."""
        phase = 2 * np.pi * 1000 / 48000 * np.arange(len(values))
        waves = np.stack([np.cos(phase), np.sin(phase)], axis=1)
        weights = np.linalg.lstsq(waves, values, rcond=None)[0]
        np.testing.assert_allclose(np.hypot(*weights), 0.5, rtol=1e-4)
        self.assert_close(values, waves @ weights, 1e-4)

    def test_it_records_the_tone_that_is_played(self):
        self.assertIn("audio:default", [device["source"] for device in self.record("--list")["devices"]])
        result = self.record("audio:DEF", "--rate", "48k", "--duration", 1.5, "-o", "a.wav")
        self.assertEqual((result["frames"], result["dropped"], result["channels"]), (72_000, 0, 2))
        self.assertEqual(result["stderr"], "")
        self.assert_is_the_tone(self.values("a.wav"))

    def held_up(self, seconds, *options):
        process = self.start("audio", "--duration", seconds + 3, "-o", "a.sigmf-meta", *options)
        self.wait_for_bytes("a.sigmf-data", 1)
        time.sleep(1)
        process.send_signal(signal.SIGSTOP)
        time.sleep(seconds)
        process.send_signal(signal.SIGCONT)
        return self.result(process)

    def test_a_recorder_that_is_held_up_loses_nothing(self):
        self.assertEqual(self.held_up(1)["dropped"], 0)
        self.assert_is_the_tone(self.values("a.sigmf-meta"))

    def test_what_the_server_drops_without_a_word_is_a_gap(self):
        """It holds 4 MiB, which last 0.7 s here."""
        dropped = self.held_up(2, "--channels", 32)["dropped"]
        values = self.array("export", "a.sigmf-meta", "--channel", 0)
        self.assertGreater(dropped, 48_000)
        for stretch in np.ma.clump_unmasked(np.ma.masked_invalid(values)):
            self.assert_is_the_tone(values[stretch])

    def test_a_server_that_dies_leaves_what_it_gave(self):
        process = self.start("audio", "--rate", "48k", "-o", "a.wav")
        self.wait_for_bytes("a.wav", 100_000)
        self.server.kill()
        self.assertIn("unplugged", self.result(process, status=1)["stderr"])
        self.assert_is_the_tone(self.values("a.wav"))
