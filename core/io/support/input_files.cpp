#include "core/io/support/input_files.h"

namespace sidelobe::io {

const std::shared_ptr<const InputFile>& InputFiles::shared(const Path& path) {
    const Path absolute = absolutePath(path);
    if (!files_.contains(absolute)) {
        const auto file = std::make_shared<InputFile>(path);
        file->watch();
        files_.emplace(absolute, file);
    }
    return files_.at(absolute);
}

std::string InputFiles::stateOf(const Recording& recording) {
    std::string state;
    for (const Path& path : recording.files)
        state += open(path).watchedState() + ';';
    return state;
}

void InputFiles::checkUnchanged() const {
    for (const auto& [path, file] : files_) {
        if (InputFile(path).stamp().number != file->stamp().number)
            throw replacedWhileOpening(file->path());
        file->checkUnchanged();
    }
}

void InputFiles::attachTo(Recording& recording) {
    for (Channel& channel : recording.channels)
        if (!channel.source.file && !channel.source.supplier)
            channel.source.file = shared(channel.source.path);
}

Error replacedWhileOpening(const Path& path) {
    return fileError(path, "was replaced while it was being opened. Open it again.");
}

} // namespace sidelobe::io
