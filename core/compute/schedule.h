#pragma once

#include "core/compute/frames_job.h"
#include "core/compute/pooling.h"

#include <functional>
#include <span>

namespace sidelobe {

/// A few frames in a row that lie in one column of every output. Their powers may be summed in float, and
/// they share one block scale. A job's segments depend on the job alone, so its rounding does too.
struct Segment {
    int64_t firstFrame = 0;
    int64_t firstSample = 0;
    int64_t endSample = 0;
    int32_t frames = 0;
};

/// A stretch of samples, and the work to do on it.
struct Chunk {
    int64_t firstSample = 0;
    int64_t endSample = 0;
    std::vector<Segment> segments;
    /// The samples whose envelope is this chunk's to take. Each belongs to one chunk.
    int64_t envelopeFirst = 0;
    int64_t envelopeEnd = 0;
    double progress = 0; ///< of the job, once this chunk is done
};

/// Cuts a job into chunks, in order.
class Schedule {
public:
    /// A segment holds at most 32 frames, and unless it is one frame, at most `segmentPoints` points.
    explicit Schedule(const FramesJob& job, int64_t segmentPoints = 1);

    /// The next chunk, or none at the end. It spans more than `maxSamples` only if one segment does.
    std::optional<Chunk> next(int64_t maxSamples, int64_t maxSegments);

    /// The same, but each segment goes to `take` instead of the chunk's list.
    std::optional<Chunk> next(int64_t maxSamples, int64_t maxSegments,
                              const std::function<void(const Segment&)>& take);

    int32_t maxSegmentFrames() const { return maxSegmentFrames_; }
    int64_t maxSegmentSamples() const;
    int64_t frames() const { return cuts_.empty() ? 0 : cuts_.back() - cuts_.front(); }

private:
    Segment peek();

    const FramesJob& job_;
    std::vector<int64_t> cuts_; ///< the frames at which a segment must end
    int32_t maxSegmentFrames_ = 1;
    size_t cut_ = 1;
    int64_t frame_ = 0;
    int64_t partsLeft_ = 0;  ///< the segments that are left before the next cut, once they are counted
    int64_t partFrames_ = 0; ///< of the latest of those
    int64_t envelopeAt_ = 0;
    int64_t envelopeEnd_ = 0;
};

/// Which of the sum, the greatest and the least of a segment's powers an output is made from.
constexpr Pool segmentPool(Pool pool) {
    return pool == Pool::Histogram ? Pool::Mean : pool;
}

/// Whether any output of the job needs that of its segments.
bool needsSegmentPool(const FramesJob& job, Pool pool);

/// The column of `edges` that holds `index`, or -1.
int64_t columnOf(const std::vector<int64_t>& edges, int64_t index);

BinScale binScaleOf(const FramesJob& job, const PooledOutput& output);

/// Turns the least and greatest stored numbers, as pairs, into values. An empty pair has min above max.
void finishEnvelope(const SampleSource& source, std::span<double> envelope);

} // namespace sidelobe
