#pragma once

#include "core/compute/backend.h"
#include "gpu/cuda/device.h"

namespace sidelobe::gpu {

Report computeSamples(Device& device, const SamplesJob& job, std::span<double> out, const Control& control);

} // namespace sidelobe::gpu
