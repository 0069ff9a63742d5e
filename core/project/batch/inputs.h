#pragma once

#include "core/project/batch/plan.h"

#include <vector>

namespace sidelobe {

struct BatchFile {
    Path path;
    /// Its path, starting as the user wrote it, but without the folders above an absolute input.
    std::string name;
    int64_t bytes = 0;
};

struct Listing {
    std::vector<BatchFile> files; ///< in the order of comesBefore(), each once
    int64_t passedOver = 0;       ///< files in the folders that do not match
};

/// The order in which people count: "unit2" before "Unit10". It is the same on every machine.
bool comesBefore(std::string_view one, std::string_view other);

/// The files that are named, and the recordings in and below the folders. In a folder, a recording is a file
/// that matches one of the wildcard patterns or, if there is none, has an extension that Sidelobe reads.
/// Hidden files and the outputs of batches are none. What is missing or cannot be listed is kept, to give an
/// error later. Throws an Error if there is no recording.
Listing listRecordings(const std::vector<Path>& inputs, const std::vector<std::string>& patterns,
                       const Plan& plan, const Control& control = {});

struct Shard {
    int index = 0;
    int count = 1;
};

/// The places of a shard's files in the list. Shards get about the same number of bytes.
std::vector<size_t> filesOfShard(const std::vector<BatchFile>& files, Shard shard);

} // namespace sidelobe
