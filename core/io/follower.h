#pragma once

#include "core/base/platform/file.h"
#include "core/io/support/memory.h"

namespace sidelobe {

/// Gives snapshots of a recording that another program is writing. Those that only add samples read the same
/// open file, which is how continues() knows them. It is for one thread at a time.
class Follower {
public:
    Follower(Path path, OpenOptions options) : path_(std::move(path)), options_(std::move(options)) {}

    /// The recording as it is now: the last snapshot again if its files are as they were. It throws as
    /// openRecording() does, which for a file that is being written may be over by the next call.
    std::shared_ptr<const Recording> poll(const Control& control = {});
    /// The same once the writer has finished, and so with a last line that has no end. It continues no
    /// snapshot, since the writer may have gone back to any sample.
    std::shared_ptr<const Recording> finish(const Control& control = {});

private:
    /// Whether the file that was open still has the samples of the last snapshot, as far as their end shows.
    bool isAppended(const Recording& now) const;

    Path path_;
    OpenOptions options_;
    io::Memory memory_;
    std::shared_ptr<const Recording> latest_;
    std::shared_ptr<const InputFile> file_; ///< is not watched, since its header may change at any time
    std::vector<FileStamp> stamps_;
    std::vector<double> end_;
};

} // namespace sidelobe
