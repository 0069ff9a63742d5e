"""The report on one recording: its first page, its sheets, and one for each file of a batch."""

import datetime
import json
import re
import subprocess
import unittest

import numpy as np
from batch_test import Page
from PIL import Image
from scipy.io import wavfile
from support import PROGRAM, CommandTest, noise

RATE = 8000
LIMIT = {"name": "waveform", "limits": [{"key": "rms", "max": 0.25}]}
prints = unittest.skipUnless(PROGRAM.with_name("sidelobe").exists(), "the window, which prints, is not built")


class ReportTest(CommandTest):
    def take(self, name, *levels):
        """A channel for each RMS value."""
        tone = np.sqrt(2) * np.sin(2 * np.pi * 500 * np.arange(2 * RATE) / RATE) + 1e-3 * noise(2 * RATE)
        wavfile.write(self.folder / name, RATE, np.outer(tone, levels).astype(np.float32))
        return name

    def workspace(self, measurements, **more):
        content = {"format": "sidelobe-workspace", "version": 3, "files": [{"path": "a.wav"}]}
        (self.folder / "w.sidelobe").write_text(json.dumps({**content, "measurements": measurements, **more}))
        return ["--workspace", "w.sidelobe"]

    def sheets(self, name):
        text = subprocess.check_output(["pdftotext", "-layout", self.folder / name, "-"], text=True)
        return [
            [" ".join(line.split()) for line in sheet.splitlines() if line.strip()]
            for sheet in text.split("\f")[:-1]
        ]

    @prints
    def test_the_first_page_can_be_signed(self):
        Image.new("RGB", (300, 100), (0, 200, 0)).save(self.folder / "logo.png")
        words = [
            "--title",
            "Pump <b>7</b>",
            "--author",
            "R. Ng",
            "--notes",
            "Warm & <i>loud",
            "--logo",
            "logo.png",
        ]
        take = self.take("a.wav", *[0.2] * 29, 0.3)
        self.cli("report", take, *self.workspace([LIMIT]), *words, "-o", "a.pdf", status=3)
        first = "\n".join(self.sheets("a.pdf")[0])
        for wanted in [
            "Pump <b>7</b>",
            "R. Ng",
            "Warm & <i>loud",
            "FAIL: 1 of 30 limits failed.",
            "Signature",
        ]:
            self.assertIn(wanted, first)
        today = datetime.date.today()
        self.assertRegex(first, f"Date ({today}|{today - datetime.timedelta(days=1)})")
        self.assertRegex(first, r"Channel 29 .* at most 0.25 .*-0.0(5|4999)\d* .*FAIL")
        subprocess.check_call(
            ["pdftoppm", "-png", "-singlefile", "-r", "50", "a.pdf", "first"], cwd=self.folder
        )
        with Image.open(self.folder / "first.png") as picture:
            rows, columns = np.nonzero((np.asarray(picture.convert("RGB")) == (0, 200, 0)).all(axis=2))
        self.assertAlmostEqual(np.ptp(columns) / np.ptp(rows), 3, delta=0.3)

    @prints
    def test_sheets_are_numbered_and_strand_no_heading(self):
        headings = {"Signal", "Channels", "Notes", "Distortion", "Harmonics", "Waveform", "To repeat this"}
        workspace = self.workspace([{"name": "distortion"}, LIMIT])
        self.take("a.wav", 0.2)
        # Each line of notes moves all that follows, so every heading passes the foot of a sheet.
        for lines in range(1, 70, 3):
            self.cli("report", "a.wav", *workspace, "--notes", "line\n" * lines, "-o", "a.pdf")
            sheets = self.sheets("a.pdf")
            for number, sheet in enumerate(sheets, 1):
                self.assertTrue(sheet[-1].endswith(f"Page {number} of {len(sheets)}"), sheet[-1])
                self.assertNotIn(sheet[-2], headings, lines)
            self.assertIn("Approved by Date Signature", sheets[0])

    def test_a_pane_that_is_left_out_keeps_its_verdict(self):
        panes = [{"pane": "spectrum"}, {"pane": "measurement", "display": {"in_report": False}}]
        pages = [{"name": "Mine <1>", "layout": {"column": panes}}]
        self.cli(
            "report", self.take("a.wav", 0.3), *self.workspace([LIMIT], pages=pages), "-o", "a.html", status=3
        )
        page = Page(self.folder / "a.html")
        self.assertEqual(page.tags.count("svg"), 1)
        self.assertIn("Mine <1>", page.text)
        self.assertIn("FAIL: the limit failed.", page.text)
        self.assertNotIn("Crest factor", page.text)

    def test_every_kind_of_pane_is_drawn(self):
        kinds = ["waveform", "spectrogram", "spectrum", "map", "channels", "xy"]
        pages = [{"layout": {"column": [{"pane": kind, "channels": "all"} for kind in kinds]}}]
        self.cli("report", self.take("a.wav", 0.1, 0.2), *self.workspace([], pages=pages), "-o", "a.html")
        page = Page(self.folder / "a.html")
        self.assertEqual(page.tags.count("svg"), 2 + 2 + 1 + 1 + 1)
        self.assertEqual(len(re.findall(r"0\.2828\d+ unit peak at 500 Hz", page.text)), 2)

    def test_a_batch_makes_the_workspaces_report_for_each_file(self):
        self.take("a.wav", 0.1, 0.2)
        self.take("b.wav", 0.1, 0.3)
        chosen = {"report": {"title": "Stand 4", "settings": False}, "active": {"file": 0, "channel": 1}}
        command = [
            "batch",
            "a.wav",
            "b.wav",
            *self.workspace([LIMIT], **chosen),
            "--reports",
            "html",
            "-o",
            "out",
        ]
        self.cli(*command, status=3)
        good, bad = (Page(path).text for path in sorted(self.folder.glob("out/reports/*")))
        for text, name, verdict in [(good, "a.wav", "PASS: the limit"), (bad, "b.wav", "FAIL: the limit")]:
            for wanted in ["Stand 4", name + ", 1 of its 2 channels", verdict]:
                self.assertIn(wanted, text)
            self.assertNotIn("To repeat this", text)

        (self.folder / "a.wav").write_bytes(b"RIFF")
        self.cli(*command, status=1)
        self.assertEqual([path.name[:5] for path in self.folder.glob("out/reports/*")], ["b_wav"])

    def test_no_report_says_pass_beside_a_batch_that_fails_its_file(self):
        self.take("a.wav", 0.1, 0.3)
        chosen = {"report": {"title": "Stand 4"}, "active": {"file": 0, "channel": 0}}
        command = ["batch", "a.wav", "-o", "out", "--workspace", "w.sidelobe"]
        self.workspace([LIMIT], **chosen)
        self.cli(*command, "--reports", "html", status=3)
        (report,) = self.folder.glob("out/reports/*")
        self.assertIn("FAIL: 1 of 2 limits", Page(report).text)
        self.cli(*command, status=3)
        self.assertTrue(report.exists())

        self.cli(*command, "--channel", 0, "--reports", "html")
        passed = report.read_bytes()
        self.cli(*command, status=3)
        self.assertFalse(report.exists())
        self.assertEqual([path.read_bytes() for path in self.folder.glob("out/results/*.html")], [passed])

    def test_a_verdict_says_what_it_does_not_cover(self):
        take = self.take("a.wav", 0.1, 0.3, 0)
        self.cli("report", take, *self.workspace([LIMIT]), "--channel", 0, "--end", 1, "-o", "a.html")
        self.assertRegex(
            Page(self.folder / "a.html").text, "PASS.* only 1 of its 3 channels, from 0 s to 1 s"
        )
        self.cli("report", take, *self.workspace([LIMIT, {"name": "distortion"}]), "-o", "a.html", status=1)
        self.assertIn("failed. Not everything could be measured.", Page(self.folder / "a.html").text)

    @prints
    def test_long_bits_take_the_whole_width(self):
        bits = np.r_[1, np.random.default_rng(1).integers(0, 2, 2998), 1]
        keyed = np.pad(np.repeat(bits, 20), 5000)
        samples = keyed * np.sin(np.pi / 2 * np.arange(len(keyed)) + 0.3) + 0.01 * noise(len(keyed))
        wavfile.write(self.folder / "a.wav", RATE, samples.astype(np.float32))
        self.cli("report", "a.wav", *self.workspace([{"name": "bits"}]), "-o", "a.pdf")
        text = "\n".join(line for sheet in self.sheets("a.pdf") for line in sheet)
        self.assertIn("".join(map(str, bits[:80])), text)
        self.assertIn(np.packbits(bits[:320]).tobytes().hex(), text)
        self.assertIn("These are the first 2048 of 3000.", text)

    def test_a_logo_is_a_png(self):
        Image.new("RGB", (30, 10)).save(self.folder / "logo.png", format="BMP")
        done = self.cli("report", self.take("a.wav", 0.1), "--logo", "logo.png", "-o", "a.html", status=1)
        self.assertIn("PNG", done.stderr)
        self.assertNotIn("a.html", self.files())
