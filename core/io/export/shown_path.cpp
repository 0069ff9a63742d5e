#include "core/io/export/shown_path.h"

#include "core/base/platform/cache_file.h"
#include "core/base/platform/system.h"

#include <algorithm>

namespace sidelobe {

std::string shownPath(const Path& path) {
    return toUtf8(path.has_root_path() ? path.filename() : path);
}

std::string withoutFolders(std::string message, std::vector<Path> folders) {
    constexpr std::string_view separators = "/\\";
    if (message.find_first_of(separators) == std::string::npos)
        return message;
    folders.insert(folders.end(), {cacheFolderAt(CachePlace::Usual).parent_path(),
                                   cacheFolderAt(CachePlace::Temporary).parent_path(), moduleFolder()});
    std::ranges::sort(folders, std::greater(), [](const Path& folder) { return folder.native().size(); });
    for (const Path& folder : folders) {
        if (!folder.has_root_path() || !folder.has_relative_path())
            continue;
        const std::string start = toUtf8(folder);
        for (size_t at = message.find(start); at != std::string::npos; at = message.find(start, at + 1)) {
            const size_t end = at + start.size();
            if ((at == 0 || message[at - 1] == ' ' || message[at - 1] == '(') && end < message.size() &&
                separators.find(message[end]) != std::string_view::npos)
                message.erase(at, start.size() + 1);
        }
    }
    return message;
}

} // namespace sidelobe
