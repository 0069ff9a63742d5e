"""The library as a guest: its symbols, its worker, and the host's signals, locale and forks."""

import locale
import multiprocessing
import os
import re
import shutil
import subprocess
from ctypes import byref, c_int
from pathlib import Path

import numpy as np
from binding import AUTO, CPU, GPU, LIBRARY, NO_GPU, ROOT, USAGE, Device, LibraryTest, noise


def workers():
    children = [path.read_text().split() for path in Path("/proc/self/task").glob("*/children")]
    return {child for group in children for child in group}


def host_state():
    signals = re.findall(r"Sig(?:Blk|Ign|Cgt):\s*(\w+)", Path("/proc/self/status").read_text())
    # The C library keeps the signals past 31 for its threads.
    return [int(mask, 16) & 0x7FFFFFFF for mask in signals], locale.setlocale(locale.LC_ALL), os.getcwd()


class ProcessTest(LibraryTest):
    def transform(self, n, backend):
        data = noise(n)
        self.call("fft_f64", data, data, n, 1, 0, backend)
        self.assert_close(data, np.fft.fft(noise(n)), 1e-13)

    def test_it_exports_just_what_the_header_declares(self):
        declared = re.findall(
            r"SIDELOBE_API [^(\n]+ (sidelobe_\w+)\(", (ROOT / "app/capi/sidelobe.h").read_text()
        )
        listing = subprocess.check_output(["nm", "--dynamic", "--defined-only", LIBRARY], text=True)
        exported = re.findall(r" [^A ] ([^@\n]+)", listing)
        self.assertEqual(sorted(exported), sorted(declared))

    def test_it_needs_no_graphics_library(self):
        self.assertNotRegex(subprocess.check_output(["ldd", LIBRARY], text=True), "Qt6Gui|libGL|libX11")

    def test_a_fresh_process_keeps_its_signals_and_locale(self):
        child = multiprocessing.get_context("spawn").Process(target=use_everything, args=[self.folder])
        child.start()
        child.join()
        self.assertEqual(child.exitcode, 0)

    def test_the_worker_lasts_until_it_is_released(self):
        self.call("release_gpu")
        before = workers()
        self.transform(64, GPU)
        self.transform(64, GPU)
        self.assertEqual(len(workers() - before), 1)
        self.call("release_gpu")
        self.assertEqual(workers(), before)

    def test_a_forked_child_has_a_worker_of_its_own(self):
        def work():
            self.transform(1 << 17, CPU)
            self.transform(64, GPU)

        work()
        child = multiprocessing.get_context("fork").Process(target=work)
        child.start()
        child.join(120)
        child.kill()
        self.assertEqual(child.exitcode, 0)
        work()

    def test_without_a_worker_the_cpu_serves(self):
        self.load(shutil.copy(LIBRARY, self.folder))
        count, device, data = c_int(), Device(), noise(8)
        self.call("device_count", byref(count))
        self.assertIn("without GPU support", self.warnings())
        self.call("get_device", 0, device)
        self.assertEqual((count.value, device.backend, device.in_use), (1, CPU, 1))
        self.assertIn(device.name.decode(), Path("/proc/cpuinfo").read_text())
        self.call("get_device", 1, device, status=USAGE, saying="no device 1")
        self.call("fft_f64", data, data, 8, 1, 0, GPU, status=NO_GPU, saying="without GPU support")
        self.transform(8, AUTO)

    def test_configuration(self):
        for options in ["threads=0", "threads=1.5", "gpu-memory=-1", "thread=1"]:
            self.call("configure", options, status=USAGE, saying=options.split("=")[0])
        self.call("configure", "threads=1; gpu-device=0; gpu-memory=512")
        self.transform(64, GPU)
        self.call("configure", None)


def use_everything(folder):
    locale.setlocale(locale.LC_ALL, "C")
    os.environ["LC_ALL"] = "C.UTF-8"
    before = host_state()
    test = ProcessTest()
    test.setUp()
    (folder / "a.csv").write_bytes(b"time;T (\xb0C)\n2024-01-01 10:00:00;1,5\n2024-01-01 10:00:01;2,5\n")
    test.open(folder / "a.csv", "encoding=windows-1252")
    test.transform(1 << 17, CPU)
    test.transform(64, GPU)
    test.assertEqual(host_state(), before)
    test.doCleanups()
