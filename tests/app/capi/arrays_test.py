"""FFTs and expressions on the caller's arrays."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_int64

import numpy as np
from binding import (
    ARRAY_FIELDS,
    AUTO,
    CAPACITY,
    CPU,
    GPU,
    RESULT_FIELDS,
    USAGE,
    LibraryTest,
    Result,
    array,
    noise,
    struct,
)


class FftTest(LibraryTest):
    def test_it_equals_numpy(self):
        precisions = [("fft_f32", np.complex64, 2e-6), ("fft_f64", np.complex128, 1e-14)]
        for (name, kind, limit), n, inverse, backend in itertools.product(
            precisions, [1, 7, 1024], [0, 1], [CPU, GPU]
        ):
            with self.subTest(name=name, n=n, inverse=inverse, backend=backend):
                blocks = noise(3, n).astype(kind)
                expected = (np.fft.ifft if inverse else np.fft.fft)(blocks)
                for out in [np.empty_like(blocks), blocks]:
                    self.call(name, blocks, out, n, 3, inverse, backend)
                    self.assert_close(out, expected, limit)
                    self.assertEqual(self.library.sidelobe_last_backend(), CPU)

    def test_wrong_arguments_are_named_and_change_nothing(self):
        data = noise(16)
        for arguments, cause in [
            ([None, data, 8, 1, 0, CPU], "`in`"),
            ([data, None, 8, 1, 0, CPU], "`out`"),
            ([data, data, 0, 1, 0, CPU], "`n`"),
            ([data, data, 2**27 + 1, 1, 0, CPU], "`n`"),
            ([data, data, 8, -1, 0, CPU], "`batch`"),
            ([data, data, 8, 2**62, 0, CPU], "`batch`"),
            ([data, data, 8, 1, 0, 3], "`backend`"),
            ([data, data[1:], 8, 1, 0, CPU], "overlap"),
        ]:
            self.call("fft_f64", *arguments, status=USAGE, saying=cause)
        self.call("fft_f64", None, None, 8, 0, 0, CPU)
        np.testing.assert_array_equal(data, noise(16))

    def test_threads_get_their_own_results_and_errors(self):
        def work(n):
            blocks = noise(2, n)
            expected = np.fft.fft(blocks)
            self.call("fft_f64", blocks, blocks, -n, 2, 0, CPU, status=USAGE, saying=f"not -{n}.")
            self.call("fft_f64", blocks, blocks, n, 2, 0, n % 3)
            self.assert_close(blocks, expected, 1e-13)
            if n % 50 == 0:
                self.call("release_gpu")

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(work, range(100, 300)))


class EvalTest(LibraryTest):
    def evaluate(self, expression, *arrays, backend=AUTO, options=None):
        inputs = [expression, (type(arrays[0]) * len(arrays))(*arrays), len(arrays), options]
        result = Result()
        self.call("eval", *inputs, None, 0, result, backend)
        out = np.full(result.count, np.nan, complex if result.is_complex else float)
        self.call("eval", *inputs, out, out.nbytes // 8, result, backend)
        return out, result

    def test_every_type_and_stride(self):
        for kind, step, backend in itertools.product(["f8", "f4", "c16", "c8"], [1, 3], [CPU, GPU]):
            with self.subTest(kind=kind, step=step, backend=backend):
                x = (noise(90_000) if "c" in kind else noise(90_000).real).astype(kind)[::step]
                stride = x.strides[0] if step > 1 else 0
                out, _ = self.evaluate("x * 3 + n", array("x", x, stride=stride), backend=backend)
                self.assert_close(out, x.astype(out.dtype) * 3 + np.arange(len(x)), 1e-15)
                self.assertEqual(self.library.sidelobe_last_backend(), CPU)

    def test_scalars(self):
        x = noise(1000)
        for expression, expected in [("mean(x)", x.mean()), ("max(abs(x))", abs(x).max()), ("2^3", 8)]:
            out, result = self.evaluate(expression, array("x", x))
            self.assertEqual((result.count, result.is_scalar), (1, 1))
            self.assert_close(out, expected, 1e-13)

    def test_a_filter_takes_the_rate_and_may_write_over_its_input(self):
        t = np.arange(400_000) / 1000
        slow = np.sin(2 * np.pi * 10 * t)
        x = slow + np.sin(2 * np.pi * 400 * t)
        result = Result()
        self.call(
            "eval", "lowpass(x, 50)", array("x", x, rate=1000), 1, "precision=double", x, len(x), result, CPU
        )
        self.assertEqual(result.rate, 1000)
        self.assert_close(x[5000:-5000], slow[5000:-5000], 1e-3)

    def test_a_short_buffer_is_left_alone(self):
        x, out, result = noise(4), np.zeros(7), Result()
        self.call(
            "eval", "x", array("x", x), 1, None, out, 7, result, CPU, status=CAPACITY, saying="8 doubles"
        )
        self.assertEqual((result.count, result.is_complex, out.any()), (4, 1, False))

    def test_wrong_arguments_are_named(self):
        x = np.ones(4)
        for expression, given, options, cause in [
            ("x + why", array("x", x), None, "why"),
            (None, array("x", x), None, "`expression`"),
            ("x", None, None, "`arrays`"),
            ("x", array("x", x, size=0), None, "sizeof"),
            ("t", array("t", x), None, 'named "t"'),
            ("x", array("x", x, type=99), None, "type is unknown"),
            ("x", array("x", x, stride=-8), None, "stride"),
            ("x", array("x", x, count=2**62), None, "samples"),
            ("x", array("x", x, rate=np.nan), None, "rate"),
            ("x", array("x", x), "size=4", "precision"),
        ]:
            self.call("eval", expression, given, 1, options, x, 4, None, CPU, status=USAGE, saying=cause)

    def test_the_structs_of_a_later_release(self):
        later = struct(**ARRAY_FIELDS, added=c_int64)
        x = np.arange(4.0)
        out, _ = self.evaluate("a + b", array("a", x, later), array("b", x, later))
        np.testing.assert_array_equal(out, 2 * x)
        unknown = array("a", x, later, added=1)
        self.call("eval", "a", unknown, 1, None, out, 4, None, CPU, status=USAGE, saying="later release")
        result = struct(**RESULT_FIELDS, added=c_int64)(added=7)
        self.call("eval", "a", array("a", x), 1, None, None, 0, result, CPU)
        self.assertEqual((result.count, result.added), (4, 0))
