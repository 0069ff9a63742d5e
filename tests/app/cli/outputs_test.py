"""What writing a file does to its name, its permissions and its folder."""

import os
import resource
import signal
import stat
import subprocess
import time

import numpy as np
import scipy.io.wavfile
from support import PROGRAM, CommandTest, noise


class OutputsTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.umask, os.umask(0o022))
        self.samples = noise(100)
        self.export = ["export", *self.raw(self.samples), "-o"]

    def mode(self, name):
        return stat.S_IMODE((self.folder / name).stat().st_mode)

    def parts(self):
        return list(self.folder.glob(".*.part"))

    def start_long_export(self, *prefix):
        with (self.folder / "long.cs16").open("ab") as file:
            file.truncate(2**38)
        command = [*prefix, PROGRAM, "export", "long.cs16", "-o", "long.csv"]
        process = subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        self.wait_for_bytes(process, 1)
        return process

    def wait_for_bytes(self, process, least):
        while True:
            self.assertIsNone(process.poll())
            try:
                if sum(part.stat().st_size for part in self.parts()) >= least:
                    return
            except FileNotFoundError:
                pass
            time.sleep(0.005)

    def test_a_replaced_file_keeps_its_mode(self):
        self.cli(*self.export, "out.npy")
        self.assertEqual(self.mode("out.npy"), 0o644)
        for mode in [0o600, 0o640, 0o666]:
            (self.folder / "out.npy").chmod(mode)
            self.cli(*self.export, "out.npy")
            self.assertEqual(self.mode("out.npy"), mode)

    def test_links_are_written_through(self):
        (self.folder / "store").mkdir()
        (self.folder / "store/latest.npy").symlink_to("take.npy")
        (self.folder / "out.npy").symlink_to("store/latest.npy")
        for gain in [1, 2]:
            self.cli(*self.export, "out.npy", "--gain", gain)
            self.assertTrue((self.folder / "out.npy").is_symlink())
            np.testing.assert_array_equal(np.load(self.folder / "store/take.npy"), gain * self.samples)
        (self.folder / "loop.npy").symlink_to("loop.npy")
        self.cli(*self.export, "loop.npy", status=1)

    def test_a_write_protected_file_is_refused(self):
        (self.folder / "out.sigmf-meta").write_text("signed off")
        (self.folder / "out.sigmf-meta").chmod(0o444)
        self.assertIn("write-protected", self.cli(*self.export, "out.sigmf-data", status=1).stderr)
        self.assertEqual((self.folder / "out.sigmf-meta").read_text(), "signed off")
        self.assertEqual(self.files(), ["in.bin", "out.sigmf-meta"])

    def test_a_closed_terminal_leaves_nothing(self):
        process = self.start_long_export("env", "--default-signal=HUP")
        process.send_signal(signal.SIGHUP)
        self.assertEqual((process.wait(), self.files()), (130, ["in.bin", "long.cs16"]))

    def test_nohup_is_obeyed(self):
        process = self.start_long_export("env", "--ignore-signal=HUP")
        process.send_signal(signal.SIGHUP)
        self.wait_for_bytes(process, self.parts()[0].stat().st_size + 50e6)

    def test_only_abandoned_parts_are_swept(self):
        process = self.start_long_export()
        process.send_signal(signal.SIGSTOP)
        [live] = self.parts()
        os.utime(live, (0, 0))
        old_of_other_pc, new_of_other_pc, users = [
            self.folder / name for name in [".sidelobe-1-1.part", ".sidelobe-1-2.part", ".download.part"]
        ]
        for path in [old_of_other_pc, new_of_other_pc, users]:
            path.touch()
        for path in [old_of_other_pc, users]:
            os.utime(path, (0, 0))
        self.cli(*self.export, "out.npy")
        self.assertCountEqual(self.parts(), [live, new_of_other_pc, users])
        os.utime(live)
        process.kill()
        process.wait()
        self.cli(*self.export, "out.npy")
        self.assertCountEqual(self.parts(), [new_of_other_pc, users])

    def test_4000_channels_need_few_descriptors(self):
        samples = noise(4000 * 8).reshape(8, 4000).astype(np.float32)
        scipy.io.wavfile.write(self.folder / "rig.wav", 1000, samples)
        usual = resource.getrlimit(resource.RLIMIT_NOFILE)
        self.addCleanup(resource.setrlimit, resource.RLIMIT_NOFILE, usual)
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, usual[1]))
        np.testing.assert_array_equal(self.array("export", "rig.wav", "--channel", "all"), samples)

    def test_tables_name_no_folder(self):
        scipy.io.wavfile.write(self.folder / "a.wav", 8000, noise(20000).reshape(-1, 2))
        for command in [["spectrum"], ["spectrogram"], ["cross"], ["measure", "octave"]]:
            self.cli(*command, self.folder / "a.wav", "-o", "out.csv")
            text = (self.folder / "out.csv").read_text()
            self.assertIn("file: a.wav", text)
            self.assertNotIn(self.folder.name, text)
