"""What the trial of a package holds it to: the answers of the program in SIDELOBE_CLI.

package_kit.py write    Writes the folder `kit`: a file of every format, the rig, and commands.txt.
package_kit.py check    Fails unless each N.answer there agrees with our own answer to command number N.
"""

import json
import math
import subprocess
import sys
from itertools import groupby, islice
from pathlib import Path

from rig import NEEDS, write_rig
from support import PROGRAM

KIT = Path("kit")


def write():
    def answer(*words):
        return json.loads(subprocess.run([PROGRAM, *words], check=True, capture_output=True).stdout)

    (KIT / "formats").mkdir(parents=True)
    subprocess.run([PROGRAM.with_name("sidelobe-samples"), KIT / "formats"], check=True)
    paths = sorted((KIT / "formats").iterdir(), key=lambda path: (path.suffix, path.name))
    # A start under Wine is slow, and there are hundreds of text files.
    paths = [path for _, alike in groupby(paths, lambda path: path.suffix) for path in islice(alike, 12)]
    commands = [["info", str(path), "--stats", "--json"] for path in paths]
    rig = [str(KIT / "rig.wav"), "--unit=g", "--json"]
    write_rig(rig[0])
    answer("baseline", *rig, "--end=1.5", "-o", KIT / "good.json")
    needs = {**NEEDS, "deviation": {"baseline": KIT / "good.json"}}
    for name in (entry["name"] for entry in answer("analyses", "--json")["analyses"]):
        commands.append(
            ["measure", name, *rig, *(f"--{key}={value}" for key, value in needs.get(name, {}).items())]
        )
    (KIT / "commands.txt").write_text("".join("\t".join(words) + "\n" for words in commands))
    (KIT / "answers.json").write_text(json.dumps([answer(*words) for words in commands]))


def differences(ours, theirs, key):
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        # These name paths, or tell how the work went.
        for name in ours.keys() - {"file", "baseline", "timing", "backend_note", "warnings", "notes"}:
            yield from differences(ours[name], theirs[name], f"{key}.{name}")
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            yield from differences(*pair, f"{key}.{index}")
    elif isinstance(ours, float) and isinstance(theirs, float):
        if not math.isclose(ours, theirs, rel_tol=1e-3, abs_tol=1e-9):
            yield f"{key} is {theirs}, not {ours}"
    elif ours != theirs:
        yield f"{key} is {theirs!r:.200}, not {ours!r:.200}"


def check():
    commands = (KIT / "commands.txt").read_text().splitlines()
    found = []
    for number, ours in enumerate(json.loads((KIT / "answers.json").read_text())):
        theirs = json.loads((KIT / f"{number}.answer").read_text())
        found += differences(ours, theirs, " ".join(commands[number].split("\t")[:2]))
    if found:
        sys.exit("\n".join(found[:40]))


{"write": write, "check": check}[sys.argv[1]]()
