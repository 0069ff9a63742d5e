#pragma once

#include "gpu/cuda/carver.h"
#include "gpu/cuda/device_memory.h"
#include "gpu/cuda/fused_tables.h"
#include "gpu/cuda/kernels.h"
#include "gpu/cuda/plans.h"
#include "gpu/cuda/uploader.h"
#include "gpu/kernels/parameters.h"

namespace sidelobe::gpu {

/// What lasts from job to job on the current device.
struct Device {
    Device(int index, size_t memoryLimitBytes, HostPages ring)
        : kernels(index), memory(memoryLimitBytes), uploader(index, std::move(ring)) {}

    /// A job may be this many chunks ahead of the oldest one that is still computing.
    static constexpr int chunksInFlight = 4;
    /// This many pages of samples may be on their way at once.
    static constexpr size_t pagesInFlight = 12;
    static constexpr int64_t mostGroupSegments = 16384;

    Stream stream;
    Kernels kernels;
    PlanCache plans;
    DeviceMemory memory;
    Uploader uploader;
    /// Whether the rows that arrived last in each place have been moved on.
    std::vector<Event> landed = std::vector<Event>(pagesInFlight);
    /// Where the segment records of each chunk in flight wait for the bus.
    PinnedMemory staging = allocatePinned(chunksInFlight * mostGroupSegments * sizeof(SegmentRecord));
    FusedTables tables{stream};
};

} // namespace sidelobe::gpu
