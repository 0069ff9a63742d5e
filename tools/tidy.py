"""Runs clang-tidy on the given sources, skipping those that passed before with the same text and flags.

Usage: tidy.py BUILD_FOLDER FILE...
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "sidelobe" / "tidy"
GCC_ONLY = ("-Wno-restrict", "-Wno-maybe-uninitialized", "-Winvalid-pch", "-Werror", "-fpch-preprocess")
# Most of the time goes on the libraries' headers. With these, a template is parsed only where it is used.
LATE_TEMPLATES = ("-fdelayed-template-parsing", "-Wno-delayed-template-parsing-in-cxx20")
STANDARD_HEADERS = [
    "algorithm",
    "cmath",
    "complex",
    "filesystem",
    "functional",
    "future",
    "map",
    "span",
    "variant",
]
# Each is precompiled for the sources that reach this text.
QT_HEADERS = {
    "QString": "#include <Q",
    "QObject": "Q_OBJECT",
    "QWidget": "<QWidget>",
    "qcustomplot.h": "<qcustomplot.h>",
    "QTest": "<QTest>",
}
LEAST_USES = 4  # that repay a precompiled header


def newest_clang_tidy() -> str:
    for name in [f"clang-tidy-{version}" for version in range(22, 17, -1)]:
        if shutil.which(name):
            return name
    return "clang-tidy"


def clang_flags(command: str) -> list[str]:
    """The flags of a compile command, less its files and what only GCC understands."""
    flags = []
    words = iter(shlex.split(command)[1:])
    for word in words:
        if word in ("-o", "-c", "-include"):
            next(words)
        elif word not in GCC_ONLY:
            flags.append(word)
    return flags


def included_files(source: Path, found: set[Path]) -> set[Path]:
    """The source and every header of the project that it reaches."""
    found.add(source)
    for name in re.findall(r'^#include "(.+)"', source.read_text(), re.MULTILINE):
        for header in (ROOT / name, source.parent / name):
            if header.is_file() and header not in found:
                included_files(header, found)
    return found


@dataclass(frozen=True)
class Preamble:
    """Headers of libraries, which are parsed once for all the sources that have them in common."""

    headers: tuple[str, ...]
    flags: tuple[str, ...]


@dataclass(frozen=True)
class Source:
    path: Path
    flags: list[str]
    preamble: Preamble
    stamp: Path  # exists once it has passed


def source_of(tidy: str, entry: dict[str, str]) -> Source:
    path = Path(entry["file"])
    flags = [*clang_flags(entry["command"]), *LATE_TEMPLATES]
    text = "".join(file.read_text() for file in [ROOT / ".clang-tidy", *sorted(included_files(path, set()))])
    key = hashlib.sha256(((tidy + " ".join(flags)).replace(str(ROOT), "") + text).encode())
    headers = STANDARD_HEADERS + [name for name, sign in QT_HEADERS.items() if sign in text]
    shared_flags = [flag for flag in flags if not flag.startswith(("-I", "-DQT_TESTCASE_"))]
    return Source(path, flags, Preamble(tuple(headers), tuple(shared_flags)), PASSED / key.hexdigest())


def precompile(tidy: str, preamble: Preamble, header: Path) -> list[str]:
    """The flags that make use of it."""
    header.write_text("".join(f"#include <{name}>\n" for name in preamble.headers))
    compiler = tidy.replace("clang-tidy", "clang++")
    command = [compiler, "-x", "c++-header", "-fpch-instantiate-templates", *preamble.flags, str(header)]
    subprocess.run([*command, "-o", f"{header}.pch"], check=True)
    return ["-include-pch", f"{header}.pch"]


def check(tidy: str, build: Path, scratch: Path, source: Source, preamble_flags: list[str]) -> bool:
    # An empty file stands in for moc's output, which is not ours to lint and needs a build.
    (scratch / f"{source.path.stem}.moc").touch()

    command = [tidy, "--quiet", str(source.path), "--", f"-I{scratch}", *source.flags, *preamble_flags]
    result = subprocess.run(command, cwd=build, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    source.stamp.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    wanted = {Path(name).resolve() for name in sys.argv[2:]}
    commands = json.loads((build / "compile_commands.json").read_text())
    entries = {entry["file"]: entry for entry in commands if Path(entry["file"]) in wanted}
    PASSED.mkdir(parents=True, exist_ok=True)
    tidy = newest_clang_tidy()
    sources = [source for entry in entries.values() if not (source := source_of(tidy, entry)).stamp.exists()]
    uses = Counter(source.preamble for source in sources)
    with TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        scratch = Path(folder)
        shared = [preamble for preamble, count in uses.items() if count >= LEAST_USES]
        made = pool.map(
            lambda index: precompile(tidy, shared[index], scratch / f"{index}.h"), range(len(shared))
        )
        flags = dict(zip(shared, made, strict=True))
        passed = list(
            pool.map(lambda each: check(tidy, build, scratch, each, flags.get(each.preamble, [])), sources)
        )
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
