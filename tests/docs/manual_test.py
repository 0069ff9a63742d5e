"""Holds README.md and docs/ to the programs: every quoted command runs, and every link resolves.

To try one page by hand, from the root of the repository:

    SIDELOBE_CLI=build/release/bin/sidelobe-cli /usr/bin/python3 -B tests/docs/manual_test.py -k /batch.md

`-k Links` checks only the links and pictures.

- The `sh` and `python` blocks of a page run in order, in one empty folder, without a display or a GPU.
  They share one shell and one interpreter.
- A line that begins with `# ` right under a command is part of what it prints. Runs of white space count
  as one space. In Python, this holds under a statement that calls `print`.
- A command must exit with 0, unless such a line says `# exit code 3` or the like.
- A block under `<!-- not run: REASON -->` only has its options looked up in `sidelobe-cli --help`.
- `./dev COMMAND` is looked up in `./dev help`.
"""

import functools
import re
import subprocess
import sys
import unittest

from pages import DOCS, PAGES, ROOT, anchors, blocks, links, python_commands, shell_commands
from terminal import PROGRAMS, Terminal

# These would change this machine, or open its devices.
NEVER_RUN = r"\b(sudo|apt|sbatch|pip3? install)\b|(record|--live) +(audio|soapy|--list)"


@functools.cache
def output_of(*command):
    return subprocess.run(command, check=True, text=True, capture_output=True).stdout


def squeezed(text):
    return " ".join(text.split())


class Commands(unittest.TestCase):
    def follow(self, page):
        markdown = page.read_text()
        for name in re.findall(r"\./dev ([a-z]+)", markdown):
            self.assertIn(name, ["help", *re.findall(r"^  (\w+)", output_of(ROOT / "dev", "help"), re.M)])

        terminal = Terminal()
        self.addCleanup(terminal.close)
        if "build/release/bin" in markdown:
            terminal.pose_as_clone()
        for block in blocks(markdown):
            if block.language == "sh":
                for command in shell_commands(block.text):
                    if not block.runs:
                        self.check_options(command.text)
                    elif not command.text.startswith("./dev "):
                        self.assertNotRegex(command.text, NEVER_RUN, "Mark this block as not run.")
                        self.check_outcome(command, *terminal.run("sh", command.text))
            elif block.language == "python":
                for command in python_commands(block.text):
                    if block.runs:
                        self.check_outcome(command, *terminal.run("python", command.text))

    def check_outcome(self, command, exit_code, printed):
        story = f"\n\n{command.text}printed:\n{printed}"
        self.assertEqual(exit_code, command.exit_code, f"is the exit code.{story}")
        for line in command.prints:
            if squeezed(line) not in squeezed(printed):
                self.fail(f"'{line}' was not printed.{story}")

    def check_options(self, script):
        for call in re.findall(r"sidelobe-cli +([a-z][^|;&#\n]*)", script.replace("\\\n", " ")):
            words = call.split()
            name = words[:2] if words[0] == "measure" else words[:1]
            usage = output_of(PROGRAMS / "sidelobe-cli", *name, "--help")
            self.assertIn(f"sidelobe-cli {' '.join(name)}", usage)
            for option in re.findall(r" (--?[a-z][\w-]*)", call):
                self.assertTrue(re.search(rf"(?<![\w-]){option}(?![\w-])", usage), f"{option} in: {call}")


for each in PAGES:
    setattr(Commands, f"test_/{each.relative_to(ROOT)}", lambda self, page=each: self.follow(page))


class Links(unittest.TestCase):
    def test_every_link_resolves(self):
        broken = [
            f"{page.relative_to(ROOT)} -> {target.name}#{anchor}"
            for page in [*PAGES, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"]
            for target, anchor in links(page)
            if not target.exists() or (anchor and anchor not in anchors(target.read_text()))
        ]
        self.assertFalse(broken, "\n" + "\n".join(broken))

    def test_the_index_lists_every_page(self):
        index = DOCS / "index.md"
        listed = {target for target, _ in links(index)}
        self.assertEqual(set(DOCS.rglob("*.md")) - listed - {index}, set())

    def test_every_picture_is_shown(self):
        shown = {target for page in PAGES for target, _ in links(page)}
        others = {path for path in DOCS.rglob("*") if path.is_file() and path.suffix != ".md"}
        self.assertEqual(others - shown, set())

    def test_every_picture_can_be_made_again(self):
        made = output_of(sys.executable, "-B", ROOT / "tools" / "pictures" / "make.py", "--list").split()
        # `./dev bench sizes` draws the speed plot.
        self.assertCountEqual([path.stem for path in (DOCS / "pictures").iterdir()], [*made, "speed"])


if __name__ == "__main__":
    unittest.main()
