#include "gpu/cuda/segment_stage.h"

#include <algorithm>

namespace sidelobe::gpu {

SegmentStage::SegmentStage(Device& device, const FramesJob& job, const Schedule& schedule,
                           const Control& control)
    : device_(device), job_(job), maxFrames_(schedule.maxSegmentFrames()),
      transform_(device, job.window, job.precision, job.forceCufft) {
    if (job.outputs.empty())
        return;
    // A group is large enough to fill the device many times over, and its launches stay far below a
    // watchdog's 2 s.
    const auto groupValues =
        int64_t(std::min<size_t>(1 << 24, device.memory.limitBytes() / 16 / transform_.realBytes()));
    groupSegments_ = std::clamp<int64_t>(groupValues / job.size(), 1,
                                         std::min(schedule.frames(), Device::mostGroupSegments));
    transform_.plan(std::max<int64_t>(transform_.usualBatch(), maxFrames_), control);
}

void SegmentStage::carve(Carver& carver) {
    transform_.carve(carver);
    records_ = carver.borrow<SegmentRecord>(groupSegments_);
    means_ = carver.borrow<double>(job_.removeMean ? 2 * groupSegments_ * maxFrames_ : 0);
    for (const Pool pool : {Pool::Mean, Pool::Max, Pool::Min})
        powers_[size_t(pool)] = carver.borrow(
            needsSegmentPool(job_, pool) ? groupSegments_ * job_.bins() * transform_.realBytes() : 0);
}

bool SegmentStage::foundDwarfedFrames() const {
    return needsBlockScale(job_.source.encoding.type) && transform_.foundDwarfedFrames();
}

SegmentWork SegmentStage::workAt(const Samples& samples, int64_t position) const {
    const auto powersAt = [&](Pool pool) {
        std::byte* const powers = powers_[size_t(pool)];
        return powers == nullptr ? nullptr : powers + position * job_.bins() * transform_.realBytes();
    };
    SegmentWork work = transform_.work();
    work.samples = samples;
    work.segments = records_ + position;
    work.hop = job_.grid.hop;
    work.bins = job_.bins();
    work.maxFrames = maxFrames_;
    work.means = means_ == nullptr ? nullptr : means_ + 2 * position * maxFrames_;
    work.sum = powersAt(Pool::Mean);
    work.max = powersAt(Pool::Max);
    work.min = powersAt(Pool::Min);
    return work;
}

void SegmentStage::describe(std::span<const Segment> segments, int64_t position, SegmentRecord* staging) {
    batchEdges_ = {0};
    int32_t slot = 0;
    for (int64_t index = 0; index < std::ssize(segments); ++index) {
        const Segment& segment = segments[index];
        if (slot + segment.frames > transform_.batch()) {
            batchEdges_.push_back(index);
            slot = 0;
        }
        staging[index] = {.firstSample = segment.firstSample,
                          .firstFrame = segment.firstFrame,
                          .powerScale = job_.source.gain * job_.source.gain,
                          .frames = segment.frames,
                          .firstSlot = slot};
        slot += segment.frames;
    }
    batchEdges_.push_back(std::ssize(segments));
    device_.stream.copy(records_ + position, staging, segments.size() * sizeof(SegmentRecord));
}

void SegmentStage::run(const Samples& samples, int64_t position) {
    const auto segments = unsigned(batchEdges_.back());
    const SegmentWork work = workAt(samples, position);
    survey(work, segments);
    if (transform_.isFused()) {
        device_.kernels.launch((isPlain(work) ? "fusedPlain_" : "fusedAny_") + std::to_string(job_.size()),
                               segments, unsigned(job_.size() / fusedPoints), device_.stream, work);
        return;
    }
    for (size_t batch = 0; batch + 1 < batchEdges_.size(); ++batch)
        runBatch(workAt(samples, position + batchEdges_[batch]),
                 unsigned(batchEdges_[batch + 1] - batchEdges_[batch]));
}

void SegmentStage::survey(const SegmentWork& work, unsigned segments) {
    const int64_t frameNumbers = job_.size() * job_.source.parts();
    if (needsBlockScale(work.samples.type))
        device_.kernels.launch("findScales", segments, threadsToReduce(frameNumbers * maxFrames_ / 8),
                               device_.stream, work);
    if (job_.removeMean)
        device_.kernels.launch("findMeans", dim3(segments, maxFrames_), threadsToReduce(frameNumbers),
                               device_.stream, work);
}

void SegmentStage::runBatch(const SegmentWork& work, unsigned segments) {
    transform_.runBatch(work, segments);
    const unsigned threads = transform_.frameThreads();
    device_.kernels.launch(kernelName("accumulateBatch", job_.precision),
                           dim3(Kernels::blocksFor(job_.bins(), threads), segments), threads, device_.stream,
                           work);
}

} // namespace sidelobe::gpu
