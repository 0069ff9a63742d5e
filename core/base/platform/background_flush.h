#pragma once

#include "core/base/platform/file.h"

#include <future>

namespace sidelobe {

/// Has the disk work while a long file is made, so that commit() has little left to wait for. It must end
/// before the file does. Both functions throw what an earlier flush threw.
class BackgroundFlush {
public:
    /// Call it after each write.
    void keepUp(OutputFile& file);
    /// Call it before commit().
    void finish();

private:
    std::future<void> flushing_;
    int64_t flushedBytes_ = 0;
};

} // namespace sidelobe
