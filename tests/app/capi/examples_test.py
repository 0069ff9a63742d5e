"""The examples, as a user runs them: from an installed tree that has been moved."""

import ctypes
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from binding import BUILD


def run(*command, **environment):
    done = subprocess.run(command, env={**os.environ, **environment}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class ExamplesTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        run("cmake", "--install", BUILD, "--component", "library", "--prefix", cls.folder / "first")
        cls.tree = (cls.folder / "first").rename(cls.folder / "lab tools")
        cls.examples = cls.tree / "share/doc/sidelobe/examples"

    def assert_all_three(self, output):
        self.assertRegex(
            output, r"FFT of ramps: error .*\nx \+ 2: error 0 .*\nA million dot products: error "
        )

    def test_c_through_the_cmake_package(self):
        build = self.folder / "c"
        run(
            "cmake", "-G", "Ninja", "-S", self.examples / "c", "-B", build, f"-DCMAKE_PREFIX_PATH={self.tree}"
        )
        run("cmake", "--build", build)
        self.assert_all_three(run(build / "example"))

    def test_python(self):
        library = self.tree / "lib/libsidelobe.so.1"
        self.assert_all_three(run(sys.executable, self.examples / "python/example.py", library))

    def test_the_installed_library_finds_its_reader(self):
        np.savez_compressed(self.folder / "a.npz", x=np.ones(99))
        library = ctypes.CDLL(str(self.tree / "lib/libsidelobe.so.1"))
        recording = ctypes.c_void_p()
        self.assertEqual(
            library.sidelobe_open(bytes(self.folder / "a.npz"), None, ctypes.byref(recording)), 0
        )
        library.sidelobe_close(recording)

    def test_csharp(self):
        program = self.folder / "Example.exe"
        run("mcs", "-warnaserror", f"-out:{program}", self.examples / "csharp/Example.cs")
        self.assert_all_three(run("mono", program, LD_LIBRARY_PATH=str(self.tree / "lib")))
