#pragma once

#include "core/compute/gpu_status.h"

namespace sidelobe::gpu {

/// What NVIDIA's libraries say of this PC. Versions are CUDA's numbers, 12090 for 12.9, and 0 for none.
struct Findings {
    std::string libraryFailure;
    int driverVersion = 0;
    int runtimeVersion = 0;
    std::string cufftVersion;
    std::vector<int> architectures;
    /// CUDA's words for why it lists no device, if it has any.
    std::string deviceFailure;
    bool driverIsInsufficient = false;
    std::vector<GpuDevice> devices;
};

Findings probe();

/// Whether that device can be used, and if not, why and what to do.
GpuStatus judge(const Findings& findings, int device);

} // namespace sidelobe::gpu
