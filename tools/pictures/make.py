"""Makes the manual's pictures. Usage: make.py PROGRAMS_FOLDER [NAME...], or make.py --list

A picture shows the recordings that its page makes, so the page's own commands run first.
NAME.sidelobe, in this folder, is the workspace of the picture NAME.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

HERE = Path(__file__).resolve().parent
DOCS = HERE.parents[1] / "docs"
# The batch page shows this path, so it is not a random one.
FOLDER = Path(tempfile.gettempdir()) / "sidelobe-manual"

WINDOW = "sidelobe --backend cpu --window-size 1280x800 --screenshot picture.png"
# The pictures that are not of a workspace.
COMMANDS = {
    "channels": f"{WINDOW} rig.csv",
    "live": f"{WINDOW} --follow sensor.f32 --rate 48k",
    "report": "pdftoppm -png -singlefile -r 110 -H 622 bearing.pdf picture",
}
PICTURES = {
    "first-steps.md": ["window", "burst", "measurement"],
    "walkthroughs/batch.md": ["batch"],
    "walkthroughs/bearing.md": ["bearing", "report"],
    "walkthroughs/channels.md": ["channels", "transfer"],
    "walkthroughs/clock.md": ["clock"],
    "walkthroughs/converter.md": ["converter"],
    "walkthroughs/hammer.md": ["hammer"],
    "walkthroughs/live.md": ["live"],
    "walkthroughs/radio.md": ["radio"],
    "walkthroughs/run-up.md": ["run-up"],
    "walkthroughs/sound.md": ["sound"],
}


def follow(page: Path) -> None:
    """Some commands fail a limit on purpose, so it is left to tests/docs to check their exit codes."""
    for language, script in re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.M | re.S):
        without_window = ["bash", "-c", "sidelobe() { :; }\n" + script]
        command = without_window if language == "sh" else [sys.executable, "-c", script]
        subprocess.run(command, cwd=FOLDER, capture_output=True)


def make(name: str) -> None:
    if name not in COMMANDS:
        shutil.copy(HERE / f"{name}.sidelobe", FOLDER)
    subprocess.run(COMMANDS.get(name, f"{WINDOW} {name}.sidelobe").split(), cwd=FOLDER, check=True)
    # A palette makes the file much smaller.
    picture = Image.open(FOLDER / "picture.png").convert("RGB")
    picture = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    path = DOCS / "pictures" / f"{name}.png"
    picture.save(path, optimize=True)
    print(f"Wrote {path.relative_to(DOCS.parent)}")


def main(arguments: list[str]) -> None:
    known = [name for names in PICTURES.values() for name in names]
    if arguments == ["--list"]:
        print("\n".join(known))
        return
    if not arguments or not set(arguments[1:]) <= set(known):
        sys.exit(f"{__doc__}The names are {', '.join(known)}.")
    os.environ["PATH"] = f"{Path(arguments[0]).resolve()}:{os.environ['PATH']}"
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    for page, names in PICTURES.items():
        if wanted := [name for name in names if name in (arguments[1:] or known)]:
            FOLDER.mkdir()
            try:
                follow(DOCS / page)
                for name in wanted:
                    make(name)
            finally:
                shutil.rmtree(FOLDER)


if __name__ == "__main__":
    main(sys.argv[1:])
