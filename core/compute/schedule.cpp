#include "core/compute/schedule.h"

#include <algorithm>

namespace sidelobe {
namespace {

// 32 terms keep the rounding of a float sum well inside the cross-check's limit.
constexpr int64_t mostSegmentFrames = 32;

} // namespace

Schedule::Schedule(const FramesJob& job, int64_t segmentPoints) : job_(job) {
    if (!job.envelopeEdges.empty()) {
        envelopeAt_ = job.envelopeEdges.front();
        envelopeEnd_ = job.envelopeEdges.back();
    }
    if (job.outputs.empty())
        return;

    // A histogram needs each frame apart, and sparse frames are not worth the gaps between them.
    bool frameByFrame = job.grid.hop > job.size();
    for (const PooledOutput& output : job.outputs) {
        cuts_.insert(cuts_.end(), output.columnEdges.begin(), output.columnEdges.end());
        frameByFrame |= output.pool == Pool::Histogram;
    }
    std::sort(cuts_.begin(), cuts_.end());
    cuts_.erase(std::unique(cuts_.begin(), cuts_.end()), cuts_.end());
    frame_ = cuts_.front();
    if (!frameByFrame)
        maxSegmentFrames_ = int32_t(std::clamp<int64_t>(segmentPoints / job.size(), 1, mostSegmentFrames));
}

int64_t Schedule::maxSegmentSamples() const {
    return job_.outputs.empty() ? 0 : (maxSegmentFrames_ - 1) * job_.grid.hop + job_.size();
}

Segment Schedule::peek() {
    // What is left of a column is split evenly, so that no segment is much shorter than the others.
    const int64_t end = frame_ < job_.grid.count ? std::min(cuts_[cut_], job_.grid.count) : frame_ + 1;
    if (partsLeft_ == 0) {
        partsLeft_ = (end - frame_ + maxSegmentFrames_ - 1) / maxSegmentFrames_;
        partFrames_ = (end - frame_ + partsLeft_ - 1) / partsLeft_;
    }
    if ((partFrames_ - 1) * partsLeft_ == end - frame_)
        --partFrames_;
    return {frame_, job_.grid.start(frame_), job_.grid.start(frame_ + partFrames_ - 1) + job_.size(),
            int32_t(partFrames_)};
}

std::optional<Chunk> Schedule::next(int64_t maxSamples, int64_t maxSegments) {
    std::vector<Segment> segments;
    std::optional<Chunk> chunk =
        next(maxSamples, maxSegments, [&](const Segment& segment) { segments.push_back(segment); });
    if (chunk)
        chunk->segments = std::move(segments);
    return chunk;
}

std::optional<Chunk> Schedule::next(int64_t maxSamples, int64_t maxSegments,
                                    const std::function<void(const Segment&)>& take) {
    const bool framesLeft = cut_ < cuts_.size();
    const bool envelopeLeft = envelopeAt_ < envelopeEnd_;
    if (!framesLeft && !envelopeLeft)
        return std::nullopt;

    Chunk chunk;
    const int64_t frameStart = framesLeft ? job_.grid.start(frame_) : envelopeEnd_;
    if (envelopeLeft && envelopeAt_ < frameStart) {
        chunk.firstSample = envelopeAt_;
        chunk.endSample = std::min({envelopeAt_ + maxSamples, frameStart, envelopeEnd_});
    } else {
        chunk.firstSample = chunk.endSample = frameStart;
        for (int64_t taken = 0; cut_ < cuts_.size() && taken < maxSegments; ++taken, --partsLeft_) {
            const Segment segment = peek();
            const bool fits = segment.endSample - chunk.firstSample <= maxSamples;
            if (taken > 0 && (!fits || segment.firstSample > chunk.endSample))
                break;
            take(segment);
            chunk.endSample = segment.endSample;
            frame_ += segment.frames;
            cut_ += frame_ == cuts_[cut_] ? 1 : 0;
        }
    }
    chunk.envelopeFirst = envelopeAt_;
    chunk.envelopeEnd = envelopeAt_ = std::clamp(chunk.endSample, envelopeAt_, envelopeEnd_);
    chunk.progress = cuts_.empty() ? 1 - double(envelopeEnd_ - envelopeAt_) / double(job_.sampleCount())
                                   : double(frame_ - cuts_.front()) / double(frames());
    return chunk;
}

bool needsSegmentPool(const FramesJob& job, Pool pool) {
    return std::any_of(job.outputs.begin(), job.outputs.end(),
                       [pool](const PooledOutput& output) { return segmentPool(output.pool) == pool; });
}

int64_t columnOf(const std::vector<int64_t>& edges, int64_t index) {
    const auto above = std::upper_bound(edges.begin(), edges.end(), index);
    return above == edges.end() ? -1 : above - edges.begin() - 1;
}

BinScale binScaleOf(const FramesJob& job, const PooledOutput& output) {
    return {job.size(), job.source.complex ? 1 : 0, job.powerScale * output.powerScale,
            job.edgePowerScale * output.edgePowerScale};
}

void finishEnvelope(const SampleSource& source, std::span<double> envelope) {
    for (size_t at = 0; at < envelope.size(); at += 2) {
        const bool empty = envelope[at] > envelope[at + 1];
        const double first = (envelope[at] - source.zero) * source.gain;
        const double second = (envelope[at + 1] - source.zero) * source.gain;
        envelope[at] = empty ? NAN : std::min(first, second);
        envelope[at + 1] = empty ? NAN : std::max(first, second);
    }
}

} // namespace sidelobe
