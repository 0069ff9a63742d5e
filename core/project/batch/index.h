#pragma once

// The list of a finished batch's files and settings, from which its summary can be gathered again.

#include "core/project/batch/summary.h"

namespace sidelobe {

/// The settings, the scale and the files, as the index and the note of a shard hold them.
Json contentsOf(const Summary& summary);
void readSettings(const Json& contents, Summary& summary);
void addFiles(const Json& contents, Summary& summary);

void writeIndex(const Path& folder, const Summary& summary);

/// The settings, the scale and the files. The index holds no path but the files' names, so they are looked
/// for in and above `inputs`, the folder and the current one.
Summary readIndex(const Path& folder, const std::vector<Path>& inputs);

} // namespace sidelobe
