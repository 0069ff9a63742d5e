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
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "sidelobe" / "tidy"
GCC_ONLY = ("-Wno-restrict", "-Wno-maybe-uninitialized", "-Winvalid-pch", "-Werror", "-fpch-preprocess")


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


def check(tidy: str, build: Path, entry: dict[str, str]) -> bool:
    source = Path(entry["file"])
    flags = clang_flags(entry["command"])
    key = hashlib.sha256((tidy + " ".join(flags)).replace(str(ROOT), "").encode())
    for path in [ROOT / ".clang-tidy", *sorted(included_files(source, set()))]:
        key.update(path.read_bytes())
    stamp = PASSED / key.hexdigest()
    if stamp.exists():
        return True
    # An empty file stands in for moc's output, which is not ours to lint and needs a build.
    stand_ins = build / "tidy-moc"
    stand_ins.mkdir(exist_ok=True)
    (stand_ins / f"{source.stem}.moc").touch()
    command = [tidy, "--quiet", str(source), "--", f"-I{stand_ins}", *flags]
    result = subprocess.run(command, cwd=build, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    wanted = {Path(name).resolve() for name in sys.argv[2:]}
    commands = json.loads((build / "compile_commands.json").read_text())
    entries = {entry["file"]: entry for entry in commands if Path(entry["file"]) in wanted}
    PASSED.mkdir(parents=True, exist_ok=True)
    tidy = newest_clang_tidy()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda entry: check(tidy, build, entry), entries.values()))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
