#pragma once

// Reports and results are passed on to others, and a file's folders tell of users, customers and servers.

#include "core/base/path.h"

#include <vector>

namespace sidelobe {

/// A relative path as it is, and of an absolute one only the file's name.
std::string shownPath(const Path& path);

/// The message, with these folders taken off the paths that start with them. So are the cache's folders and
/// the program's own.
std::string withoutFolders(std::string message, std::vector<Path> folders);

} // namespace sidelobe
