#pragma once

#include "core/compute/backend.h"
#include "gpu/cuda/device.h"

namespace sidelobe::gpu {

/// As Backend::together().
std::vector<JobReport> computeTogether(Device& device, std::span<const ListedJob> jobs,
                                       const Control& control);

} // namespace sidelobe::gpu
