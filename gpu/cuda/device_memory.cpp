#include "gpu/cuda/device_memory.h"

#include "core/compute/accelerator.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe::gpu {

bool DeviceMemory::dropOldest() {
    const auto unused = std::find_if(residents_.rbegin(), residents_.rend(),
                                     [](const auto& resident) { return resident.use_count() == 1; });
    if (unused == residents_.rend())
        return false;
    residents_.erase(std::next(unused).base());
    return true;
}

DeviceBuffer DeviceMemory::allocate(size_t bytes) {
    if (scratch_.bytes + streaming_.bytes + bytes > limitBytes_)
        return {};
    for (;;) {
        size_t used = scratch_.bytes + streaming_.bytes;
        for (const auto& resident : residents_)
            used += resident->buffer.bytes;
        if (used + bytes <= limitBytes_) {
            void* data = nullptr;
            const cudaError_t status = api().cudaMalloc(&data, bytes);
            if (status != cudaErrorMemoryAllocation) {
                check(status, "allocating memory");
                return {decltype(DeviceBuffer::data)(static_cast<std::byte*>(data)), bytes};
            }
            // Another program has taken memory since the limit was set.
            api().cudaGetLastError();
        }
        if (!dropOldest())
            return {};
    }
}

std::byte* DeviceMemory::ensure(DeviceBuffer& buffer, size_t bytes) {
    const bool hoards = buffer.bytes > bytes && buffer.bytes > limitBytes_ / 4;
    if (buffer.bytes < bytes || hoards) {
        buffer = {};
        buffer = allocate(bytes);
    }
    if (buffer.bytes < bytes)
        throw JobTooLarge(
            fmt::format("The GPU has too little memory for this job, which needs {} MiB; at most {} MiB may "
                        "be used. A smaller FFT size needs less.",
                        (scratch_.bytes + bytes + (1 << 20) - 1) >> 20, limitBytes_ >> 20));
    return buffer.data.get();
}

std::byte* DeviceMemory::scratch(size_t bytes) {
    if (bytes > scratch_.bytes)
        streaming_ = {};
    return ensure(scratch_, bytes);
}

std::byte* DeviceMemory::streaming(size_t bytes) {
    return ensure(streaming_, bytes);
}

std::shared_ptr<Resident> DeviceMemory::resident(const SampleSource& source, FileStamp stamp,
                                                 int64_t pageSamples) {
    // Stored samples stay the same when a calibration changes.
    SampleSource stored = withoutScaling(source);
    // Each job borrows the file anew, and the stamp says which one it is.
    stored.file.reset();
    residents_.remove_if(
        [&](const auto& old) { return old->source.path == source.path && old->stamp != stamp; });
    const auto found = std::find_if(residents_.begin(), residents_.end(),
                                    [&](const auto& resident) { return resident->source == stored; });
    if (found != residents_.end()) {
        residents_.splice(residents_.begin(), residents_, found);
        return residents_.front();
    }

    // A run over thousands of small files should not leave thousands of allocations.
    constexpr size_t mostResidents = 256;
    if (residents_.size() >= mostResidents)
        dropOldest();
    const int64_t samples = source.sampleCount();
    DeviceBuffer buffer = allocate(size_t(samples) * source.sampleBytes());
    if (!buffer.data)
        return nullptr;
    const std::vector<bool> pages((samples + pageSamples - 1) / pageSamples);
    return residents_.emplace_front(
        std::make_shared<Resident>(Resident{stored, stamp, std::move(buffer), pages}));
}

} // namespace sidelobe::gpu
