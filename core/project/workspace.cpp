#include "core/project/workspace.h"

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

const DerivedChannel* Workspace::derivedChannel(int id) const {
    const auto found = std::ranges::find(derived, id, &DerivedChannel::id);
    return found == derived.end() ? nullptr : &*found;
}

DerivedChannel* Workspace::derivedChannel(int id) {
    return const_cast<DerivedChannel*>(std::as_const(*this).derivedChannel(id));
}

const std::vector<Annotation>& Workspace::annotationsOf(int id) const {
    return file(id) ? file(id)->annotations : derivedChannel(id)->annotations;
}

std::vector<Annotation>& Workspace::annotationsOf(int id) {
    return const_cast<std::vector<Annotation>&>(std::as_const(*this).annotationsOf(id));
}

int Workspace::unusedId() const {
    int id = 0;
    for (const FileEntry& entry : files)
        id = std::max(id, entry.id + 1);
    for (const DerivedChannel& entry : derived)
        id = std::max(id, entry.id + 1);
    return id;
}

int Workspace::addFile(Path path, OpenOptions options) {
    files.push_back({unusedId(), std::move(path), std::move(options)});
    return files.back().id;
}

void Workspace::removeFile(int id) {
    std::erase_if(files, [&](const FileEntry& entry) { return entry.id == id; });
    std::erase_if(derived, [&](const DerivedChannel& entry) { return entry.id == id; });
    std::erase_if(inputs, [&](const NamedInput& input) { return input.channel.file == id; });
    std::erase_if(overlays, [&](ChannelRef overlay) { return overlay.file == id; });
    for (Pane& pane : settings.arrangement.panes)
        std::erase_if(pane.channels, [&](ChannelRef channel) { return channel.file == id; });
    if (active && active->file == id)
        active = files.empty() ? std::nullopt : std::optional(ChannelRef{files.back().id, 0});
}

Path relocated(const Path& missing, const Path& from, const Path& to) {
    const Path candidate = to.parent_path() / missing.lexically_relative(from.parent_path());
    std::error_code ignored;
    return std::filesystem::is_regular_file(candidate, ignored) ? candidate : Path();
}

} // namespace sidelobe
