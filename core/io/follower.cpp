#include "core/io/follower.h"

#include "core/base/platform/cache_file.h"
#include "core/signal/block_reader.h"

#include <algorithm>
#include <functional>

namespace sidelobe {
namespace {

std::vector<FileStamp> stampsOf(std::span<const Path> files) {
    std::vector<FileStamp> stamps(files.size());
    std::ranges::transform(files, stamps.begin(), [](const Path& path) { return InputFile(path).stamp(); });
    return stamps;
}

/// The last few values of the first `count` samples.
std::vector<double> endOf(const SampleSource& source, int64_t count) {
    const int64_t few = std::min<int64_t>(count, 1024);
    std::vector<double> values(few * source.parts());
    BlockReader(source).readValues(count - few, values);
    return values;
}

} // namespace

bool Follower::isAppended(const Recording& now) const {
    const auto grew = [](const Channel& later, const Channel& earlier) {
        return later.name == earlier.name && later.rateHz == earlier.rateHz &&
               later.sampleCount() >= earlier.sampleCount();
    };
    if (!file_ || !std::ranges::equal(now.channels, latest_->channels, grew))
        return false;
    const SampleSource& source = now.channels.front().source;
    const int64_t count = latest_->channels.front().sampleCount();
    // A logger that made its file long beforehand is filling it in.
    if (source.sampleCount() == count && std::ranges::adjacent_find(end_, std::not_equal_to()) == end_.end())
        return false;
    const std::vector<double> end = endOf(source, count);
    return source.file->stamp().number == file_->stamp().number &&
           std::ranges::equal(std::as_bytes(std::span(end)), std::as_bytes(std::span(end_)));
}

std::shared_ptr<const Recording> Follower::poll(const Control& control) {
    // Before the opening, so that what is written meanwhile counts as news for the next call.
    const std::vector<FileStamp> stamps = latest_ ? stampsOf(latest_->files) : std::vector<FileStamp>();
    if (latest_ && stamps == stamps_)
        return latest_;
    Recording now = io::openGrowing(path_, options_, memory_, control);
    const SampleSource lead = now.channels.front().source;
    const bool inPlace = lead.path.extension() != conversionExtension && !lead.supplier;
    const std::shared_ptr<const InputFile> file = !inPlace ? nullptr
                                                  : isAppended(now)
                                                      ? file_
                                                      : std::make_shared<const InputFile>(lead.path);
    for (Channel& channel : now.channels)
        if (file && channel.source.path == lead.path)
            channel.source.file = file;
    end_ = endOf(now.channels.front().source, lead.sampleCount());
    file_ = file;
    stamps_ = stamps;
    return latest_ = std::make_shared<const Recording>(std::move(now));
}

std::shared_ptr<const Recording> Follower::finish(const Control& control) {
    file_.reset();
    stamps_.clear();
    if (latest_ && memory_.tables.empty())
        return poll(control);
    return std::make_shared<const Recording>(openRecording(path_, options_, control));
}

} // namespace sidelobe
