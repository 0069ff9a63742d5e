#include "core/live/sources/sample_queue.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace sidelobe {

using std::chrono::system_clock;

SampleQueue::SampleQueue(int64_t frameBytes, size_t halfBytes)
    : frameBytes_(frameBytes), halfBytes_(halfBytes),
      filling_(std::make_unique_for_overwrite<std::byte[]>(halfBytes)),
      taken_(std::make_unique_for_overwrite<std::byte[]>(halfBytes)) {}

void SampleQueue::append(std::span<const std::byte> frames) {
    if (frames.empty() || closed_)
        return;
    if (firstFrames_ == 0) {
        firstArrival_ = system_clock::now();
        firstFrames_ = std::ssize(frames) / frameBytes_;
        // The recording begins with a sample.
        batch_.lostAfter = 0;
    }
    std::byte* const to = filling_.get() + filledBytes_;
    std::memcpy(to, frames.data(), frames.size());
    filledBytes_ += frames.size();
    if (batch_.runs.empty() || batch_.lostAfter > 0)
        batch_.runs.push_back({std::exchange(batch_.lostAfter, 0), {to, 0}});
    std::span<const std::byte>& bytes = batch_.runs.back().bytes;
    bytes = {bytes.data(), bytes.size() + frames.size()};
    changed_.notify_all();
}

void SampleQueue::put(std::span<const std::byte> frames) {
    const std::scoped_lock lock(mutex_);
    if (filledBytes_ + frames.size() <= halfBytes_)
        append(frames);
    else
        batch_.lostAfter += std::ssize(frames) / frameBytes_;
}

void SampleQueue::putWaiting(std::span<const std::byte> frames) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || filledBytes_ + frames.size() <= halfBytes_; });
    append(frames);
}

void SampleQueue::lose(int64_t frames, bool counted) {
    const std::scoped_lock lock(mutex_);
    batch_.lostAfter += frames;
    estimated_ |= !counted && firstFrames_ > 0;
}

void SampleQueue::warn(const std::string& warning) {
    const std::scoped_lock lock(mutex_);
    batch_.warning = warning;
}

void SampleQueue::end(const std::string& failure) {
    const std::scoped_lock lock(mutex_);
    batch_.ended = true;
    batch_.failure = failure;
    changed_.notify_all();
}

SampleQueue::Batch SampleQueue::take(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, patience, [&] { return filledBytes_ > 0 || batch_.ended; });
    Batch batch = batch_;
    batch_.runs.clear();
    std::swap(filling_, taken_);
    filledBytes_ = 0;
    changed_.notify_all();
    return batch;
}

void SampleQueue::close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
}

system_clock::time_point SampleQueue::firstFrameTime(double rateHz) const {
    const std::scoped_lock lock(mutex_);
    // A pipe may give many seconds at once.
    const auto earlier = std::min<std::chrono::duration<double>>(
        std::chrono::duration<double>(double(firstFrames_) / rateHz), firstArrival_ - made_);
    return firstArrival_ - std::chrono::duration_cast<system_clock::duration>(earlier);
}

bool SampleQueue::lossIsEstimated() const {
    const std::scoped_lock lock(mutex_);
    return estimated_;
}

} // namespace sidelobe
