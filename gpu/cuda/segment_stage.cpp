#include "gpu/cuda/segment_stage.h"

#include <algorithm>

namespace sidelobe::gpu {
namespace {

int poolsOf(const FramesJob& job) {
    return int(std::ranges::count_if(std::array{Pool::Mean, Pool::Max, Pool::Min},
                                     [&](Pool pool) { return needsSegmentPool(job, pool); }));
}

} // namespace

SegmentStage::SegmentStage(Supply& supply, const FramesJob& job, int64_t segmentPoints)
    : device_(supply.device), job_(job),
      transform_(device_, job.window, {job.precision, job.forceCufft, !job.source.complex, poolsOf(job)}),
      schedule_(job, std::min({segmentPoints, transform_.segmentPoints(job.source),
                               supply.stepSamples(job.source)})),
      maxFrames_(schedule_.maxSegmentFrames()) {
    if (job.outputs.empty())
        return;
    // A group is large enough to fill the device many times over, and its launches stay far below a
    // watchdog's 2 s, on a card that is slow at doubles too.
    const size_t mostValues = job.precision == Precision::Single ? 1 << 25 : 1 << 22;
    const auto groupValues =
        int64_t(std::min(mostValues, device_.memory.limitBytes() / 16 / transform_.realBytes()));
    groupSegments_ = std::clamp<int64_t>(groupValues / job.size(), 1,
                                         std::min(schedule_.frames(), Device::mostGroupSegments));
    const int64_t wholeSegments = std::max<int64_t>(transform_.usualBatch() / maxFrames_, 1) * maxFrames_;
    // No step has more frames than these, and a batch is transformed whole.
    const int64_t stepFrames = std::max<int64_t>(supply.stepSamples(job.source) / job.grid.hop, maxFrames_);
    transform_.plan(std::min({wholeSegments, stepFrames, schedule_.frames()}), supply.control);
}

void SegmentStage::carve(Carver& carver) {
    transform_.carve(carver);
    records_ = carver.borrow<SegmentRecord>(groupSegments_);
    peaks_ = carver.borrow<double>(2 * groupSegments_ * peakParts());
    means_ = carver.borrow<double>(job_.removeMean ? 2 * groupSegments_ * maxFrames_ : 0);
    for (const Pool pool : {Pool::Mean, Pool::Max, Pool::Min})
        powers_[size_t(pool)] = carver.borrow(
            needsSegmentPool(job_, pool) ? groupSegments_ * job_.bins() * transform_.realBytes() : 0);
}

bool SegmentStage::foundDwarfedFrames() const {
    return needsBlockScale(job_.source.encoding.type) && transform_.foundDwarfedFrames();
}

SegmentWork SegmentStage::workAt(const Samples& samples, int64_t position, int64_t count) const {
    const auto powersAt = [&](Pool pool) {
        std::byte* const powers = powers_[size_t(pool)];
        return powers == nullptr ? nullptr : powers + position * job_.bins() * transform_.realBytes();
    };
    SegmentWork work = transform_.work(samples, job_.grid.hop, job_.removeMean);
    work.segments = records_ + position;
    work.segmentCount = int32_t(count);
    work.peakParts = peakParts();
    work.peaks = peaks_;
    work.bins = job_.bins();
    work.maxFrames = maxFrames_;
    work.means = means_ == nullptr ? nullptr : means_ + 2 * position * maxFrames_;
    work.sum = powersAt(Pool::Mean);
    work.max = powersAt(Pool::Max);
    work.min = powersAt(Pool::Min);
    return work;
}

std::optional<Chunk> SegmentStage::describeNext(int64_t maxSamples, int64_t position,
                                                SegmentRecord* staging) {
    batches_.clear();
    described_ = 0;
    const double powerScale = job_.source.gain * job_.source.gain;
    auto chunk = schedule_.next(maxSamples, groupSegments_ - position, [&](const Segment& segment) {
        if (batches_.empty() || batches_.back().frames + segment.frames > transform_.batch())
            batches_.emplace_back();
        Batch& batch = batches_.back();
        staging[described_++] = {.firstSample = segment.firstSample,
                                 .firstFrame = segment.firstFrame,
                                 .powerScale = powerScale,
                                 .frames = segment.frames,
                                 .firstSlot = batch.frames};
        ++batch.segments;
        batch.frames += segment.frames;
    });
    // A copy would wait for its turn behind all the samples that are being uploaded.
    const int64_t words = described_ * int64_t(sizeof(SegmentRecord) / sizeof(uint64_t));
    device_.kernels.launchEach("fetchWords", words, device_.stream,
                               FetchWork{records_ + position, staging, words});
    return chunk;
}

void SegmentStage::run(const Samples& samples, int64_t position) {
    survey(workAt(samples, position, described_));
    for (const Batch& batch : batches_) {
        runBatch(workAt(samples, position, batch.segments), batch.frames);
        position += batch.segments;
    }
}

void SegmentStage::survey(const SegmentWork& work) {
    const int64_t frameNumbers = job_.size() * job_.source.parts();
    if (needsBlockScale(work.samples.type)) {
        device_.kernels.launch("findPeaks", dim3(work.segmentCount, work.peakParts),
                               threadsToReduce(frameNumbers * maxFrames_ / 8), device_.stream, work);
        device_.kernels.launchEach("findScales", work.segmentCount, device_.stream, work);
    }
    if (job_.removeMean)
        device_.kernels.launch("findMeans", dim3(work.segmentCount, maxFrames_),
                               threadsToReduce(frameNumbers), device_.stream, work);
}

void SegmentStage::runBatch(const SegmentWork& work, int64_t frames) {
    if (transform_.hasBatch())
        transform_.runBatch(work, frames);
    if (transform_.isFused()) {
        transform_.launchFused(poolsOf(job_) == 1 ? "fusedPool" : "fusedPools", work.segmentCount, 1, 1,
                               work);
        return;
    }
    const unsigned threads = transform_.frameThreads();
    device_.kernels.launch(kernelName("accumulateBatch", job_.precision),
                           dim3(Kernels::blocksFor(job_.bins(), threads), work.segmentCount), threads,
                           device_.stream, work);
}

} // namespace sidelobe::gpu
