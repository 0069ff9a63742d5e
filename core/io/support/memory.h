#pragma once

#include "core/io/open.h"

#include <map>
#include <random>

namespace sidelobe::io {

struct TableProgress;

/// What readers keep from one opening of a growing file to the next.
struct Memory {
    std::string name = std::to_string(std::random_device()());
    /// By the offset of the table's first row, and by what is stored of it.
    std::map<std::pair<int64_t, int>, std::shared_ptr<TableProgress>> tables;
};

/// As openRecording(), for a file that is being written. A row of text counts once its line has ended.
Recording openGrowing(const Path& path, const OpenOptions& options, Memory& memory, const Control& control);

} // namespace sidelobe::io
