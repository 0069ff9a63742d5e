"""Reads the manual's Markdown: its fenced blocks, their commands, its headings and its links."""

import ast
import re
import subprocess
import textwrap
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]

FENCE = re.compile(
    r"^(?P<not_run> *<!-- not run: [^\n]+ -->\n)? *```(?P<language>\w*)\n(?P<text>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)


@dataclass
class Block:
    language: str
    text: str
    runs: bool


@dataclass
class Command:
    text: str
    prints: list[str] = field(default_factory=list)
    exit_code: int = 0


def blocks(markdown):
    return [
        Block(found["language"], textwrap.dedent(found["text"]), runs=not found["not_run"])
        for found in FENCE.finditer(markdown)
    ]


def is_whole(script):
    """False within a continued line, a quotation, a loop or a here-document."""
    if script.endswith("\\\n"):
        return False
    return not subprocess.run(["bash", "-n"], input=script, text=True, capture_output=True).stderr


def shell_commands(text):
    commands, pending, under_command = [], "", False
    for line in text.splitlines():
        if pending or (line.strip() and not line.startswith("#")):
            pending += line + "\n"
            if is_whole(pending):
                commands.append(Command(pending))
                pending, under_command = "", True
        elif not (under_command and line.startswith("# ")):
            under_command = False
        elif code := re.fullmatch(r"# exit code (\d+)", line):
            commands[-1].exit_code = int(code[1])
        else:
            commands[-1].prints.append(line[2:])
    if pending:
        raise SyntaxError(f"The shell cannot read this:\n{pending}")
    return commands


def python_commands(text):
    """Comments right under a statement that calls print are its output. Others are only comments."""
    lines, commands, start = text.splitlines(), [], 0
    for statement in ast.parse(text).body:
        command = Command("\n".join(lines[start : statement.end_lineno]) + "\n")
        start = statement.end_lineno
        while "print(" in command.text and start < len(lines) and lines[start].startswith("# "):
            command.prints.append(lines[start][2:])
            start += 1
        commands.append(command)
    return commands


def anchors(markdown):
    """As GitHub makes them from the headings."""
    seen, result = Counter(), set()
    for heading in re.findall(r"^#+ (.*)", FENCE.sub("", markdown), re.MULTILINE):
        name = re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")
        result.add(f"{name}-{seen[name]}" if seen[name] else name)
        seen[name] += 1
    return result


def links(page):
    """The file and the anchor of each relative link and picture."""
    prose = re.sub(r"`[^`\n]*`", "code", FENCE.sub("", page.read_text()))
    for target in re.findall(r"\]\(([^)\s]+)\)", prose):
        if not re.match(r"[a-z]+:", target):
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor
