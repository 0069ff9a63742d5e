#pragma once

#include "core/compute/backend.h"
#include "core/compute/gpu_status.h"

#include <memory>

namespace sidelobe {

/// A refusal that leaves the device as it was, so the worker need not be restarted.
class JobTooLarge : public Error {
public:
    explicit JobTooLarge(const std::string& message) : Error(ErrorKind::GpuUnusable, message) {}
};

/// A back end on the far side of a bus, as the worker process holds it. It is used by one thread.
class Accelerator : public Backend {
public:
    virtual BusRates measureBus(const Control& control) = 0;
    virtual void forgetResident() = 0;
    /// Names the lasting memory that arrays and results will lie in, so that it can be pinned. Any earlier
    /// memory is let go, and an empty span names none.
    virtual void useHostMemory(std::span<std::byte> memory) = 0;
};

/// The outcome of looking for a device. There is an accelerator if the status is usable.
struct OpenedAccelerator {
    GpuStatus status;
    std::unique_ptr<Accelerator> accelerator;
};

} // namespace sidelobe
