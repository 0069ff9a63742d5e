"""The conversion cache: whose it is, what it notices, and what it does when it has no room."""

import os
import shlex
import stat
import subprocess
from unittest import mock

import numpy as np
from support import ENVIRONMENT, PROGRAM, CommandTest


class CacheTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.umask, os.umask(0))
        self.cache, self.temporary = self.folder / "cache", self.folder / "tmp"
        self.temporary.mkdir()
        self.enterContext(
            mock.patch.dict(ENVIRONMENT, SIDELOBE_CACHE_DIR=str(self.cache), TMPDIR=str(self.temporary))
        )

    def table(self, name, values):
        (self.folder / name).write_text("level\n" + "".join(f"{value}\n" for value in values))
        return name

    def assert_private(self, folder):
        paths = [folder, *folder.rglob("*")]
        self.assertTrue(any(path.suffix == ".samples" for path in paths))
        self.assertEqual([path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o77], [])

    def on_a_small_disk(self, *commands):
        """Runs them with a cache of 1 MiB, and gives the number of its entries after each."""
        self.cache.mkdir()
        mount = "mount -t tmpfs -o size=1m none cache"
        shell = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
        if subprocess.run([*shell, mount], cwd=self.folder, capture_output=True).returncode != 0:
            self.skipTest("this system gives a user no mount namespace")
        count = "ls -A cache/converted | wc -l"
        lines = [f"{shlex.join([str(PROGRAM), *command])} >/dev/null; {count}" for command in commands]
        script = "\n".join([mount, *lines])
        return list(
            map(int, subprocess.check_output([*shell, script], cwd=self.folder, env=ENVIRONMENT).split())
        )

    def test_it_is_private(self):
        self.cli("spectrum", self.table("a.csv", range(5000)))
        self.cli("eval", "rms(integrate(x))", "x=a.csv")
        self.assert_private(self.cache)
        (self.cache / "converted").chmod(0o755)
        self.cli("info", self.table("b.csv", range(5)))
        self.assert_private(self.cache)

    def test_a_replacement_of_equal_size_and_date_is_noticed(self):
        values = np.ones(100_000)
        path = self.folder / self.table("a.csv", values)
        date = path.stat().st_mtime_ns
        for row, name in [(50_001, "new.csv"), (60_001, "a.csv")]:
            self.cli("info", "a.csv")
            values[row] = 7
            (self.folder / self.table(name, values)).replace(path)
            os.utime(path, ns=(date, date))
            np.testing.assert_array_equal(self.array("export", "a.csv"), values)

    def test_a_growing_log_has_one_entry(self):
        for rows in [10, 20, 30]:
            np.testing.assert_array_equal(
                self.array("export", self.table("log.csv", range(rows))), range(rows)
            )
        self.assertEqual(len(list(self.cache.glob("converted/*"))), 1)

    def test_a_temporary_folder_stands_in(self):
        self.cache.write_text("no folder")
        np.testing.assert_array_equal(self.array("export", self.table("a.csv", range(9))), range(9))
        [entry] = self.temporary.glob("*/converted/*")
        self.assert_private(entry.parents[1])
        before = entry.stat().st_ino
        self.cli("eval", "rms(integrate(x))", "x=a.csv")
        self.assertEqual(entry.stat().st_ino, before)

    def test_a_full_disk_is_given_room(self):
        values = np.arange(50_000.0)
        np.savez_compressed(self.folder / "d.npz", x=values)
        names = [*(self.table(f"{name}.csv", values) for name in "abc"), "d.npz"]
        counts = self.on_a_small_disk(*(["export", name, "-o", f"{name}.npy"] for name in names))
        self.assertEqual((counts, list(self.temporary.glob("*/converted/*"))), ([1, 2, 2, 2], []))
        for name in names:
            np.testing.assert_array_equal(np.load(self.folder / f"{name}.npy"), values)

    def test_what_cannot_fit_goes_to_the_temporary_folder(self):
        values = np.arange(200_000.0)
        np.savez_compressed(self.folder / "b.npz", x=values)
        names = [self.table("small.csv", range(9)), "b.npz", self.table("c.csv", values)]
        self.assertEqual(
            self.on_a_small_disk(*(["export", name, "-o", f"{name}.npy"] for name in names))[:2], [1, 1]
        )
        for name in names[1:]:
            np.testing.assert_array_equal(np.load(self.folder / f"{name}.npy"), values)
