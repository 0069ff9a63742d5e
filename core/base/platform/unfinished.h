#pragma once

// The temporary files that outputs are written under, and how none of them is left behind.

#include "core/base/path.h"

namespace sidelobe {

/// A new hidden name that ends in .part.
std::string unfinishedName();

void noteUnfinished(const Path& path);
void forgetUnfinished(const Path& path);
/// Removes the files that are noted, and ends the process without unwinding.
[[noreturn]] void exitWithoutUnfinished(int exitCode);

/// Removes the temporary files in a folder whose writers have gone.
void sweep(const Path& folder);
/// The same, unless this process has lately swept that folder.
void sweepIfDue(const Path& folder);

/// Returns whether the file was removed.
bool removeUnlessInUse(const Path& path);

} // namespace sidelobe
