#pragma once

#include "core/base/platform/file_lock.h"
#include "core/project/batch/inputs.h"

#include <optional>

namespace sidelobe {

/// Keeps other batches out of a folder of results. Only shards of different numbers may share one.
class FolderLock {
public:
    /// Throws an Error if another batch is at work there.
    FolderLock(const Path& folder, std::optional<Shard> shard);

private:
    FileLock file_;
};

} // namespace sidelobe
