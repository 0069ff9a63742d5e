#pragma once

#include "core/base/platform/file.h"
#include "core/signal/sample_source.h"
#include "gpu/cuda/handles.h"

#include <list>

namespace sidelobe::gpu {

struct DeviceBuffer {
    std::unique_ptr<std::byte, Release<&Libraries::cudaFree>> data;
    size_t bytes = 0;
};

/// Room for all of a channel's packed samples, filled a page at a time as jobs need them.
struct Resident {
    SampleSource source;
    FileStamp stamp;
    DeviceBuffer buffer;
    std::vector<bool> pages; ///< whether each is there, or on its way
};

/// All the device memory that jobs use, kept within a limit. Recordings give way, least recently used first.
/// No work may be in flight when any of this is called.
class DeviceMemory {
public:
    explicit DeviceMemory(size_t limitBytes) : limitBytes_(limitBytes) {}

    size_t limitBytes() const { return limitBytes_; }

    /// A job's working arrays. It asks for these first, since they may push a recording out.
    std::byte* scratch(size_t bytes);
    /// Null if the channel does not fit. It does not give way while the job holds it.
    std::shared_ptr<Resident> resident(const SampleSource& source, FileStamp stamp, int64_t pageSamples);
    /// What a channel that does not fit streams through.
    std::byte* streaming(size_t bytes);
    void forgetResident() { residents_.clear(); }

private:
    /// Empty if there is no room even with every recording gone.
    DeviceBuffer allocate(size_t bytes);
    /// Returns false if every recording is in use.
    bool dropOldest();
    std::byte* ensure(DeviceBuffer& buffer, size_t bytes);

    size_t limitBytes_;
    DeviceBuffer scratch_;
    DeviceBuffer streaming_;
    std::list<std::shared_ptr<Resident>> residents_;
};

/// Lays arrays out in one allocation. A first pass with no base finds the size.
class Carver {
public:
    explicit Carver(std::byte* base = nullptr) : base_(base) {}

    template <class Item = std::byte>
    Item* take(size_t count) {
        constexpr size_t alignment = 256;
        const size_t offset = size_;
        size_ += (count * sizeof(Item) + alignment - 1) / alignment * alignment;
        return base_ == nullptr || count == 0 ? nullptr : reinterpret_cast<Item*>(base_ + offset);
    }

    size_t size() const { return size_; }

private:
    std::byte* base_;
    size_t size_ = 0;
};

} // namespace sidelobe::gpu
