#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sidelobe {

/// Why the GPU cannot be used.
enum class GpuReason {
    None,
    NotBuilt,
    WorkerMissing,
    LibraryMissing,
    NoDriver,
    DriverTooOld,
    NoDevice,
    DeviceTooOld,
    SelfTestFailed
};

/// The name in `doctor`'s JSON, such as "no_driver". Empty for None.
const char* nameOf(GpuReason reason);

struct GpuDevice {
    int index = 0;
    std::string name;
    int64_t memoryBytes = 0;
    int computeCapability = 0; ///< 86 for 8.6
};

/// All that is known about the GPU. A version is empty if it could not be read.
struct GpuStatus {
    GpuReason reason = GpuReason::None;
    std::string message;
    std::string fix;           ///< what a technician can do; empty if the GPU is usable
    std::string driverVersion; ///< the newest CUDA that the driver supports, such as "12.4"
    std::string runtimeVersion;
    std::string cufftVersion;
    std::vector<int> architectures; ///< the compute capabilities in the fatbin
    std::vector<GpuDevice> devices;
    int device = 0; ///< the index of the one in use

    bool usable() const { return reason == GpuReason::None; }
};

/// What the user may choose about the GPU.
struct GpuOptions {
    int device = 0;
    int64_t memoryLimitBytes = 0; ///< the most device memory for samples and work; 0 for what is free
    bool operator==(const GpuOptions&) const = default;
};

/// Between pinned host memory and the device.
struct BusRates {
    double uploadBytesPerSecond = 0;
    double downloadBytesPerSecond = 0;
};

} // namespace sidelobe
