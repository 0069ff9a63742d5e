#pragma once

#include "core/batch/inputs.h"
#include "core/platform/file_lock.h"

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
