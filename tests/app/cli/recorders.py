"""Runs `record` beside a test, and reads what it wrote."""

import json
import subprocess
import time

import numpy as np
from support import ENVIRONMENT, CommandTest


class RecorderTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.environment = dict(ENVIRONMENT)

    def start(self, *arguments, **options):
        process = subprocess.Popen(
            [*self.program, "record", *map(str, arguments), "--json"],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            **options,
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def result(self, process, samples=None, status=0):
        """The JSON, with the messages under "stderr"."""
        out, messages = process.communicate(None if samples is None else samples.tobytes(), timeout=60)
        self.assertEqual(process.returncode, status, messages)
        return {**json.loads(out or "{}"), "stderr": messages.decode()}

    def record(self, *arguments, samples=None, status=0, **options):
        return self.result(self.start(*arguments, **options), samples, status)

    def send(self, process, samples):
        process.stdin.write(samples.tobytes())
        process.stdin.flush()

    def wait_until(self, holds):
        deadline = time.monotonic() + 30
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def wait_for_bytes(self, name, count):
        path = self.folder / name
        self.wait_until(lambda: path.exists() and path.stat().st_size >= count)

    def values(self, name, *options):
        """As Sidelobe reads them, with NaN in the gaps."""
        return self.array("export", name, "--channel", "all", *options)

    def metadata(self, name):
        return json.loads((self.folder / name).read_text())

    def assert_same(self, actual, expected):
        np.testing.assert_array_equal(actual, expected)
