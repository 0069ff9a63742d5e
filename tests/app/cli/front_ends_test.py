"""Every entry in the table of analyses gives the same numbers and verdicts through every front end.

The window is held to the command line in tests/ui.
"""

import ctypes
import json
import re
import warnings
from ctypes import byref, c_char_p, c_void_p

import numpy as np
from batch_test import Page
from rig import NEEDS, RATE, numbers_of, write_rig
from scipy.io import wavfile
from support import PROGRAM, CommandTest

import sidelobe


def column_of(key):
    return re.sub(r"\.\d+\.", ".", key)


class FrontEndsTest(CommandTest):
    def setUp(self):
        super().setUp()
        write_rig(self.folder / "rig.wav")

    def from_c(self, name, options):
        library = ctypes.CDLL(str(PROGRAM.with_name("libsidelobe.so")))
        library.sidelobe_analysis_json.restype = library.sidelobe_last_error.restype = c_char_p
        recording, analysis = c_void_p(), c_void_p()
        self.assertEqual(
            library.sidelobe_open(bytes(self.folder / "rig.wav"), b"unit=g", byref(recording)), 0
        )
        text = "; ".join(f"{option}={value}" for option, value in options.items())
        status = library.sidelobe_run(recording, name.encode(), text.encode(), byref(analysis), 1)
        self.assertEqual(status, 0, library.sidelobe_last_error())
        result = json.loads(library.sidelobe_analysis_json(analysis))
        library.sidelobe_analysis_free(analysis)
        library.sidelobe_close(recording)
        return result

    def from_python(self, name, options):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return sidelobe.open(self.folder / "rig.wav", unit="g").run(name, backend="cpu", **options)

    def from_command(self, name, options, status=0):
        words = (f"--{option}={value}" for option, value in options.items())
        return self.json("measure", name, "rig.wav", "--unit", "g", *words, status=status)

    def assert_same(self, actual, expected):
        ours, theirs = (numbers_of(result) for result in (actual, expected))
        self.assertEqual(ours.keys(), theirs.keys())
        for key, value in theirs.items():
            self.assertAlmostEqual(ours[key], value, delta=1e-6 * abs(value), msg=key)
        self.assertEqual(actual["verdict"], expected["verdict"])

    def test_the_table_describes_each_entry(self):
        analyses = self.json("analyses")["analyses"]
        listed = set(
            re.findall(r"^  (\w[\w-]*) ", self.cli("measure", "--help").stdout.decode(), re.MULTILINE)
        )
        self.assertEqual({entry["name"] for entry in analyses}, listed - {"limits", "sidelobe-cli"})
        self.assertLessEqual({"spectrum", "spectrogram", "cross", "distortion"}, listed)
        for entry in analyses:
            self.assertTrue(entry["summary"] and entry["inputs"] and entry["parameters"], entry["name"])

    def each_analysis(self):
        """Its name, the options that it needs, its numbers and the keys of those that take a limit."""
        for name in (entry["name"] for entry in self.json("analyses")["analyses"]):
            options = dict(NEEDS.get(name, {}))
            if name == "deviation":
                options["baseline"] = str(self.folder / "good.json")
                self.cli("baseline", "rig.wav", "--unit", "g", "--end", 1.5, "-o", options["baseline"])
            free = self.from_command(name, options)
            values = numbers_of(free)
            yield name, options, values, [key for key in values if column_of(key) in free["units"]]

    def test_no_limit_passes_on_a_dead_channel(self):
        live = wavfile.read(self.folder / "rig.wav")[1]
        analyses = list(self.each_analysis())
        for level in [0, 0.25]:
            # The force and the tacho stay alive.
            dead = live.copy()
            dead[:, [0, 3]] = level
            wavfile.write(self.folder / "rig.wav", RATE, dead)
            requests = [
                {
                    "name": name,
                    "parameters": options,
                    "limits": [{"key": key, "max": 1e300} for key in sorted({*map(column_of, keys)})],
                }
                for name, options, _, keys in analyses
            ]
            limits = {"format": "sidelobe-limits", "version": 1, "measurements": requests}
            (self.folder / "limits.json").write_text(json.dumps(limits))
            command = ["measure", "limits", "rig.wav", "--unit=g", "--channel=0", "--limits=limits.json"]
            found = self.json(*command, status=1)
            self.assertEqual(len(found["measurements"]) + len(found["errors"]), len(analyses))
            for result in found["measurements"]:
                with self.subTest(name=result["measurement"], level=level):
                    self.assertIn("dead", [doubt["doubt"] for doubt in result["doubts"]])
                    self.assertEqual([limit["key"] for limit in result["limits"] if limit["passed"]], [])

    def test_all_front_ends_agree(self):
        requests, expected = [], []
        for name, options, values, (key, *_) in self.each_analysis():
            # A limit that is not met shows the value and the verdict in every front end.
            least = values[key] + abs(values[key]) + 1
            requests.append({"name": name, "parameters": options, "limits": [{"key": key, "min": least}]})
            limited = {**options, "min": f"{key}={least!r}"}
            expected.append(self.from_command(name, limited, status=3)["channels"][0])
            with self.subTest("C", name=name):
                self.assertEqual(expected[-1]["limits"][-1]["value"], values[key])
                self.assert_same(self.from_c(name, limited)["channels"][0], expected[-1])
            with self.subTest("Python", name=name):
                result = self.from_python(name, limited)
                self.assert_same(result["channels"][0], expected[-1])
                for table, columns in result.tables.items():
                    for column, cells in columns.items():
                        if isinstance(rows := expected[-1].get(table), list) and cells.dtype.kind != "U":
                            np.testing.assert_allclose(
                                cells, np.array([row[column] for row in rows], float), 1e-6
                            )
                self.assertIn(result["verdict"].upper(), result._repr_html_())

        limits = {"format": "sidelobe-limits", "version": 1, "measurements": requests}
        (self.folder / "limits.json").write_text(json.dumps(limits))
        common = ["rig.wav", "--unit", "g", "--channel", 0, "--limits", "limits.json"]
        listed = self.json("measure", "limits", *common, status=3)["measurements"]
        self.cli("batch", *common, "-o", "out", status=3)
        channels = json.loads(next(self.folder.glob("out/results/*.json")).read_text())["channels"]
        batched = [result for channel in channels for result in channel["measurements"] if result]
        self.cli("report", *common, "-o", "report.html", status=3)
        page = Page(self.folder / "report.html").text
        for wanted in expected:
            with self.subTest(name=wanted["measurement"]):
                for results in (listed, batched):
                    (result,) = (one for one in results if one["measurement"] == wanted["measurement"])
                    self.assert_same(result, wanted)
                self.assertIn(wanted["limits"][-1]["reason"].rstrip("."), page)
