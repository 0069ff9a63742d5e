"""Files that are too long for the readers' own tests, and workbooks as other programs see them."""

import struct
import zipfile
from xml.etree import ElementTree

import numpy as np
import scipy.io
import scipy.io.wavfile
from support import CommandTest, noise


def sheet_rows(path, number):
    """Each cell as a float or a text, by its column's letters."""
    with zipfile.ZipFile(path) as book:
        sheet = ElementTree.fromstring(book.read(f"xl/worksheets/sheet{number}.xml"))
    assert sheet.find(".//{*}f") is None
    return [
        {
            cell.get("r").rstrip("0123456789"): cell.findtext(".//{*}t")
            if cell.get("t") == "inlineStr"
            else float(cell.findtext("{*}v"))
            for cell in row
        }
        for row in sheet.iterfind(".//{*}row")
    ]


class ReadersTest(CommandTest):
    def samples(self, name, channel):
        return self.array("export", name, "--channel", channel)

    def test_quoted_line_breaks_lose_no_row_where_threads_share_the_file(self):
        x = np.round(noise(30000), 4)
        remark = '"' + "a few words\n1,2,3\n" * 8 + 'end"'
        rows = [f"{k},{remark},{value}\n" for k, value in enumerate(x)]
        (self.folder / "a.csv").write_text("t (s),Remark,U\n" + "".join(rows))
        self.assertEqual(self.json("info", "a.csv")["warnings"], [])
        np.testing.assert_array_equal(self.samples("a.csv", "U"), x)

    def test_sensors_that_share_a_column_of_time_keep_their_rates(self):
        fast, slow = np.round(noise(2000), 4), np.round(noise(200, seed=2), 4)
        rows = [(k / 1000, f"{value},") for k, value in enumerate(fast)]
        rows += [(k / 100 + 0.0004, f",{value}") for k, value in enumerate(slow)]
        lines = [f"{100 + time:.6f},{cells}\n" for time, cells in sorted(rows)]
        (self.folder / "a.csv").write_text("time (s),fast,slow\n" + "".join(lines))
        info = self.json("info", "a.csv")
        self.assertEqual(info["warnings"], [])
        for channel, values, rate, start in zip(
            info["channels"], [fast, slow], [1000, 100], [100, 100.0004], strict=True
        ):
            self.assertAlmostEqual(channel["sample_rate"], rate, places=5)
            self.assertAlmostEqual(channel["start_time_s"], start, places=7)
            np.testing.assert_array_equal(self.samples("a.csv", channel["name"]), values)

    def test_lost_cells_stay_missing(self):
        x = np.round(noise(2000), 4)
        for lost in [np.arange(2000) % 10 == 5, noise(2000, seed=2) > -0.3]:
            lines = [f"{k / 1000},1,{'' if lost[k] else value}\n" for k, value in enumerate(x)]
            (self.folder / "a.csv").write_text("time (s),a,b\n" + "".join(lines))
            channel = self.json("info", "a.csv", "--stats")["channels"][1]
            self.assertEqual((channel["sample_rate"], channel["non_finite"]), (1000, lost.sum()))

    def test_netcdf_records_as_scipy_writes_them(self):
        count = 150000
        codes = np.round(100 * noise(3 * count)).astype("i2").reshape(count, 3)
        codes[1000:1040, 1] = -999
        for version in [1, 2]:
            with scipy.io.netcdf_file(self.folder / "a.nc", "w", version=version) as file:
                file.serial = "A-17"
                file.createDimension("time", None)
                file.createDimension("axis", 3)
                speed = file.createVariable("speed", "d", ())
                speed.units, speed.data[...] = "rpm", 1797.5
                time = file.createVariable("time", "d", ("time",))
                time[:], time.units = np.arange(count) / 4, "milliseconds since 2024-03-05 10:00:00"
                packed = file.createVariable("acc", "h", ("time", "axis"))
                packed[:], packed.scale_factor, packed.add_offset, packed.missing_value = (
                    codes,
                    0.5,
                    2.0,
                    -999,
                )
            info = self.json("info", "a.nc")
            facts = [(own["name"], own["sample_rate"], own["start_time_s"]) for own in info["channels"]]
            self.assertEqual(facts, [(f"acc[{axis}]", 4000, 1709632800) for axis in range(3)])
            self.assertIn({"name": "serial", "value": "A-17", "unit": None}, info["scalars"])
            self.assertIn({"name": "speed", "value": 1797.5, "unit": "rpm"}, info["scalars"])
            np.testing.assert_array_equal(
                self.samples("a.nc", "all"), np.where(codes == -999, np.nan, codes / 2 + 2)
            )

    def test_netcdf_variables_go_by_their_own_dimensions(self):
        with scipy.io.netcdf_file(self.folder / "a.nc", "w") as file:
            for name, unit in [("time", "seconds after midnight"), ("slow", "Julian days"), ("f", "Hz")]:
                file.createDimension(name, 100)
                axis = file.createVariable(name, "d", (name,))
                axis[:], axis.units = np.arange(100) / 4, unit
                file.createVariable(f"by_{name}", "d", (name,))[:] = noise(100)
        rates = {own["name"]: own["sample_rate"] for own in self.json("info", "a.nc")["channels"]}
        self.assertAlmostEqual(rates.pop("by_slow") * 86400, 4)
        self.assertEqual(rates, {"by_time": 4, "by_f": None, "f": None})

    def test_comtrade_data_that_does_not_fit_its_configuration_is_refused(self):
        def refusal(channel, kind, data):
            lines = ["a,b,1999", "1,1A,0D", channel, "50", "1", "1000,99", *["01/01/2024,10:00:00"] * 2, kind]
            (self.folder / "a.cfg").write_text("\n".join(lines))
            (self.folder / "a.dat").write_bytes(data)
            return self.cli("info", "a.dat", status=1).stderr

        plain = "1,I,A,,A,0.5,0,0,-9,9,1,1,P"
        for layout in [">IIh", "<IIi"]:
            records = b"".join(struct.pack(layout, k + 1, 1000 * k, k % 7 - 3) for k in range(99))
            self.assertIn("do not count up", refusal(plain, "BINARY", records))
        self.assertIn("line 3", refusal(plain.replace(".", ","), "ASCII", b"1,0,2\n2,1000,3\n"))
        self.assertIn("has 4 values", refusal(plain, "ASCII", b"1,0,2,5\n2,1000,3,5\n"))

    def test_a_sparsed_lecroy_trace_has_its_rate_only_if_it_fills_the_screen(self):
        def write(interval):
            head = bytearray(b"WAVEDESC".ljust(16, b"\0") + b"LECROY_2_3".ljust(330, b"\0"))
            one_millisecond = 27
            fields = [(34, "H", 1), (36, "I", 346), (60, "I", 100), (136, "I", 10), (156, "f", 1)]
            for offset, kind, value in [*fields, (176, "f", interval), (324, "H", one_millisecond)]:
                struct.pack_into("<" + kind, head, offset, value)
            (self.folder / "a.trc").write_bytes(head + bytes(range(100)))

        write(1e-4)
        self.assertAlmostEqual(self.json("info", "a.trc")["channels"][0]["sample_rate"], 1e4, places=2)
        write(1e-5)
        self.assertIn("either 10000 Hz or 100000 Hz", self.cli("info", "a.trc", status=1).stderr)
        self.assertEqual(self.json("info", "a.trc", "--rate", "10k")["channels"][0]["sample_rate"], 1e4)

    def test_stored_numbers_do_not_settle_the_commas_in_texts(self):
        cells = "<row><c><v>{}</v></c><c t='str'><v>230,{}</v></c></row>"
        rows = "".join(cells.format(k / 4, 125 + k % 3) for k in range(12))
        with zipfile.ZipFile(self.folder / "a.xlsx", "w") as book:
            book.writestr("xl/workbook.xml", "<workbook><sheet name='S' id='a'/></workbook>")
            book.writestr("xl/_rels/workbook.xml.rels", "<a><Relationship Id='a' Target='s.xml'/></a>")
            book.writestr("xl/s.xml", f"<sheetData>{rows}</sheetData>")
        self.assertIn("--decimal", self.cli("info", "a.xlsx", status=1).stderr)
        for mark, most in [("comma", 230.127), ("point", 230127)]:
            channel = self.json("info", "a.xlsx", "--stats", "--decimal", mark)["channels"][0]
            self.assertEqual((channel["sample_rate"], channel["max"]), (4, most))

    def test_a_batch_leaves_out_the_settings_beside_a_recording(self):
        folder = self.folder / "in"
        folder.mkdir()
        for name in ["A", "B"]:
            np.round(1000 * noise(2048)).astype("<i2").tofile(folder / f"{name}.C16")
        (folder / "A.TXT").write_text("sample_rate=500000\ncenter_frequency=433920000\n")
        (folder / "A.log").write_text("Recorded on the roof.\n")
        (folder / "~$open.xlsx").write_text("someone")
        np.savetxt(folder / "B.txt", noise(300))
        self.cli("batch", "in", "-o", "out")
        rows = (self.folder / "out/summary.csv").read_text().splitlines()[1:]
        self.assertEqual([row.split(",")[0][3:] for row in rows], ["A.C16", "B.C16", "B.txt"])

    def test_a_batch_writes_its_summary_as_a_workbook(self):
        scipy.io.wavfile.write(self.folder / "=1.wav", 8000, np.full(1_000_000, 0.25, "f4"))
        self.cli("batch", "=1.wav", "-o", "out", "--xlsx", "night.xlsx")
        header, row = sheet_rows(self.folder / "night.xlsx", 1)
        cells = {header[column]: value for column, value in row.items()}
        self.assertEqual([cells[key] for key in ("file", "rms", "frames")], ["=1.wav", 0.25, 1e6])
        self.assertIn("=1.wav,Channel 0,ok,0.25", (self.folder / "out/summary.csv").read_text())
        self.assertIn(",1000000,", (self.folder / "out/summary.csv").read_text())
        before = (self.folder / "night.xlsx").read_bytes()
        done = self.cli("batch", "night.xlsx", "-o", "again", "--xlsx", "night.xlsx", status=1)
        self.assertIn("is an input", done.stderr)
        self.assertEqual((self.folder / "night.xlsx").read_bytes(), before)

    def test_one_knock_shows_where_a_wav_has_its_bits(self):
        for words, peak in [(1 << 30, 0.5), ((1 << 22) + 1, 0.5)]:
            data = np.zeros(1 << 20, "<i4")
            data[40000] = words
            head = struct.pack("<IHHIIHH", 16, 1, 1, 8000, 32000, 4, 24)
            body = b"WAVEfmt " + head + b"data" + struct.pack("<I", data.nbytes) + data.tobytes()
            (self.folder / f"{words}.wav").write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
            channel = self.json("info", f"{words}.wav", "--stats")["channels"][0]
            self.assertAlmostEqual(channel["max"], peak, 6)

    def test_a_long_edf_is_taken_apart(self):
        records = np.round(1000 * noise(200000 * 4)).astype("<i2").reshape(-1, 4)
        fields = [(16, "a", "b"), (88, "", "")] + [(8, end, end) for end in [-1, 1, -2, 2]]
        fields += [(80, "", ""), (8, 3, 1), (32, "", "")]
        head = f"{0:<168}05.03.2410.00.00{768:<52}{len(records):<8}{0.01:<8}{2:<4}"
        head += "".join(f"{one:<{width}}{other:<{width}}" for width, one, other in fields)
        (self.folder / "a.edf").write_bytes(head.encode() + records.tobytes())
        np.testing.assert_array_equal(self.samples("a.edf", "a"), records[:, :3].ravel() / 2)
        np.testing.assert_array_equal(self.samples("a.edf", "b"), records[:, 3] / 2)

    def test_a_scale_that_is_not_applied_passes_no_limit(self):
        head = struct.pack("<2s18xIII", b"\xa5\xa5", 0, 0, 1000).ljust(44, b"\0")
        head += struct.pack("<f4Bih", 1, 1, 1, 1, 0, 1000000, 0)
        head = (head.ljust(100, b"\0") + struct.pack("<f", 1e3)).ljust(276, b"\0")
        codes = np.round(125 + 20 * noise(1000)).astype("u1")
        (self.folder / "inverted.wfm").write_bytes(head + codes.tobytes())
        command = ["measure", "waveform", "inverted.wfm", "--max", "rms=100"]
        self.assertEqual(self.json(*command, status=3)["verdict"], "inconclusive")
        self.assertEqual(self.json(*command, "--unit", "V")["verdict"], "pass")

    def test_scalars_of_a_text(self):
        head = "Serial number,00417\nSpeed (rpm),1797.5\nGain: 20 mV\nOperator,A. N.\n"
        (self.folder / "a.csv").write_text(head + "t (s),U\n0,1\n1,5\n2,3\n")
        scalars = [tuple(scalar.values()) for scalar in self.json("info", "a.csv")["scalars"]]
        wanted = [("Serial number", "00417", None), ("Speed", 1797.5, "rpm"), ("Gain", 20, "mV")]
        self.assertEqual(scalars, [*wanted, ("Operator", "A. N.", None)])
        self.assertIn("1797.5 rpm", self.cli("info", "a.csv").stdout.decode())

    def test_a_workbook_holds_numbers_as_numbers_and_text_as_text(self):
        names = ["=1+1 <b> & ä", *(f"c{k}" for k in range(29))]
        rows = [",".join(map(str, row)) for row in noise(30 * 512).reshape(512, 30)]
        (self.folder / "a.csv").write_text(
            "\n".join([",".join(["n", *names]), *(f"{k},{row}" for k, row in enumerate(rows))]), "utf-8"
        )
        command = ["spectrum", "a.csv", "--rate", 1000, "--size", 64, "--channel", "all"]
        self.cli(*command, "-o", "out.xlsx")
        header, *numbers = sheet_rows(self.folder / "out.xlsx", 1)
        self.assertTrue(header["B"].startswith(names[0]) and header["AE"].startswith("c28"))
        expected = self.array(*command)
        np.testing.assert_array_equal([list(row.values()) for row in numbers], expected)
        self.assertIn({"A": "file", "B": "a.csv"}, sheet_rows(self.folder / "out.xlsx", 2))
        back = self.array("export", "out.xlsx", "--channel", "0-30", "--time-column", "none")
        np.testing.assert_array_equal(back, expected)
        self.cli("measure", "waveform", "a.csv", "--channel", "0-1", "--table", "readings", "-o", "out.xlsx")
        last_cells = [list(row.values())[-1] for row in sheet_rows(self.folder / "out.xlsx", 1)]
        self.assertEqual(last_cells, ["name", *names[:2]])

    def test_a_table_that_no_sheet_holds_is_refused(self):
        done = self.cli("spectrum", *self.raw(noise(1 << 21)), "--size", 1 << 21, "-o", "out.xlsx", status=2)
        self.assertIn("a sheet holds", done.stderr)
        self.assertEqual(self.files(), ["in.bin"])
