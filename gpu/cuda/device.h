#pragma once

#include "gpu/cuda/carver.h"
#include "gpu/cuda/device_memory.h"
#include "gpu/cuda/kernels.h"
#include "gpu/cuda/plans.h"
#include "gpu/cuda/uploader.h"
#include "gpu/kernels/parameters.h"

namespace sidelobe::gpu {

/// What lasts from job to job on the current device.
struct Device {
    Device(int index, size_t memoryLimitBytes) : memory(memoryLimitBytes), uploader(index) {}

    /// A job may be this many chunks ahead of the oldest one that is still computing.
    static constexpr int chunksInFlight = 4;
    static constexpr int64_t mostGroupSegments = 16384;

    Stream stream;
    Kernels kernels;
    PlanCache plans;
    DeviceMemory memory;
    Uploader uploader;
    /// Whether the rows that arrived last in each place have been moved on.
    std::vector<Event> landed = std::vector<Event>(Uploader::slotCount);
    /// Where the segment records of each chunk in flight wait for the bus.
    PinnedMemory staging = allocatePinned(chunksInFlight * mostGroupSegments * sizeof(SegmentRecord));
    /// The fused kernel's tables, by size.
    std::map<int64_t, std::vector<float>> twiddles;
};

} // namespace sidelobe::gpu
