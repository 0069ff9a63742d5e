#pragma once

#include "core/compute/backend.h"
#include "gpu/cuda/device.h"

namespace sidelobe::gpu {

/// As Backend::together().
std::vector<Report> computeTogether(Device& device, std::span<const ListedJob> jobs, const Control& control);

} // namespace sidelobe::gpu
