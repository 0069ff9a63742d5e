import functools
import warnings

import pytest

import sidelobe


@functools.cache
def has_gpu():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return any(device.backend == "gpu" and device.in_use for device in sidelobe.devices())


@pytest.fixture(autouse=True)
def on_the_cpu():
    sidelobe.configure(backend="cpu")


@pytest.fixture(params=["cpu", "gpu"])
def backend(request, on_the_cpu):
    if request.param == "gpu" and not has_gpu():
        pytest.skip("There is no GPU.")
    sidelobe.configure(backend=request.param)
    return request.param
