#include "core/compute/gpu_status.h"

namespace sidelobe {

const char* nameOf(GpuReason reason) {
    switch (reason) {
    case GpuReason::NotBuilt: return "not_built";
    case GpuReason::WorkerMissing: return "worker_missing";
    case GpuReason::LibraryMissing: return "library_missing";
    case GpuReason::NoDriver: return "no_driver";
    case GpuReason::DriverTooOld: return "driver_too_old";
    case GpuReason::NoDevice: return "no_device";
    case GpuReason::DeviceTooOld: return "device_too_old";
    case GpuReason::SelfTestFailed: return "self_test_failed";
    default: return "";
    }
}

} // namespace sidelobe
