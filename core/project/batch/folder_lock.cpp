#include "core/project/batch/folder_lock.h"

#include "core/project/batch/store.h"

#include <limits>

namespace sidelobe {

FolderLock::FolderLock(const Path& folder, std::optional<Shard> shard)
    : file_(folder / resultsName / ".lock", FileLock::IfMissing::Create) {
    // Where there are no locks, two batches repeat each other's work, but each file is written whole.
    if ((shard ? file_.take(shard->index, 1) : file_.take(0, std::numeric_limits<int>::max())) ==
        Locking::Busy)
        throw fileError(
            folder, "another batch is running in this folder. Wait for it to end, or choose another folder.");
}

} // namespace sidelobe
