"""Faults that are planted do not get past lint and the compiler."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TIDIES = [f"clang-tidy-{version}" for version in range(18, 23)]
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


@unittest.skipUnless(any(map(shutil.which, TIDIES)), "clang-tidy is not installed; ./dev lint installs it")
class Tidy(unittest.TestCase):
    def test_faults_show_behind_a_precompiled_header_and_in_a_template(self):
        moved = "(std::string text) { std::string other = std::move(text); return int(text.size()); }"
        texts = {
            "plain": f"int count{moved}",
            "generic": f'template <class> int count{moved}\nint use() {{ return count<int>(""); }}',
            "first": "int one() { return 1; }",
            "second": "int two() { return 2; }",
        }
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name).resolve()
            shutil.copy(ROOT / ".clang-tidy", folder)
            files = [folder / f"{stem}.cpp" for stem in texts]
            for file in files:
                file.write_text(f"#include <string>\n{texts[file.stem]}\n")
            commands = [{"file": str(file), "command": f"c++ -std=c++20 -c {file}"} for file in files]
            (folder / "compile_commands.json").write_text(json.dumps(commands))
            command = [sys.executable, ROOT / "tools/tidy.py", folder, *files]
            environment = {**os.environ, "XDG_CACHE_HOME": name}
            for _ in ["with a precompiled header", "with the faulty ones alone"]:
                result = subprocess.run(command, env=environment, capture_output=True, text=True)
                faulty = re.findall(r"(\w+)\.cpp:.*\[bugprone-use-after-move", result.stdout)
                self.assertEqual(
                    (result.returncode, sorted(faulty)), (1, ["generic", "plain"]), result.stderr
                )
