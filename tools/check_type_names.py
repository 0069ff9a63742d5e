"""Usage: check_type_names.py ROOT    Refuses two types of one name in one namespace.

The linker would keep the inline functions of only one of them, such as those of a vector, and say nothing.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from check_layers import SUFFIXES, TOPS


def types_in(text: str) -> Iterator[str]:
    """The full names of those that other files can see. It relies on the layout that clang-format gives."""
    namespaces: list[str] = []
    for line in text.splitlines():
        if opening := re.match(r"namespace ?([\w:]*) ?\{", line):
            namespaces.append(opening[1])
        elif line.startswith("} // namespace") and namespaces:
            namespaces.pop()
        elif (known := re.match(r"(?:class|struct|enum class) (\w+)\b(?!::|<)[^;]*\{", line)) and all(
            namespaces
        ):
            yield "::".join([*namespaces, known[1]])


def faults(root: Path) -> list[str]:
    places = defaultdict(set)
    for path in (path for top in TOPS for path in (root / top).rglob("*") if path.suffix in SUFFIXES):
        for name in types_in(path.read_text(encoding="utf-8")):
            places[name].add(path.relative_to(root).as_posix())
    return [
        f"{name} is defined in {' and '.join(sorted(paths))}"
        for name, paths in sorted(places.items())
        if len(paths) > 1
    ]


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or 0)
