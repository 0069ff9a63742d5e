"""The calculator's language and its messages, against NumPy and closed forms."""

import numpy as np
import scipy.io.wavfile
from support import CommandTest, noise


class EvalTest(CommandTest):
    def bind(self, rate=1000, **channels):
        for name, samples in channels.items():
            np.save(self.folder / f"{name}.npy", samples)
        return [*(f"{name}={name}.npy" for name in channels), "--rate", rate]

    def value(self, expression, *arguments):
        result = self.json("eval", expression, *arguments)
        return result["value"] if result["value_q"] is None else complex(result["value"], result["value_q"])

    def test_operators_bind_as_in_mathematics(self):
        cases = {"-2^2": -4, "2^3^2": 512, "2^-1": 0.5, "2**3": 8, "8/4/2": 1, "1-2-3": -4, "1+2*3": 7}
        cases |= {"--3": 3, "1+1 == 2": 1, "1 != 1": 0, "2.4k/1e3": 2.4, ".5": 0.5, "(1+2j)*j": -2 + 1j}
        for expression, expected in (cases | {"SQRT(16)": 4, "sqrt(-4+0j)": 2j, "0^0": 1}).items():
            self.assertEqual(self.value(expression), expected, expression)

    def test_an_expression_may_start_like_an_option(self):
        h = noise(50)
        np.testing.assert_array_equal(self.array("eval", "-h", *self.bind(h=h)), -h)
        self.assertIn(b"Example", self.cli("eval", "--help").stdout)

    def test_time_and_index(self):
        x = noise(2000)
        n = np.arange(2000)
        result = self.array("eval", "where(t >= 0.5, x, n)", *self.bind(x=x))
        np.testing.assert_array_equal(result, np.where(n >= 500, x, n))
        tone = self.array("eval", "cos(2*pi*50*t)", "--rate", "1k", "--duration", 2)
        self.assert_close(tone, np.cos(2 * np.pi * 50 * n / 1000), 1e-12)

    def test_reductions_work_inside_an_expression(self):
        x, z = noise(5000) + 3, noise(5000, True, 2)
        names = self.bind(x=x, z=z)
        expected = (x - x.mean()) / np.sqrt(np.mean(x**2)) + x.max() - x.min() + np.maximum(x, 3)
        result = self.array("eval", "(x - mean(x)) / rms(x) + max(x) - min(x) + max(x, 3)", *names)
        self.assert_close(result, expected, 1e-13)
        self.assertAlmostEqual(self.value("sum(z * x)", *names), np.sum(z * x), 9)
        self.assertAlmostEqual(self.value("rms(z)", *names), np.sqrt(np.mean(abs(z) ** 2)), 12)

    def test_tiny_units_do_not_underflow(self):
        x = (noise(1000) * 1e-25).astype(np.float32)
        self.assertAlmostEqual(self.value("max(sqrt(x^2))", *self.bind(x=x)) / abs(x).max(), 1, 12)

    def test_vectors(self):
        u, v = noise(300).reshape(3, 100), noise(300, seed=2).reshape(3, 100)
        names = self.bind(**dict(zip("abcdef", [*u, *v], strict=True)))
        cases = {
            "dot(U, V)": (u * v).sum(0),
            "cross(U, V).y": np.cross(u, v, axis=0)[1],
            "norm(2*U - V/4 + -U)": np.linalg.norm(u - v / 4, axis=0),
            "normalize(U).z": u[2] / np.linalg.norm(u, axis=0),
            "norm(U - mean(U))": np.linalg.norm(u.T - u.mean(1), axis=1),
        }
        for text, expected in cases.items():
            expression = text.replace("U", "vec(a, b, c)").replace("V", "vec(d, e, f)")
            self.assert_close(self.array("eval", expression, *names), expected, 1e-14)

    def test_a_missing_sample_stays_missing(self):
        names = self.bind(x=np.array([1, np.nan, -2, 4]))
        for expression in ["where(x > 0, x, 0)", "min(x, 0)", "0*x", "x^0"]:
            self.assertEqual(list(np.isnan(self.array("eval", expression, *names))), [0, 1, 0, 0])
        self.assertEqual(list(self.array("eval", "where(finite(x), x, 9)", *names)), [1, 9, -2, 4])
        result = self.json("eval", "mean(x)", *names)
        self.assertEqual(result["value"], 1)
        self.assertIn("left out 1 of 4", result["warnings"][0])

    def test_channels_selections_and_definitions(self):
        samples = noise(2000).reshape(1000, 2).astype(np.float32)
        scipy.io.wavfile.write(self.folder / "a:b.wav", 1000, samples)
        names = ["l=a:b.wav", "r=a:b.wav:1", "--start", 0.25, "--end", 0.5, "--define", "d=l-r"]
        self.cli("eval", "d/2", *names, "--verify", "-o", "out.wav")
        rate, written = scipy.io.wavfile.read(self.folder / "out.wav")
        self.assertEqual(rate, 1000)
        self.assert_close(written, (samples[250:500, 0] - samples[250:500, 1]) / 2, 1e-7)
        self.cli("eval", "l", *names, "-o", "a:b.wav", status=1)

    def test_units_follow_the_arithmetic(self):
        names = [*self.bind(x=noise(500)), "--unit", "m/s²"]
        cases = {"sqrt(x^2 + x*x)": "m/s²", "integrate(x)": "m/s", "integrate(integrate(x))": "m"}
        for expression, unit in (cases | {"x / rms(x)": None, "x + x^2": None, "fm(x)": "Hz"}).items():
            self.assertEqual(self.json("eval", expression, *names)["unit"], unit, expression)

    def test_a_fault_gives_its_cause_and_position(self):
        names = self.bind(x=noise(100), short=noise(99), z=noise(100, True))
        cases = {
            "x + y": (5, "unknown"),
            "x + short": (5, "lengths differ"),
            "x + resample(x, 500)": (5, "rates differ"),
            "é + foo(x)": (1, "unknown"),
            "1 + foo(x)": (5, "no function"),
            "(x + 1": (7, "ends where"),
            "x $ 1": (3, "an operator"),
            "2x": (1, "needs a *"),
            "sin(x, x)": (1, "sin(x)"),
            "z < 1": (1, "real value"),
            "max(z)": (5, "no order"),
            "0 < x < 1": (7, "chained"),
            "vec(x, x, x)": (1, "vector"),
            "lowpass(x, 600)": (12, "outside"),
            "lowpass(x, x)": (12, "one real number"),
            "bandpass(x, 200, 100)": (18, "upper edge"),
            "highpass(x, 1e-6)": (1, "taps"),
            "mean(3)": (6, "needs a channel"),
            "(" * 101 + "x" + ")" * 101: (102, "nested"),
            "x" + "+x" * 600: (1000, "terms"),
            "": (1, "ends where"),
        }
        for expression, (position, cause) in cases.items():
            message = self.cli("eval", expression, *names, status=2).stderr
            self.assertIn(f"position {position} ", message)
            self.assertIn(cause, message)

    def test_an_expression_may_reach_the_limits(self):
        x = noise(10)
        self.assert_close(self.array("eval", "(" * 100 + "x" + ")" * 100, *self.bind(x=x)), x, 0)
        self.assert_close(self.array("eval", "x" + "+x" * 499, *self.bind(x=x)), 500 * x, 1e-13)
        nested = "".join(f"x*{k}+(" for k in range(100)) + "x" + ")" * 100
        self.assert_close(self.array("eval", nested, *self.bind(x=x)), 4951 * x, 1e-13)
