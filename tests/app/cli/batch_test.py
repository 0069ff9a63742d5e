"""Batches: their rows, resuming, shards and reports."""

import csv
import json
import os
import signal
import subprocess
import time
import unittest
from html.parser import HTMLParser

import numpy as np
import scipy.io.wavfile
import scipy.signal
from support import ENVIRONMENT, PROGRAM, CommandTest, noise

RATE = 8000


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


class BatchTest(CommandTest):
    def tone(self, name, hertz=1000, amplitudes=(0.5,), seconds=2):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        wave = np.sin(2 * np.pi * hertz * np.arange(seconds * RATE) / RATE) + 1e-4 * noise(seconds * RATE)
        scipy.io.wavfile.write(path, RATE, np.outer(wave, amplitudes).astype(np.float32))

    def rows(self, folder="out"):
        with (self.folder / folder / "summary.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def write_json(self, name, kind, **members):
        (self.folder / name).write_text(json.dumps({"format": kind, "version": 1, **members}))
        return name

    def limits(self, most):
        band = {
            "name": "band",
            "parameters": {"from": "500", "to": "2k"},
            "limits": [{"key": "rms", "max": most}],
        }
        return ["--limits", self.write_json("limits.json", "sidelobe-limits", measurements=[band])]

    def test_a_row_for_each_file_and_channel(self):
        self.tone("in/a/take.wav", 997, (0.5, 0.25))
        self.tone("in/b/deep/take.WAV", 1234.5)
        (self.folder / "in/notes.docx").write_text("no recording")
        result = self.json("batch", "in", "in/a/take.wav", "-o", "out")
        self.assertEqual((result["files"], result["ok"]), (2, 2))
        rows = self.rows()
        self.assertEqual([row["file"] for row in rows], ["in/a/take.wav"] * 2 + ["in/b/deep/take.WAV"])
        for row, hertz, amplitude in zip(rows, [997, 997, 1234.5], [0.5, 0.25, 0.5], strict=True):
            self.assertAlmostEqual(float(row["peak_hz"]), hertz, 2)
            self.assertAlmostEqual(float(row["peak_amplitude"]), amplitude, 4)
            self.assertAlmostEqual(float(row["rms"]), amplitude / np.sqrt(2), 4)

    def test_the_stored_spectrum_is_welchs(self):
        self.tone("take.wav")
        self.cli("batch", "take.wav", "-o", "out", "--size", 512)
        samples = scipy.io.wavfile.read(self.folder / "take.wav")[1].astype(float)
        expected = np.stack(scipy.signal.welch(samples, RATE, nperseg=512, detrend=False), axis=1)
        stored = np.load(next((self.folder / "out/results").glob("*.npy")))
        for column in range(2):
            self.assert_close(stored[:, column], expected[:, column], 1e-6)

    def test_errors_outrank_failures_and_stop_nothing(self):
        self.tone("in/loud.wav")
        self.tone("in/quiet.wav", amplitudes=(0.1,))
        self.cli("batch", "in", "-o", "out", *self.limits(0.2), status=3)
        self.assertAlmostEqual(float(self.rows()[0]["band.rms.margin"]), 0.2 - 0.5 / np.sqrt(2), 3)
        (self.folder / "in/bad.wav").write_text("RIFF")
        (self.folder / "in/link.wav").symlink_to("nowhere")
        self.cli("batch", "in", "missing.wav", "-o", "out", *self.limits(0.2), status=1)
        rows = self.rows()
        self.assertEqual([row["status"] for row in rows], ["error", "error", "fail", "ok", "error"])
        self.assertIn("bad.wav", rows[0]["message"])
        self.assertEqual(rows[0]["rms"], "")

    def test_a_workspace_gives_calibration_derived_channels_and_limits(self):
        self.tone("in/one.wav", amplitudes=(0.5, 0.2))
        self.tone("reference.wav", amplitudes=(0.1,))
        workspace = self.write_json(
            "setup.sidelobe",
            "sidelobe-workspace",
            version=2,
            files=[{"path": "reference.wav"}, {"path": "gone.wav", "options": {"gain": "10", "unit": "Pa"}}],
            active={"file": 1, "channel": 0},
            inputs=[
                {"name": name, "file": file, "channel": channel}
                for name, file, channel in [("l", 1, 0), ("r", 1, 1), ("fixed", 0, 0)]
            ],
            derived=[{"name": "side", "expression": "l - r - 10*fixed"}],
            measurements=[{"name": "peaks", "limits": [{"key": "peaks.0.amplitude", "max": 3}]}],
        )
        self.cli("batch", "in", "-o", "out", "--workspace", workspace, status=3)
        rows = self.rows()
        self.assertEqual([row["status"] for row in rows], ["fail", "ok", "ok"])
        self.assertEqual((rows[0]["unit"], rows[2]["channel"]), ("Pa", "side"))
        np.testing.assert_allclose([float(row["peak_amplitude"]) for row in rows], [5, 2, 2], 1e-4)
        self.assertEqual(
            self.json("batch", "in", "-o", "out", "--workspace", workspace, "--channel", "side")["ok"], 1
        )
        self.tone("reference.wav", amplitudes=(0.2,))
        self.cli("batch", "in", "-o", "out", "--workspace", workspace, "--channel", "side")
        self.assertAlmostEqual(float(self.rows()[0]["peak_amplitude"]), 1, 3)

    def test_derived_channels_outlast_a_look_at_another_file(self):
        self.tone("take.wav")
        workspace = self.write_json(
            "setup.sidelobe",
            "sidelobe-workspace",
            version=2,
            files=[{"path": "first.wav"}, {"path": "second.wav"}],
            active={"file": 1, "channel": 0},
            inputs=[{"name": "x", "file": 0, "channel": 0}],
            derived=[{"name": "twice", "expression": "2*x"}],
        )
        self.cli("batch", "take.wav", "-o", "out", "--workspace", workspace)
        self.assertAlmostEqual(float(self.rows()[1]["peak_amplitude"]), 1, 4)

    def test_only_what_changed_is_done_again(self):
        for name in "abc":
            self.tone(f"in/{name}.wav")
        self.cli("generate", "tone", "-o", "in/d.sigmf-meta")

        def reused(*options):
            return self.json("batch", "in", "-o", "in/out", *options)["reused"]

        self.assertEqual([reused(), reused()], [0, 4])
        self.tone("in/b.wav", 2000)
        os.utime(self.folder / "in/d.sigmf-data", (0, 0))
        next((self.folder / "in/out/results").glob("c_*.json")).write_text("")
        self.assertEqual(reused(), 1)
        self.assertAlmostEqual(float(self.rows("in/out")[1]["peak_hz"]), 2000, 2)
        self.assertEqual([reused("--size", 1024), reused("--size", "1024", "--threads", 1)], [0, 4])

    def test_a_killed_run_resumes(self):
        self.tone("one.wav", seconds=60)
        (self.folder / "in").mkdir()
        for index in range(300):
            os.link(self.folder / "one.wav", self.folder / f"in/{index}.wav")
        command = [PROGRAM, "batch", "in", "-o", "out", "--threads", "1"]
        with subprocess.Popen(
            command, cwd=self.folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL
        ) as process:
            while process.poll() is None and len(list(self.folder.glob("out/results/*.json"))) < 3:
                time.sleep(0.002)
            process.send_signal(signal.SIGKILL)
        done = len(list(self.folder.glob("out/results/*.json")))
        result = self.json("batch", "in", "-o", "out")
        self.assertEqual((result["reused"], result["ok"]), (done, 300))
        self.assertEqual(list(self.folder.glob("out/results/*.part")), [])

    def test_shards_share_by_size_and_merge_into_one_run(self):
        for index, seconds in enumerate([60, 10, 10, 10, 10, 10, 10]):
            self.tone(f"in/{index}.wav", 500 + index, seconds=seconds)
        self.cli("batch", "in", "-o", "whole")
        self.assertEqual(self.json("batch", "in", "-o", "out", "--shard", "0/2")["files"], 1)
        self.assertIn("missing: 1", self.cli("batch", "--merge", "out", status=1).stderr)
        self.cli("batch", "in", "-o", "out", "--shard", "1/2", "--size", 256)
        self.assertIn("other files or settings", self.cli("batch", "--merge", "out", status=1).stderr)
        self.cli("batch", "in", "-o", "out", "--shard", "1/2")
        self.cli("batch", "--merge", "out")
        for name in ["summary.csv", "report.html"]:
            self.assertEqual(
                (self.folder / "out" / name).read_bytes(), (self.folder / "whole" / name).read_bytes()
            )
        self.assertEqual(self.json("batch", "in", "-o", "many", "--shard", "9/10")["files"], 0)
        for shard in ["2/2", "-1/2", "1", "0/0", "1/2x"]:
            self.cli("batch", "in", "-o", "out", f"--shard={shard}", status=2)

    def test_outliers_are_marked(self):
        for index in range(9):
            self.tone(f"in/{index}.wav", amplitudes=(0.8 if index == 6 else 0.5 + 0.002 * index,))
        self.cli("batch", "in", "-o", "out")
        self.assertEqual([row["file"] for row in self.rows() if row["outlier"]], ["in/6.wav"])
        self.assertIn("7: 6.wav", Page(self.folder / "out/report.html").text)

    def test_names_stay_text(self):
        name = "=1+<img src=x>&amp;.csv"
        table = np.stack([np.arange(9000) / RATE, noise(9000)], axis=1)
        np.savetxt(self.folder / name, table, delimiter=",", header="time,@<script>x</script>", comments="")
        self.cli("batch", name, "-o", "out")
        self.assertEqual(
            [self.rows()[0][key] for key in ("file", "channel")], ["'" + name, "'@<script>x</script>"]
        )
        self.cli("report", name, "-o", "one.html")
        for page in [Page(self.folder / "out/report.html"), Page(self.folder / "one.html")]:
            self.assertIn(name, page.text)
            self.assertIn("<script>x</script>", page.text)
            self.assertFalse({"script", "img"} & set(page.tags))
            self.assertTrue(all(link.startswith("data:") for link in page.links))

    def test_a_file_named_like_an_output_is_kept(self):
        self.tone("take.wav")
        for name in ["summary.csv", "report.html", "report.pdf"]:
            (self.folder / name).write_text("a\n1\n2\n")
            self.cli("batch", ".", "-o", ".", status=1)
            self.assertEqual((self.folder / name).read_text(), "a\n1\n2\n")
            (self.folder / name).unlink()

    def test_outputs_are_never_inputs(self):
        noise(9000).tofile(self.folder / "take")
        command = ["batch", ".", "-o", "out", "--format", "f64", "--rate", RATE]
        self.cli(*command)
        (self.folder / "out/report.pdf").write_text("an earlier verdict")
        self.assertEqual(sum(self.json(*command, "--shard", f"{k}/2")["files"] for k in range(2)), 1)
        self.assertEqual(self.json("batch", "--merge", "out")["files"], 1)
        self.assertFalse((self.folder / "out/report.pdf").exists())
        self.assertEqual(self.json(*command)["files"], 1)

    def test_the_report_on_one_recording(self):
        self.tone("take.wav")
        self.cli("report", "take.wav", "-o", "take.html", *self.limits(0.2), status=3)
        page = Page(self.folder / "take.html")
        self.assertEqual(page.tags.count("svg"), 4)
        for words in [
            "FAIL",
            "agrees with the CPU",
            "--max rms=0.2",
            "Sidelobe 0.",
            "take.wav, 64058 bytes",
        ]:
            self.assertIn(words, page.text)

    @unittest.skipUnless(PROGRAM.with_name("sidelobe").exists(), "the window, which prints, is not built")
    def test_reports_print(self):
        self.tone("take.wav")
        self.cli("report", "take.wav", "-o", "take.pdf")
        self.cli("batch", "take.wav", "-o", "out", "--pdf")
        for name in ["take.pdf", "out/report.pdf"]:
            text = subprocess.run(
                ["pdftotext", self.folder / name, "-"], capture_output=True, text=True
            ).stdout
            self.assertIn("take.wav", text)
            self.assertIn("Frequency", text)
