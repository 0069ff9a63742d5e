"""Puts the library and its programs into the wheel."""

import os
import platform
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class NativeHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
            raise SystemExit(
                "Sidelobe builds from source only on Debian for x86-64. Install its wheel instead."
            )
        root = Path(self.root)
        system = os.environ.get("SIDELOBE_WHEEL_SYSTEM", "linux")
        # With pip's PYTHONPATH, the build's own interpreters would not find their packages.
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        subprocess.run([root / "installer/python/stage.sh", system], check=True, env=environment)
        stage = root / "build/stage/python"
        build_data["force_include"][str(stage / "native")] = "sidelobe/native"
        build_data["tag"] = "py3-none-" + (stage / "platform").read_text().strip()
        build_data["pure_python"] = False
