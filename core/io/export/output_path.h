#pragma once

#include "core/base/path.h"

#include <span>
#include <vector>

namespace sidelobe {

/// In lower case, without the dot.
std::string extensionOf(const Path& path);

/// Throws ErrorKind::Usage, with the choices, unless the path has one of these extensions.
void requireExtension(const Path& path, const std::vector<std::string>& extensions);

/// The path itself or, for SigMF, the data file and then the metadata file.
std::vector<Path> filesWrittenFor(const Path& output);

/// Throws if writing `output`, or the other half of a SigMF pair, would replace one of `inputs`.
void refuseToOverwrite(const Path& output, std::span<const Path> inputs);

} // namespace sidelobe
