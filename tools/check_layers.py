"""Usage: check_layers.py ROOT    Refuses an #include of a folder that the includer's target does not link.

All libraries share one include root, so the compiler cannot tell. The layers are those of the CMakeLists.txt
files: a folder may use what it links, and what those link as PUBLIC.
"""

import graphlib
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

TOPS = ("core", "gpu", "ui", "app")
SUFFIXES = (".h", ".cpp", ".cu", ".cuh")


@dataclass
class Layer:
    library: str | None = None
    public: set[str] = field(default_factory=set)
    private: set[str] = field(default_factory=set)


def read_layer(text: str) -> Layer:
    layer = Layer()
    for command, arguments in re.findall(r"(sidelobe_library|target_link_libraries)\(([^)]*)\)", text):
        target, *words = arguments.split()
        if command == "sidelobe_library" or target.startswith("sl_"):
            layer.library = target.removeprefix("sl_")
        links = layer.private
        for word in words:
            if word in ("PUBLIC", "PRIVATE"):
                links = layer.public if word == "PUBLIC" else layer.private
            elif word.startswith("sl_"):
                links.add(word.removeprefix("sl_"))
    return layer


def faults(root: Path) -> list[str]:
    lists = (path for top in TOPS for path in (root / top).rglob("CMakeLists.txt"))
    layers = {path.parent: read_layer(path.read_text(encoding="utf-8")) for path in lists}
    libraries = {layer.library: layer for layer in layers.values() if layer.library}
    try:
        links = {name: (layer.public | layer.private) - {name} for name, layer in libraries.items()}
        graphlib.TopologicalSorter(links).prepare()
    except graphlib.CycleError as cycle:
        return [f"These libraries link each other: {', '.join(cycle.args[1])}"]

    def reach(names: set[str]) -> set[str]:
        return names.union(*(reach(libraries[name].public) for name in names))

    def layer_of(path: Path) -> Layer | None:
        return next((layers[folder] for folder in path.parents if folder in layers), None)

    found = []
    for source in sorted(path for top in TOPS for path in (root / top).rglob("*") if path.suffix in SUFFIXES):
        own = layer_of(source) or Layer()
        allowed = reach(own.public | own.private)
        for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
            include = re.match(r'\s*#\s*include "(.+/.+)"', line)
            if include is None or not (root / include[1]).exists():
                continue
            other = layer_of(root / include[1])
            if other is not own and (other is None or other.library not in allowed):
                found.append(f"{source.relative_to(root)}:{number}: its folder may not use {include[1]}")
    return found


if __name__ == "__main__":
    messages = faults(Path(sys.argv[1]))
    sys.exit("\n".join(messages) if messages else 0)
