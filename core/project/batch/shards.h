#pragma once

// The notes that finished shards leave in a batch's folder.

#include "core/project/batch/inputs.h"
#include "core/project/batch/summary.h"

namespace sidelobe {

/// Until a shard has finished again, its earlier note must not count.
void withdrawShard(const Path& folder, Shard shard);

/// `files` are those of all shards.
void noteShard(const Path& folder, Shard shard, const std::vector<BatchFile>& files, const Summary& own);

/// The settings, the scale and the files of all shards of the latest run.
Summary joinShards(const Path& folder);

} // namespace sidelobe
