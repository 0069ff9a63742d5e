#pragma once

#include "core/base/platform/file.h"
#include "core/signal/recording.h"

#include <map>

namespace sidelobe::io {

/// The files of one recording. Each is opened once and watched, and all of its channels read from that.
class InputFiles {
public:
    const InputFile& open(const Path& path) { return *shared(path); }

    /// Of the recording's files, as they were when they were opened.
    std::string stateOf(const Recording& recording);
    /// Readers and their libraries also open files by name. This throws if they may have met other contents.
    void checkUnchanged() const;
    /// Gives each source that has none its open file.
    void attachTo(Recording& recording);

private:
    const std::shared_ptr<const InputFile>& shared(const Path& path);

    std::map<Path, std::shared_ptr<const InputFile>> files_; ///< by absolute path
};

Error replacedWhileOpening(const Path& path);

} // namespace sidelobe::io
