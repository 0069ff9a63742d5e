"""What a reader types into: a shell and a Python interpreter that share one empty folder."""

import os
import select
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAMS = Path(os.environ["SIDELOBE_CLI"]).resolve().parent
PATIENCE_SECONDS = 180

# Each interpreter reads a line, runs the file `command` into the file `printed`, and answers with a status.
SHELL = """
set -o pipefail
while read -r _; do
    source "$0/command" </dev/null &>"$0/printed"
    status=$?
    echo $((status == 141 ? 0 : status))  # `head` may close a pipe early
done
"""
PYTHON = """
import pathlib, sys, traceback
from contextlib import redirect_stderr, redirect_stdout
folder, names = pathlib.Path(sys.argv[1]), {"__name__": "__main__"}
while sys.stdin.readline():
    with open(folder / "printed", "w") as out, redirect_stdout(out), redirect_stderr(out):
        try:
            exec((folder / "command").read_text(), names)
            status = 0
        except Exception:
            traceback.print_exc()
            status = 1
    print(status, flush=True)
"""
INTERPRETERS = {"sh": ["bash", "-c", SHELL], "python": [sys.executable, "-B", "-c", PYTHON]}

# The window would wait for its user. With a screenshot it opens, computes and ends.
WINDOW = """#!/bin/bash
[[ " $* " =~ \\ --(screenshot|render|help|version)\\  ]] || set -- "$@" --screenshot '{picture}'
exec '{program}' "$@"
"""


class Terminal:
    def __init__(self):
        self.scratch = tempfile.TemporaryDirectory()
        self.private = Path(self.scratch.name)
        self.folder = self.private / "work"
        self.folder.mkdir()
        self.processes = {}

        self.programs = self.private / "bin"
        self.programs.mkdir()
        (self.programs / "sidelobe-cli").symlink_to(PROGRAMS / "sidelobe-cli")
        (self.programs / "python3").symlink_to(sys.executable)
        window = self.programs / "sidelobe"
        window.write_text(WINDOW.format(picture=self.private / "window.png", program=PROGRAMS / "sidelobe"))
        window.chmod(0o755)

        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")},
            **{f"XDG_{kind}_HOME": str(self.private / kind) for kind in ("CONFIG", "DATA", "CACHE")},
            "HOME": str(self.private),
            "PATH": f"{self.programs}:{os.environ['PATH']}",
            "PYTHONPATH": str(PROGRAMS.parent / "python"),
            "SIDELOBE_CACHE_DIR": str(self.private / "CACHE" / "sidelobe"),
            "QT_QPA_PLATFORM": "offscreen",
            "MPLBACKEND": "agg",
            "CUDA_VISIBLE_DEVICES": "",
        }

    def pose_as_clone(self):
        """Puts the programs where a build leaves them."""
        (self.folder / "build" / "release").mkdir(parents=True)
        (self.folder / "build" / "release" / "bin").symlink_to(self.programs)

    def run(self, language, command):
        """Gives the exit code, and all that was printed."""
        if language not in self.processes:
            self.processes[language] = subprocess.Popen(
                [*INTERPRETERS[language], self.private],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
                start_new_session=True,
            )
        process = self.processes[language]
        (self.private / "command").write_text(command)
        process.stdin.write(b"\n")
        if not select.select([process.stdout], [], [], PATIENCE_SECONDS)[0]:
            raise TimeoutError(f"This did not end:\n{command}")
        status = process.stdout.readline()
        printed = (self.private / "printed").read_text(errors="replace")
        if not status:
            raise ChildProcessError(f"This ended its interpreter:\n{command}{printed}")
        return int(status), printed

    def close(self):
        for process in self.processes.values():
            # The group includes whatever a page left running in the background.
            os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
        self.scratch.cleanup()
