#pragma once

#include "core/base/platform/file.h"
#include "gpu/cuda/handles.h"
#include "gpu/cuda/pages.h"

#include <list>

namespace sidelobe::gpu {

struct DeviceBuffer {
    std::unique_ptr<std::byte, Release<&Libraries::cudaFree>> data;
    size_t bytes = 0;
};

/// Room for all the samples of some channels, which lasts from job to job.
struct Resident {
    Pages pages;
    FileStamp stamp;
    int64_t opening = 0;
    DeviceBuffer buffer;
};

/// All the device memory that jobs use, kept within a limit. Recordings give way, least recently used first.
/// No work may be in flight when any of this is called.
class DeviceMemory {
public:
    explicit DeviceMemory(size_t limitBytes) : limitBytes_(limitBytes) {}

    size_t limitBytes() const { return limitBytes_; }

    /// A job's working arrays. It asks for these first, since they may push a recording out.
    std::byte* scratch(size_t bytes);
    /// One that has these columns, and perhaps others. Null if they do not fit. It does not give way while
    /// the job holds it. What is there of a file that has grown is kept.
    std::shared_ptr<Resident> resident(Pages wanted, const std::shared_ptr<const InputFile>& file,
                                       const Stream& stream);
    /// What is left beside the working arrays, once every recording has given way.
    size_t roomBytes() const { return limitBytes_ - scratch_.bytes; }
    /// What the channels that do not fit stream through.
    std::byte* streaming(size_t bytes);
    void forgetResident() { residents_.clear(); }

private:
    /// Empty if there is no room even with every recording gone.
    DeviceBuffer allocate(size_t bytes);
    /// Returns false if every recording is in use.
    bool dropOldest();
    /// Gives it those columns, with room for more. Returns false if they do not fit beside it.
    bool lengthen(Resident& resident, Pages longer, const Stream& stream);
    std::byte* ensure(DeviceBuffer& buffer, size_t bytes);

    size_t limitBytes_;
    DeviceBuffer scratch_;
    DeviceBuffer streaming_;
    std::list<std::shared_ptr<Resident>> residents_;
};

} // namespace sidelobe::gpu
