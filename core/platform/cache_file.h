#pragma once

#include <string>

namespace sidelobe {

/// Small texts in the cache folder, whose loss costs only time. A missing one reads as empty.
std::string readCacheFile(const std::string& name);
/// Returns false if the cache cannot be written.
bool writeCacheFile(const std::string& name, const std::string& text);

} // namespace sidelobe
