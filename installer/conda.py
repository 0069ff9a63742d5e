"""Usage: conda.py FOLDER PLATFORM SPEC...    Installs packages of conda-forge into a folder."""

import asyncio
import sys
import tempfile

import rattler


async def install(folder: str, platform: str, specs: list[str]) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(
        ["conda-forge"], specs, platforms=[platform, "noarch"], virtual_packages=machine
    )
    with tempfile.TemporaryDirectory() as cache:
        await rattler.install(
            records, folder, cache_dir=cache, platform=rattler.Platform(platform), show_progress=False
        )


asyncio.run(install(sys.argv[1], sys.argv[2], sys.argv[3:]))
