"""The check for types that are defined twice, on small trees."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).resolve().parents[2] / "tools/check_type_names.py"
FIRST = "namespace a {\nstruct Line {\n};\n} // namespace a\n"


def check(second):
    with tempfile.TemporaryDirectory() as root:
        Path(root, "core").mkdir()
        Path(root, "core/first.h").write_text(FIRST)
        Path(root, "core/second.cpp").write_text(second)
        return subprocess.run([sys.executable, "-B", CHECK, root], capture_output=True, text=True)


class TypeNames(unittest.TestCase):
    def test_a_second_definition_is_refused(self):
        result = check("namespace a {\nnamespace {\n} // namespace\nclass Line : public Base {\n};\n")
        self.assertEqual(result.returncode, 1)
        self.assertIn("a::Line is defined in core/first.h and core/second.cpp", result.stderr)

    def test_other_scopes_and_declarations_pass(self):
        for text in (
            "namespace {\nstruct Line {",
            "namespace b {\nstruct Line {",
            "struct Line;",
            "struct Line::Part {",
        ):
            self.assertEqual(check("namespace a {\n" + text).returncode, 0, text)
