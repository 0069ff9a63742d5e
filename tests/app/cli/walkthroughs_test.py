"""Follows docs/walkthroughs.md, and holds each command to the lines that the page quotes."""

import re
import shlex
from pathlib import Path

from support import CommandTest

PAGE = Path(__file__).resolve().parents[3] / "docs" / "walkthroughs.md"


class WalkthroughsTest(CommandTest):
    def test_the_page_can_be_followed(self):
        script = "".join(re.findall(r"```sh\n(.*?)```", PAGE.read_text(), re.DOTALL)).replace("\\\n", " ")
        steps = re.findall(r"^sidelobe-cli (.*)\n((?:# .*\n)*)", script, re.MULTILINE)
        self.assertGreaterEqual(len(steps), 9)
        for command, quoted in steps:
            done = self.cli(*shlex.split(command), status=3 if "FAIL" in quoted else 0)
            self.assertNotIn("warning", done.stderr, command)
            for line in quoted.splitlines():
                self.assertIn(line.removeprefix("# "), " ".join(done.stdout.decode().split()))
