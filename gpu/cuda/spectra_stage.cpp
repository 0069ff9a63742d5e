#include "gpu/cuda/spectra_stage.h"

#include <algorithm>

namespace sidelobe::gpu {
namespace {

/// A segment's finite frames are the bits of one word.
constexpr int64_t mostSegmentFrames = 32;
/// These keep a launch within the limits of a grid.
constexpr int64_t mostChunkSegments = 2047;
constexpr size_t mostLaunchSources = 256;

} // namespace

SpectraStage::SpectraStage(Supply& supply, const ProductsJob& job, int64_t segmentPoints)
    : device_(supply.device), job_(job),
      transform_(device_, job.window, {job.precision, job.forceCufft, !job.complex()}) {
    for (const SampleSource& source : job.sources)
        segmentPoints = std::min(segmentPoints, transform_.segmentPoints(source));
    const bool sparse = job.grid.hop > job.size();
    int64_t frames = mostFrames(supply);
    if (!sparse)
        segmentFrames_ =
            int32_t(std::clamp<int64_t>(segmentPoints / job.size(), 1, std::min(frames, mostSegmentFrames)));
    frames = std::min(frames / segmentFrames_, mostChunkSegments) * segmentFrames_;
    chunkFrames_ = std::min(frames, job.grid.count);
    transform_.plan(chunkFrames_, supply.control);
    const Feed::Course course{job.range(), (chunkFrames_ - 1) * job.grid.hop + job.size(), sparse};
    for (const SampleSource& source : job.sources)
        feeds_.push_back(std::make_unique<Feed>(supply, source, job.precision, course));
}

int64_t SpectraStage::mostFrames(const Supply& supply) const {
    const auto bytes = int64_t(std::min<size_t>(512 << 20, device_.memory.limitBytes() / 16));
    const auto realBytes = int64_t(transform_.realBytes());
    const int64_t sourceBytes =
        2 * realBytes * framePitch() + int64_t(sizeof(SegmentRecord) + 2 * sizeof(double));
    int64_t frames = bytes / (sourceBytes * std::ssize(job_.sources));
    // A derived sample takes up to two doubles.
    int64_t samples = bytes / 16;
    for (const SampleSource& source : job_.sources)
        samples = std::min(samples, supply.stepSamples(source));
    frames = std::min(frames, samples / job_.grid.hop);
    // One launch stays far below the watchdog's 2 s, on a card that is slow at doubles too.
    const int64_t products = int64_t(1) << (job_.precision == Precision::Single ? 33 : 30);
    frames = std::min(frames, products / (int64_t(ProductsLayout(job_).pairs) * job_.bins()));
    return std::max<int64_t>(transform_.hasBatch() ? std::min(frames, transform_.usualBatch()) : frames, 1);
}

std::optional<size_t> SpectraStage::ring() const {
    for (const auto& feed : feeds_)
        if (const std::optional<size_t> ring = feed->ring())
            return ring;
    return std::nullopt;
}

void SpectraStage::carve(Carver& carver) {
    const size_t count = feeds_.size();
    transform_.carve(carver);
    sources_ = carver.borrow<SegmentWork>(count);
    records_ = carver.borrow<SegmentRecord>(count * chunkSegments());
    peaks_ = carver.borrow<double>(2 * count * chunkSegments() * peakParts());
    means_ = carver.borrow<double>(job_.removeMean ? 2 * count * chunkSegments() * segmentFrames_ : 0);
    spectra_ = carver.borrow(count * sourcePitch() * 2 * transform_.realBytes());
    for (const size_t mark = carver.borrowed(); const auto& feed : feeds_) {
        carver.lendAgain(mark);
        feed->carve(carver);
    }
}

void SpectraStage::prepare() {
    for (const auto& feed : feeds_)
        feed->prepare();
    transform_.uploadTables();
}

SegmentWork SpectraStage::workOf(size_t source, const Samples& samples, int32_t segments) const {
    SegmentWork work = transform_.work(samples, job_.grid.hop, job_.removeMean);
    work.segmentCount = segments;
    work.peakParts = peakParts();
    work.peaks = peaks_ + 2 * source * chunkSegments() * peakParts();
    work.segments = records_ + source * chunkSegments();
    work.bins = job_.bins();
    work.maxFrames = segmentFrames_;
    work.means = means_ == nullptr ? nullptr : means_ + 2 * source * chunkSegments() * segmentFrames_;
    return work;
}

SpectraWork SpectraStage::run(int64_t firstFrame, int64_t frames, DeviceTimer& computing) {
    const SampleRange range{job_.grid.start(firstFrame),
                            job_.grid.start(firstFrame + frames - 1) + job_.size()};
    const SpectraWork work{.sources = sources_,
                           .sourceCount = int32_t(feeds_.size()),
                           .frames = int32_t(frames),
                           .segmentFrames = segmentFrames_,
                           .segments = int32_t((frames + segmentFrames_ - 1) / segmentFrames_),
                           .firstSample = range.first,
                           .spectra = spectra_,
                           .framePitch = framePitch(),
                           .sourcePitch = sourcePitch()};
    // Sources whose samples last go in one launch. The others share their arrays, so each ends a launch.
    std::vector<SegmentWork> waiting;
    for (size_t source = 0; source < feeds_.size(); ++source) {
        Feed& feed = *feeds_[source];
        waiting.push_back(
            workOf(source, feed.fetch(range, source == 0 ? &computing : nullptr), work.segments));
        if (!transform_.hasBatch() && feed.lasts() && waiting.size() < mostLaunchSources &&
            source + 1 < feeds_.size())
            continue;
        transformSources(work, source + 1 - waiting.size(), waiting);
        waiting.clear();
    }
    return work;
}

void SpectraStage::transformSources(SpectraWork work, size_t first, const std::vector<SegmentWork>& sources) {
    const Stream& stream = device_.stream;
    Kernels& kernels = device_.kernels;
    stream.copy(sources_ + first, sources);
    work.sources = sources_ + first;
    work.spectra = spectra_ + first * work.sourcePitch * 2 * transform_.realBytes();
    const auto count = unsigned(sources.size());
    const auto segments = unsigned(work.segments);
    kernels.launch("describeSegments", dim3(Kernels::blocksFor(segments, 64), 1, count), 64, stream, work);

    if (std::ranges::any_of(sources,
                            [](const SegmentWork& own) { return needsBlockScale(own.samples.type); })) {
        kernels.launch("findSourcePeaks", dim3(segments, peakParts(), count),
                       threadsToReduce(job_.size() * segmentFrames_ / 8), stream, work);
        kernels.launch("findSourceScales", dim3(Kernels::blocksFor(segments, 64), 1, count), 64, stream,
                       work);
    }
    if (job_.removeMean)
        kernels.launch("findSourceMeans", dim3(segments, segmentFrames_, count), threadsToReduce(job_.size()),
                       stream, work);

    if (transform_.hasBatch())
        transform_.runBatch(sources.front(), work.frames);
    if (transform_.isFused()) {
        transform_.launchFused("fusedSpectra", work.segments,
                               Kernels::blocksFor(segmentFrames_, spectraBlockFrames), count, work);
        return;
    }
    const unsigned threads = transform_.frameThreads();
    kernels.launch(kernelName("keepSpectra", job_.precision),
                   dim3(Kernels::blocksFor(job_.bins(), threads), work.frames), threads, stream, work);
}

} // namespace sidelobe::gpu
