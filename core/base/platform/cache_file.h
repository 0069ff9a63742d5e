#pragma once

// The files that the program keeps for itself. No other user can read them.

#include "core/base/platform/file.h"

#include <string>

namespace sidelobe {

/// Small texts in the cache folder, whose loss costs only time. A missing one reads as empty.
std::string readCacheFile(const std::string& name);
/// Returns false if the cache cannot be written.
bool writeCacheFile(const std::string& name, const std::string& text);

/// The user's cache folder, and the temporary one that stands in when that cannot be written.
enum class CachePlace { Usual, Temporary };

/// The folder in the cache that holds conversions, and the extension of each.
inline constexpr const char* conversionsName = "converted";
inline constexpr const char* conversionExtension = ".samples";

Path cacheFolderAt(CachePlace place);

/// A file in a folder of the cache, at the first place from `first` on that can be written. When the disk
/// is full, conversions give way to it.
std::unique_ptr<OutputFile> createCacheFile(const std::string& folder, const std::string& name,
                                            CachePlace first = CachePlace::Usual);

/// The size of all conversions in a folder.
int64_t conversionBytes(const Path& folder);
/// Removes conversions that are not in use, the least recently used first, until that many bytes are freed or
/// none is left. Returns the bytes freed.
int64_t evictConversions(const Path& folder, int64_t bytes);

} // namespace sidelobe
