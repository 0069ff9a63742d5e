"""The check of the headers' layers, on small trees."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).resolve().parents[2] / "tools/check_layers.py"
LINKS = {"base": "", "hidden": "", "middle": "PUBLIC sl_base PRIVATE sl_hidden", "top": "PUBLIC sl_middle"}


def check(includer, included, **links):
    with tempfile.TemporaryDirectory() as root:
        for name, linked in {**LINKS, **links}.items():
            folder = Path(root, "core", name)
            (folder / "deep").mkdir(parents=True)
            (folder / "CMakeLists.txt").write_text(f"sidelobe_library({name} {linked})\n")
            (folder / "api.h").write_text("")
        Path(root, "core", includer, "deep/use.cpp").write_text(f'\n#include "core/{included}/api.h"\n')
        return subprocess.run([sys.executable, CHECK, root], capture_output=True, text=True)


class Layers(unittest.TestCase):
    def test_a_folder_may_use_what_it_links(self):
        for pair in (("top", "top"), ("top", "middle"), ("top", "base"), ("middle", "hidden")):
            self.assertEqual(check(*pair).returncode, 0, pair)

    def test_it_may_not_use_what_lies_above_or_is_private(self):
        for includer, included in (("base", "middle"), ("top", "hidden")):
            result = check(includer, included)
            self.assertEqual(result.returncode, 1)
            self.assertIn(f"core/{includer}/deep/use.cpp:2:", result.stderr)

    def test_links_may_not_go_round(self):
        self.assertIn("link each other", check("base", "top", base="PRIVATE sl_top").stderr)
