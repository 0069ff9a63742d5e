"""Where the work is done, for the whole process."""

import ctypes
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ._calls import call, compute, last_backend_code, options_text
from ._errors import UsageError
from ._native import DeviceInfo, library

Backend = Literal["auto", "cpu", "gpu"]
_BACKENDS: tuple[Backend, ...] = ("auto", "cpu", "gpu")
_default_backend = 0
_options: bytes | None = None


@dataclass(frozen=True)
class Device:
    backend: Backend
    index: int
    name: str
    in_use: bool
    memory_bytes: int
    compute_capability: int


def backend_code(backend: Backend | None = None) -> int:
    if backend is None:
        return _default_backend
    if backend not in _BACKENDS:
        raise UsageError(f'The backend must be "auto", "cpu" or "gpu", not {backend!r}.')
    return _BACKENDS.index(backend)


def _nvidia_folders() -> list[str]:
    """Where NVIDIA's wheels keep cudart and cuFFT. The current folder is not searched."""
    last = "bin" if sys.platform == "win32" else "lib"
    roots = [Path(entry, "nvidia") for entry in sys.path if Path(entry).is_absolute()]
    folders = [root / part / last for root in roots for part in ("cuda_runtime", "cufft")]
    return [str(folder) for folder in folders if folder.is_dir()]


def configure(
    *,
    backend: Backend = "auto",
    threads: int | None = None,
    gpu_device: int | None = None,
    gpu_memory: int | None = None,
) -> None:
    """Sets the back end for calls that name none, the CPU's threads, the GPU, and its most memory in MiB.

    What is left out returns to its default.
    """
    global _default_backend, _options
    code = backend_code(backend)
    limits = {"threads": threads, "gpu_device": gpu_device, "gpu_memory": gpu_memory}
    options = options_text({**limits, "gpu_libraries": _nvidia_folders() or ""})
    # New options end the GPU worker.
    if options != _options:
        call(library.sidelobe_configure, options)
    _default_backend, _options = code, options


def release_gpu() -> None:
    """Ends the GPU worker, which frees the GPU's memory. A later call starts another."""
    call(library.sidelobe_release_gpu)


def last_backend() -> Backend | None:
    """The back end that really did this thread's last computation."""
    code = last_backend_code()
    return _BACKENDS[code] if code else None


def devices() -> list[Device]:
    """The CPU, and then each GPU. If no GPU can be used, a warning says why and what to do."""
    count = ctypes.c_int()
    compute(library.sidelobe_device_count, count)
    found = []
    for index in range(count.value):
        info = DeviceInfo(ctypes.sizeof(DeviceInfo))
        compute(library.sidelobe_get_device, index, info, warns=False)
        name = info.name.decode(errors="replace")
        backend = _BACKENDS[info.backend]
        found.append(
            Device(backend, info.index, name, bool(info.in_use), info.memory_bytes, info.compute_capability)
        )
    return found


def analyses() -> dict[str, dict[str, Any]]:
    """Every analysis by its name, with its title, summary, inputs and parameters."""
    return {entry["name"]: entry for entry in json.loads(library.sidelobe_analyses_json())["analyses"]}


configure()
