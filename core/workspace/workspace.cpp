#include "core/workspace/workspace.h"

#include <algorithm>
#include <utility>

namespace sidelobe {

const FileEntry* Workspace::file(int id) const {
    const auto found = std::ranges::find(files, id, &FileEntry::id);
    return found == files.end() ? nullptr : &*found;
}

FileEntry* Workspace::file(int id) {
    return const_cast<FileEntry*>(std::as_const(*this).file(id));
}

int Workspace::addFile(Path path, OpenOptions options) {
    const int id = files.empty() ? 0 : std::ranges::max(files, {}, &FileEntry::id).id + 1;
    files.push_back({id, std::move(path), std::move(options)});
    return id;
}

void Workspace::removeFile(int id) {
    std::erase_if(files, [&](const FileEntry& entry) { return entry.id == id; });
    std::erase_if(overlays, [&](ChannelRef overlay) { return overlay.file == id; });
    if (active && active->file == id)
        active = files.empty() ? std::nullopt : std::optional(ChannelRef{files.back().id, 0});
}

Path relocated(const Path& missing, const Path& from, const Path& to) {
    const Path candidate = to.parent_path() / missing.lexically_relative(from.parent_path());
    std::error_code ignored;
    return std::filesystem::is_regular_file(candidate, ignored) ? candidate : Path();
}

} // namespace sidelobe
