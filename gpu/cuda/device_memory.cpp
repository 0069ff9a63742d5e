#include "gpu/cuda/device_memory.h"

#include "core/compute/accelerator.h"
#include "core/compute/opening.h"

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

bool DeviceMemory::lengthen(Resident& resident, Pages longer, const Stream& stream) {
    if (longer.rows <= resident.pages.rows) {
        resident.pages.columns = std::move(longer.columns);
        return true;
    }
    longer.rows += longer.rows / 4;
    DeviceBuffer buffer = allocate(longer.bytes());
    if (!buffer.data)
        return false;
    longer.placeAt(buffer.data.get());
    const Pages& old = resident.pages;
    std::ranges::copy(old.held, longer.held.begin());
    for (size_t index = 0; index < old.columns.size(); ++index)
        stream.copy(longer.samples[index], old.samples[index], old.rows * old.columns[index].sampleBytes());
    stream.drain();
    resident.pages = std::move(longer);
    resident.buffer = std::move(buffer);
    return true;
}

std::shared_ptr<Resident> DeviceMemory::resident(Pages wanted, const std::shared_ptr<const InputFile>& file,
                                                 const Stream& stream) {
    const FileStamp stamp = file->stamp();
    const int64_t opening = openingOf(file);
    const auto serves = [&](const auto& old) {
        return !placesIn(old->pages.columns, wanted.columns).empty();
    };
    const auto begins = [&](const auto& old) {
        return old->opening == opening && old.use_count() == 1 && old->pages.pageRows == wanted.pageRows &&
               std::ranges::equal(old->pages.columns, wanted.columns, isStartOf);
    };
    residents_.remove_if([&](const auto& old) {
        return old->stamp != stamp &&
               old->pages.columns.front().path.native() == wanted.columns.front().path.native() &&
               !(old->opening == opening && (serves(old) || begins(old)));
    });
    auto found = std::ranges::find_if(residents_, serves);
    const bool grows = found == residents_.end();
    if (grows)
        found = std::ranges::find_if(residents_, begins);
    if (found != residents_.end()) {
        residents_.splice(residents_.begin(), residents_, found);
        std::shared_ptr<Resident> kept = residents_.front();
        if (!grows || lengthen(*kept, wanted, stream))
            return kept;
        residents_.pop_front();
    }

    // A run over thousands of small files should not leave thousands of allocations.
    constexpr size_t mostResidents = 256;
    while (residents_.size() >= mostResidents && dropOldest()) {
    }
    DeviceBuffer buffer = allocate(wanted.bytes());
    if (!buffer.data)
        return nullptr;
    wanted.placeAt(buffer.data.get());
    return residents_.emplace_front(
        std::make_shared<Resident>(Resident{std::move(wanted), stamp, opening, std::move(buffer)}));
}

} // namespace sidelobe::gpu
