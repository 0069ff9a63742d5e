import itertools
from fractions import Fraction

import numpy as np
from scipy import signal
from support import WINDOWS, CommandTest, noise

RATE = 1000
LIMITS = {"single": 1e-5, "double": 1e-12}


def frame_powers(samples, starts, size, window="hann"):
    """SciPy's density of each frame, as [frame][bin] in ascending frequency."""
    is_complex = np.iscomplexobj(samples)
    frames = np.array([samples[start : start + size] for start in starts])
    _, powers = signal.periodogram(frames, RATE, window, detrend=False, return_onesided=not is_complex)
    return np.fft.fftshift(powers, axes=1) if is_complex else powers


def welch(samples, size, window="hann", overlap=0.5, detrend="none", scale="density"):
    is_complex = np.iscomplexobj(samples)
    frequencies, levels = signal.welch(
        samples,
        RATE,
        window,
        size,
        int(size * overlap),
        detrend="constant" if detrend == "mean" else False,
        return_onesided=not is_complex,
        scaling="density" if scale in ("density", "asd") else "spectrum",
    )
    if is_complex:
        frequencies, levels = np.fft.fftshift(frequencies), np.fft.fftshift(levels)
    elif scale == "amplitude":
        levels[1 : (size + 1) // 2] *= 2
    return frequencies, levels if scale in ("density", "power") else np.sqrt(levels)


class SpectrumTest(CommandTest):
    def check(self, samples, size, window="hann", **settings):
        frequencies, levels = welch(samples, size, WINDOWS[window], **settings)
        options = [f"--{name}={value}" for name, value in settings.items()]
        for precision, limit in LIMITS.items():
            with self.subTest(kind=samples.dtype, size=size, window=window, precision=precision, **settings):
                common = ["--rate", RATE, "--size", size, "--window", window, "--precision", precision]
                table = self.array("spectrum", *self.raw(samples), *common, *options)
                self.assertEqual(table.dtype, np.float64)
                self.assert_close(table[:, 0], frequencies, 1e-15)
                self.assert_close(table[:, 1], levels, limit)

    def test_every_window(self):
        for is_complex, size, window in itertools.product([False, True], [256, 125], WINDOWS):
            self.check(noise(3001, is_complex), size, window)

    def test_every_scale_and_detrend(self):
        scales = ["density", "power", "amplitude", "rms", "asd"]
        for is_complex, size, scale in itertools.product([False, True], [64, 63], scales):
            for detrend in ["none", "mean"]:
                self.check(noise(1000, is_complex) + 3, size, "hamming", scale=scale, detrend=detrend)

    def test_sizes_and_overlaps(self):
        for size, overlap in [(2, 0), (3, 0.5), (127, 0.75), (1000, 0.9), (4096, 0.5), (10007, 0.25)]:
            for is_complex in [False, True]:
                self.check(noise(30000, is_complex), size, overlap=overlap)

    def test_both_paths_of_the_cpu(self):
        samples = noise(5000)
        arguments = ["spectrum", *self.raw(samples), "--rate", RATE, "--backend", "cpu", "--size", 512]
        own = "fftw" if self.json("doctor")["cpu"]["instruction_set"] == "SSE2" else "fused"
        for options, path in [
            ([], own),
            (["--cpu-path", "fftw"], "fftw"),
            (["--precision", "double"], own),
        ]:
            self.assertEqual(self.json(*arguments, *options)["backend_path"], path)
            self.assert_close(self.array(*arguments, *options)[:, 1], welch(samples, 512)[1], 2e-6)

    def test_any_unit(self):
        for gain in [1e-19, 1e25]:
            self.check(gain * noise(2000), 256)

    def test_a_short_recording_is_one_frame(self):
        samples = noise(301)
        table = self.array("spectrum", *self.raw(samples), "--rate", RATE)
        self.assert_close(table[:, 1], welch(samples, 301)[1], 1e-5)

    def test_a_missing_end_does_not_cost_the_only_frame(self):
        samples = noise(301)
        recording = [*self.raw(np.concatenate([[np.nan], samples, [np.nan, np.inf]])), "--rate", RATE]
        self.assert_close(self.array("spectrum", *recording)[:, 1], welch(samples, 301)[1], 1e-5)
        self.assertIn("without those 3", self.json("spectrum", *recording)["warnings"][0])

    def test_holds(self):
        samples = noise(1000)
        powers = frame_powers(samples, range(0, 937, 32), 64)
        arguments = ["spectrum", *self.raw(samples), "--rate", RATE, "--size=64", "--average"]
        self.assert_close(self.array(*arguments, "min")[:, 1], powers.min(axis=0), 1e-5)
        # Silence at the ends leaves nothing to the frames that reach over them.
        samples = np.pad(samples, 64)
        self.raw(samples)
        powers = frame_powers(samples, range(0, 1065, 32), 64)
        self.assert_close(self.array(*arguments, "max")[:, 1], powers.max(axis=0), 1e-5)

    def test_channels_range_centre_and_decibels(self):
        samples = noise(6000, True).reshape(-1, 3)
        options = "--rate 1k --center 2.4G --channel all --start 0.25 --end 1.5 --size 100 --db".split()
        table = self.array("spectrum", *self.raw(samples), *options)
        for channel in range(3):
            frequencies, levels = welch(samples[250:1500, channel], 100)
            self.assert_close(table[:, 0] - 2.4e9, frequencies, 1e-9)
            self.assert_close(table[:, 1 + channel], 10 * np.log10(levels), 1e-5)

    def test_csv_holds_the_same_numbers_and_the_settings(self):
        arguments = ["spectrum", *self.raw(noise(999)), "--rate", RATE, "--size", 100, "--unit", "V"]
        self.cli(*arguments, "-o", "out.csv")
        lines = (self.folder / "out.csv").read_text(encoding="utf-8").splitlines()
        for line in ["# size: 100", "# window: hann", "# rbw: 15", "# averages: 18", "# unit: V²/Hz"]:
            self.assertIn(line, lines)
        header, *rows = [line for line in lines if not line.startswith("#")]
        self.assertTrue(header.startswith("frequency (Hz),"))
        np.testing.assert_array_equal(np.loadtxt(rows, delimiter=","), self.array(*arguments))

    def test_rbw_decides_the_size(self):
        result = self.json("spectrum", *self.raw(noise(5000)), "--rate", RATE, "--rbw", 3)
        self.assertEqual(result["size"], 500)
        self.assertAlmostEqual(result["rbw"], 3)

    def test_frames_with_nan_are_left_out(self):
        samples = noise(400)
        samples[150] = np.nan
        arguments = ["spectrum", *self.raw(samples), "--rate", RATE, "--size", 100, "--overlap", 0]
        expected = frame_powers(samples, [0, 200, 300], 100).mean(axis=0)
        self.assert_close(self.array(*arguments)[:, 1], expected, 1e-5)
        self.assertIn("1 of 4 frames", self.json(*arguments)["warnings"][-1])


def pooled(values, centres, cells, pool):
    """Pools along the first axis. Centres are shares of the whole, and ties go to the earlier item."""
    result = []
    for cell in range(cells):
        own = [index for index, centre in enumerate(centres) if int(centre * cells) == cell]
        distances = [abs(centre - Fraction(2 * cell + 1, 2 * cells)) for centre in centres]
        result.append(pool(values[own or [distances.index(min(distances))]], axis=0))
    return np.array(result)


class SpectrogramTest(CommandTest):
    def test_cells_follow_the_rule(self):
        shapes = [(1000, 64, 7, 5), (1000, 64, 100, 90), (1024, 64, 31, 33), (777, 51, 29, 1), (40, 40, 3, 4)]
        kinds = itertools.product(shapes, [False, True], ["max", "mean"], LIMITS)
        for (count, size, columns, rows), is_complex, pool, precision in kinds:
            with self.subTest(
                count=count, columns=columns, complex=is_complex, pool=pool, precision=precision
            ):
                samples = noise(count + 10, is_complex)
                starts = sorted({*range(0, count - size + 1, size - size // 2), count - size})
                powers = frame_powers(samples[10:], starts, size)
                times = [Fraction(2 * start + size, 2 * count) for start in starts]
                bins = [Fraction(2 * index + 1, 2 * powers.shape[1]) for index in range(powers.shape[1])]
                join = getattr(np, pool)
                expected = pooled(pooled(powers, times, columns, join).T, bins, rows, join).T
                options = f"--size {size} --columns {columns} --rows {rows} --pool {pool} --start 10m".split()
                options += ["--rate", RATE, "--precision", precision]
                cells = self.array("spectrogram", *self.raw(samples), *options)
                self.assertEqual(cells.shape, expected.shape)
                # The columns of the first and the last frame take those that reach over the ends too.
                at_end = np.isin(starts, [0, count - size])
                inner = ~pooled(at_end, times, columns, np.max)
                if inner.any():
                    self.assert_close(cells[inner], expected[inner], LIMITS[precision])
                if pool == "max":
                    self.assertTrue(np.all(cells >= expected - LIMITS[precision] * expected.max()))

    def test_csv_has_both_axes(self):
        options = "--rate 1k --size 10 --columns 4 --scale rms --db".split()
        arguments = ["spectrogram", *self.raw(noise(1000)), *options]
        self.cli(*arguments, "-o", "out.csv")
        lines = (self.folder / "out.csv").read_text(encoding="utf-8").splitlines()
        header, *rows = [line for line in lines if not line.startswith("#")]
        self.assertEqual([float(cell) for cell in header.split(",")[1:]], [0, 100, 200, 300, 400, 500])
        table = np.loadtxt(rows, delimiter=",")
        self.assertEqual(list(table[:, 0]), [0.125, 0.375, 0.625, 0.875])
        np.testing.assert_array_equal(table[:, 1:], self.array(*arguments))


class FftTest(CommandTest):
    def test_equals_numpy(self):
        for is_complex, size, inverse in itertools.product([False, True], [None, 64, 37], [False, True]):
            samples = 1e-42 * noise(1001, is_complex)
            blocks = samples[: 1001 // (size or 1) * (size or 1)].reshape(-1, size or 1001)
            options = (["--size", size] if size else []) + (["--inverse"] if inverse else [])
            for precision, limit in LIMITS.items():
                with self.subTest(complex=is_complex, options=options, precision=precision):
                    result = self.array(
                        "fft", *self.raw(samples), *options, "--precision", precision, "--verify"
                    )
                    self.assert_close(result, (np.fft.ifft if inverse else np.fft.fft)(blocks), limit)

    def test_streams_and_tells_of_what_it_leaves_out(self):
        samples = noise(2**21 + 5003)
        samples[1500] = np.inf
        result = self.json("fft", *self.raw(samples), "--size", 1000, "--backend", "cpu", "-o", "out.npy")
        self.assertEqual(len(result["warnings"]), 2)
        blocks = np.load(self.folder / "out.npy")
        self.assertTrue(np.isnan(blocks[1]).all())
        self.assert_close(blocks[2:], np.fft.fft(samples[2000:2102000].reshape(-1, 1000)), 1e-5)


class PeaksTest(CommandTest):
    def test_tones_in_noise_on_an_offset(self):
        time = np.arange(100000) / 48000
        tones = [(997.31, 0.5), (12345.6, 0.01), (1100.7, 0.002)]
        samples = (
            2 + 1e-4 * noise(len(time)) + sum(size * np.cos(2 * np.pi * hz * time + hz) for hz, size in tones)
        )
        for options in [[], ["--size", 4096, "--window", "hann", "--scale", "asd"], ["--window", "flattop"]]:
            peaks = self.json("measure", "peaks", *self.raw(samples), "--rate", "48k", *options)["peaks"]
            self.assertEqual(len(peaks), 3, options)
            for peak, (frequency, amplitude) in zip(peaks, tones, strict=True):
                self.assertAlmostEqual(peak["frequency"], frequency, delta=0.1)
                self.assertAlmostEqual(peak["amplitude"] / amplitude, 1, delta=0.01)
        table = self.array("measure", "peaks", *self.raw(samples), "--rate", "48k", "--count", 2)
        self.assert_close(table[:, :2], np.array(tones[:2]), 1e-5)

    def test_missing_samples_in_a_short_recording(self):
        samples = np.cos(2 * np.pi * 0.123 * np.arange(9000))
        for missing in [-1, 4000]:
            samples[missing] = np.nan
            peak = self.json("measure", "peaks", *self.raw(samples))["peaks"][0]
            self.assert_close(np.array([peak["frequency"], peak["amplitude"]]), np.array([0.123, 1]), 1e-5)
