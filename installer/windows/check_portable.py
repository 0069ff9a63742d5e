"""Has MinGW check the code that uses no Qt, with the flags of a Linux build and no cross-built library.

Usage: check_portable.py BUILD_FOLDER
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMPILER = "x86_64-w64-mingw32-g++-posix"
WINDOWS_FLAGS = ["-DNOMINMAX", "-DWIN32_LEAN_AND_MEAN", "-D_USE_MATH_DEFINES", "-fsyntax-only"]
# These are the same on every system. The rest of /usr/include must stay out of sight.
LIBRARY_HEADERS = ["fmt", "hwy", "nlohmann", "fast_float", "fftw3.h", "portaudio.h"]


def link_headers(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name in LIBRARY_HEADERS:
        (folder / name).unlink(missing_ok=True)
        (folder / name).symlink_to(Path("/usr/include") / name)


def flags_by_source(build: Path) -> dict[Path, list[str]]:
    """Each source that Windows would build, with the flags that it or its POSIX twin has in the build."""
    sources = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        is_ours = source.is_relative_to(ROOT / "core") or source.is_relative_to(ROOT / "gpu")
        if not is_ours or "-DQT_CORE_LIB" in entry["command"]:
            continue
        words = shlex.split(entry["command"])
        flags = words[1 : words.index("-o")]
        sources[source.with_name(source.name.replace("_posix.cpp", "_windows.cpp"))] = flags
        for windows_only in source.parent.glob("*_windows.cpp"):
            sources.setdefault(windows_only, flags)
    return sources


def check(build: Path, source: Path, flags: list[str]) -> bool:
    launcher = ["ccache"] if shutil.which("ccache") else []
    command = [*launcher, COMPILER, *flags, *WINDOWS_FLAGS, "-isystem", "mingw-headers", "-c", str(source)]
    environment = {**os.environ, "CCACHE_BASEDIR": str(ROOT), "CCACHE_NOHASHDIR": "1"}
    result = subprocess.run(command, cwd=build, env=environment, capture_output=True, text=True)
    print(result.stderr, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    link_headers(build / "mingw-headers")
    sources = flags_by_source(build)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(lambda source: check(build, source, sources[source]), sources))
    print(f"{sum(passed)} of {len(passed)} files compile for Windows.")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
