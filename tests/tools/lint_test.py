"""No thread's variable with a destructor gets past both lint and the compiler."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADER = ROOT / "core/base/per_thread.h"


def lint(*files):
    return subprocess.run([ROOT / "tools/check-thread-local.sh", *files], capture_output=True, text=True)


def compile_use_of(declaration):
    source = f'#include "{HEADER}"\n{declaration};\nauto& used = sidelobe::perThread<Mine>();\n'
    command = [os.environ.get("CXX", "g++"), "-std=c++20", "-fsyntax-only", "-x", "c++", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True)


class ThreadLocal(unittest.TestCase):
    def test_lint_refuses_the_keyword_outside_the_header(self):
        self.assertEqual(lint(HEADER, ROOT / "ui/session/job_runner.cpp").returncode, 0)
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder) / "per_thread.h"
            source.write_text("void count() {\n    static thread_local std::string name;\n}\n")
            result = lint(source, HEADER)
        self.assertEqual(result.returncode, 1)
        self.assertIn("per_thread.h:2:", result.stdout)

    def test_the_header_refuses_a_destructor(self):
        self.assertEqual(compile_use_of("struct Mine { int* count; }").returncode, 0)
        refused = compile_use_of("struct Owner { ~Owner(); }; struct Mine { Owner owners[2]; }")
        self.assertIn("Keep a pointer", refused.stderr)
