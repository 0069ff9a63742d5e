#pragma once

#include "core/base/error.h"

#include <filesystem>
#include <string>
#include <string_view>

namespace sidelobe {

using Path = std::filesystem::path;

/// All text in the program is UTF-8. These two are the only way between text and paths.
inline Path pathFromUtf8(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

inline std::string toUtf8(const Path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

/// The same file, named without the current folder. MinGW's std::filesystem::absolute and canonical turn
/// `\\server\share` into a folder on the current drive.
Path absolutePath(const Path& path);

/// An input or output error that reads "PATH: CAUSE".
inline Error fileError(const Path& path, const std::string& cause) {
    return {ErrorKind::InputOutput, toUtf8(path) + ": " + cause};
}

} // namespace sidelobe
