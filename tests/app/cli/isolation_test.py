"""A library that crashes or hangs on a file costs only that file."""

import csv
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

import numpy as np
import scipy.io
import scipy.io.wavfile
from support import ENVIRONMENT, PROGRAM, CommandTest, noise

LIGO = Path(__file__).resolve().parents[4] / "shared/recordings/hdf5/H-H1_LOSC_4_V2-1126259446-32.hdf5"
# The packet with which the reader says that a library takes over.
TIMED = r"printf '\7\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0'"


class IsolationTest(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "in").mkdir()
        for name in "abc":
            np.savez_compressed(self.folder / f"in/{name}.npz", x=noise(5000))

    def use_reader(self, script):
        """Puts a script in the reader's place, which counts its starts and may run the real one."""
        shutil.copy(PROGRAM, self.folder)
        self.program = [self.folder / PROGRAM.name]
        reader = self.folder / "sidelobe-reader"
        reader.write_text(f"#!/bin/sh\nreal='{PROGRAM.with_name(reader.name)}'\necho $$ >>starts\n{script}\n")
        reader.chmod(0o755)

    def starts(self):
        return (self.folder / "starts").read_text().split()

    def batch(self, status):
        self.cli("batch", "in", "-o", "out", "--threads", 1, status=status)
        with (self.folder / "out/summary.csv").open() as file:
            return [row["message"] if row["status"] != "ok" else "ok" for row in csv.DictReader(file)]

    def test_one_reader_serves_many_files(self):
        self.use_reader('exec "$real"')
        self.assertEqual((self.batch(0), len(self.starts())), (["ok"] * 3, 1))

    def test_a_crash_and_a_hang_cost_a_file_each(self):
        self.use_reader(
            f'case $(wc -l <starts) in 1) kill -KILL $$ ;; 2) {TIMED}; exec sleep 600 ;; esac; exec "$real"'
        )
        self.assertRegex("\n".join(self.batch(1)), r"in/a.npz: .*crashed.*\nin/b.npz: .*for 10 s.*\nok")
        self.assertFalse(any(Path("/proc", process).exists() for process in self.starts()))

    def test_a_hang_can_be_interrupted(self):
        self.use_reader("exec sleep 600")
        command = [*self.program, "info", "in/a.npz"]
        with subprocess.Popen(
            command, cwd=self.folder, env=ENVIRONMENT, stderr=subprocess.DEVNULL
        ) as process:
            while not (self.folder / "starts").exists() and process.poll() is None:
                time.sleep(0.005)
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, 130)

    def test_every_library_needs_the_reader_and_our_own_parsers_do_not(self):
        self.use_reader("")
        (self.folder / "sidelobe-reader").unlink()
        scipy.io.savemat(self.folder / "packed.mat", {"x": noise(99)}, do_compression=True)
        heads = {"a.h5": b"\x89HDF\r\n\x1a\n", "a.flac": b"fLaC", "a.ogg": b"OggS", "a.sigmf": b"tar"}
        for name, head in heads.items():
            (self.folder / name).write_bytes(head + bytes(200))
        for name in ["in/a.npz", "packed.mat", *heads]:
            self.assertRegex(self.cli("info", name, status=1).stderr, f"{name}: .*sidelobe-reader.*Install")
        scipy.io.savemat(self.folder / "plain.mat", {"x": noise(99)})
        scipy.io.wavfile.write(self.folder / "a.wav", 8000, noise(99))
        for name in ["plain.mat", "a.wav"]:
            self.cli("info", name)

    def test_a_refusal_names_the_file_as_it_was_given(self):
        (self.folder / "a.flac").write_bytes(b"fLaC" + bytes(200))
        self.assertIn("error: a.flac: is cut short", self.cli("info", "a.flac", status=1).stderr)

    def test_a_file_on_standard_input(self):
        np.savez(self.folder / "stored.npz", x=noise(5000))
        for name in ["stored.npz", "in/a.npz"]:
            with (self.folder / name).open("rb") as file:
                command = [PROGRAM, "export", "/dev/stdin", "-o", "out.npy"]
                subprocess.run(command, cwd=self.folder, stdin=file, capture_output=True, check=True)
            np.testing.assert_array_equal(np.load(self.folder / "out.npy"), noise(5000))

    @unittest.skipUnless(LIGO.exists(), "../shared/recordings is not there")
    def test_damaged_hdf5(self):
        for place, value in [(2977, 2), (8365, 7), (8367, 9)]:
            damaged = bytearray(LIGO.read_bytes())
            damaged[place] = value
            (self.folder / f"in/{place}.h5").write_bytes(damaged)
        # Whether the library survives the second depends on what lies in its memory.
        self.assertRegex(
            "\n".join(self.batch(1)), r"in/2977.h5: .*\n(in/8365.h5: .*|ok)\nin/8367.h5: .*\nok\nok\nok$"
        )
