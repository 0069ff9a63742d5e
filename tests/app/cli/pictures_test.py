import os
import shutil
import subprocess
import unittest

import numpy as np
from support import ENVIRONMENT, PROGRAM, CommandTest, noise


@unittest.skipUnless(PROGRAM.with_name("sidelobe").exists(), "the window, which draws pictures, is not built")
class PicturesTest(CommandTest):
    def test_every_command_draws(self):
        recording = [*self.raw(noise(9999, True)), "--rate", "40G", "--center", "2.4G"]
        self.cli("bench", "--size", "64,256", "--seconds", "1m", "-o", "other.json")
        commands = [
            (["spectrum", *recording], 0),
            (["spectrogram", *recording], 0),
            (["measure", "peaks", *recording], 0),
            (["compare", *recording], 4),
            (["bench", "--size", "64,100", "--seconds", "1m", "--overlay", "other.json"], 0),
        ]
        for arguments, status in commands:
            for name, magic in [("b.png", b"\x89PNG"), ("b.pdf", b"%PDF")]:
                self.cli(*arguments, "-o", name, status=status)
                self.assertEqual((self.folder / name).read_bytes()[:4], magic)
                (self.folder / name).unlink()
        self.assertEqual(self.files(), ["in.bin", "other.json"])

    def test_the_window_opens_a_name_that_is_not_utf8(self):
        name = os.fsdecode(b"Pr\xfcfung")
        np.savez_compressed(self.folder / f"{name}.npz", x=noise(9999))
        command = [PROGRAM.with_name("sidelobe"), f"{name}.npz", "--screenshot", f"{name}.png"]
        subprocess.run(
            command, cwd=self.folder, env={**ENVIRONMENT, "QT_QPA_PLATFORM": "offscreen"}, check=True
        )
        self.assertEqual(self.files(), [f"{name}.npz", f"{name}.png"])

    @unittest.skipUnless(shutil.which("pdftotext"), "pdftotext is not installed")
    def test_text_from_a_pdf_keeps_its_signs(self):
        self.cli("generate", "tone", "--frequency", "1k,2k", "--amplitude", "0.5,0.5m", "-o", "a.wav")
        for command, wanted in [
            (["measure", "distortion"], [r"THD -60\.00 dB", r"THD\+N -60\.00 dB", r"[-\u2212]40\n"]),
            (["report"], [r"\d{4}-\d\d-\d\dT\d\d:\d\d"]),
        ]:
            self.cli(*command, "a.wav", "-o", "a.pdf")
            text = subprocess.check_output(["pdftotext", self.folder / "a.pdf", "-"]).decode()
            for pattern in wanted:
                self.assertRegex(text, pattern)

    def test_silence_and_a_single_sample_can_be_drawn(self):
        for samples in [np.zeros(100), np.ones(1)]:
            for command in ["spectrum", "spectrogram"]:
                self.assertEqual(self.json(command, *self.raw(samples), "-o", "b.png")["output"], "b.png")
