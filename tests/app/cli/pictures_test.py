import base64
import io
import os
import re
import subprocess
import unittest
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from support import ENVIRONMENT, PROGRAM, CommandTest, noise


class PagePicturesTest(CommandTest):
    def test_a_page_shows_a_tone_at_its_frequency(self):
        samples = np.sin(np.pi * 0.7 * np.arange(50000)) + 1e-3 * noise(50000)
        self.cli("report", *self.raw(samples), "--rate=2k", "-o", "a.html")
        plots = re.findall("<svg.*?</svg>", (self.folder / "a.html").read_text())
        waveform, spectrogram, spectrum = map(ElementTree.fromstring, plots)

        def trace(plot):
            path = max((path.get("d") for path in plot.iter("path")), key=len)
            return np.array(re.findall(r"[\d.]+", path), float).reshape(-1, 2).T

        self.assertTrue((np.ptp(trace(waveform), axis=1) > [800, 80]).all())
        x, y = trace(spectrum)
        self.assertAlmostEqual((x[y.argmin()] - x.min()) / np.ptp(x), 0.7, delta=0.005)
        image = max(spectrogram.iter("image"), key=lambda image: float(image.get("width")))
        with Image.open(io.BytesIO(base64.b64decode(image.get("href").split(",")[1]))) as picture:
            rows = np.asarray(picture.convert("L")).mean(axis=1)
        self.assertAlmostEqual(1 - rows.argmax() / len(rows), 0.7, delta=0.01)


@unittest.skipUnless(PROGRAM.with_name("sidelobe").exists(), "the window, which draws pictures, is not built")
class PicturesTest(CommandTest):
    def coloured(self, name):
        """Which pixels are not grey, as those of the data are and those of the axes are not."""
        path = self.folder / name
        if path.suffix == ".pdf":
            page = subprocess.check_output(["pdftoppm", "-png", "-singlefile", "-r", "100", path])
            path = io.BytesIO(page)
        with Image.open(path) as picture:
            return np.ptp(np.asarray(picture.convert("RGB")), axis=2) > 60

    def test_a_tone_is_drawn_at_its_frequency(self):
        for share in [0.2, 0.7]:
            samples = np.sin(np.pi * share * np.arange(50000)) + 1e-3 * noise(50000)
            for name in ["b.png", "b.pdf"]:
                self.cli("spectrum", *self.raw(samples), "--rate=2k", "-o", name)
                # The trace is the tallest there, and reaches from one end of the axis to the other.
                heights = self.coloured(name).sum(axis=0)
                first, last = np.flatnonzero(heights)[[0, -1]]
                self.assertAlmostEqual((heights.argmax() - first) / (last - first), share, delta=0.01)

    def test_a_printed_report_has_its_plots(self):
        self.cli("report", *self.raw(noise(50000)), "--rate=2k", "-o", "a.pdf")
        # The waveform, the spectrogram and the spectrum each cross the page, with blank rows between them.
        crossing = self.coloured("a.pdf").mean(axis=1) > 0.3
        self.assertEqual(np.sum(np.diff(np.flatnonzero(crossing), prepend=-99) > 40), 3)

    def test_a_long_trace_makes_a_small_pdf(self):
        self.cli("spectrum", *self.raw(noise(2**21)), "--size", 2**21, "-o", "a.pdf")
        self.assertLess((self.folder / "a.pdf").stat().st_size, 100_000)
        self.assertGreater(self.coloured("a.pdf").mean(), 0.2)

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
                self.assertGreater(self.coloured(name).any(axis=0).mean(), 0.25, arguments)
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
