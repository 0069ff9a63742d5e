#include "gpu/cuda/sample_feed.h"

#include <algorithm>

namespace sidelobe::gpu {
namespace {

/// Whether all the samples from the job's first to its last are there.
bool holdsJob(const Resident& resident, const FramesJob& job, int64_t pageSamples) {
    const auto holds = [&](int64_t first, int64_t end) {
        const auto last = resident.pages.begin() + (end - 1) / pageSamples + 1;
        return std::find(resident.pages.begin() + first / pageSamples, last, false) == last;
    };
    const auto holdsOutput = [&](const PooledOutput& output) {
        return holds(job.grid.start(output.columnEdges.front()),
                     job.grid.start(output.columnEdges.back() - 1) + job.size());
    };
    return std::all_of(job.outputs.begin(), job.outputs.end(), holdsOutput) &&
           (job.envelopeEdges.empty() || holds(job.envelopeEdges.front(), job.envelopeEdges.back()));
}

} // namespace

Samples samplesAt(const void* data, int64_t first, const SampleSource& source) {
    return {static_cast<const uint8_t*>(data),
            first,
            source.encoding.type,
            source.parts(),
            source.zero,
            source.gain};
}

void addUploads(const Uploader::Totals& uploads, Report& report) {
    report.uploadedBytes += uploads.bytes;
    report.timing.read += uploads.readSeconds;
    report.timing.upload += uploads.busSeconds;
}

SampleFeed::SampleFeed(Device& device, const FramesJob& job, int64_t maxSegmentSamples)
    : device_(device), job_(job), reader_(job.source), pageSamples_(Uploader::blockSamples(job.source)),
      channelSamples_(job.source.sampleCount()), chunkSamples_(std::max<int64_t>(maxSegmentSamples, 1)) {}

void SampleFeed::prepare() {
    // Short chunks keep the bus and the kernels busy together. With nothing to wait for, long ones fill the
    // device better.
    const int64_t sampleBytes = job_.source.sampleBytes();
    const auto shortBytes = int64_t(std::min<size_t>(32 << 20, device_.memory.limitBytes() / 16));
    constexpr int64_t longBytes = int64_t(1) << 30;
    resident_ = device_.memory.resident(job_.source, reader_.stamp(), pageSamples_);
    ready_ = resident_ != nullptr && holdsJob(*resident_, job_, pageSamples_);
    chunkSamples_ = std::max(chunkSamples_, (ready_ ? longBytes : shortBytes) / sampleBytes);
    if (resident_ != nullptr)
        return;
    Carver one;
    one.take(chunkSamples_ * sampleBytes);
    bufferBytes_ = one.size();
    buffers_ = device_.memory.streaming(bufferBytes_ * Device::chunksInFlight);
}

SampleFeed::~SampleFeed() {
    device_.uploader.drain();
    // After a failure or a cancel, these may never have been sent.
    for (size_t index = arrivedPages_; index < requestedPages_.size(); ++index)
        resident_->pages[requestedPages_[index]] = false;
}

SampleFeed::Delivery SampleFeed::request(const Chunk& chunk, int turn) {
    const SampleSource& source = reader_.source();
    std::byte* const base =
        resident_ != nullptr ? resident_->buffer.data.get() : buffers_ + turn * bufferBytes_;
    const int64_t origin = resident_ != nullptr ? 0 : chunk.firstSample;
    const int64_t end = resident_ != nullptr ? channelSamples_ : chunk.endSample;
    for (int64_t page = (chunk.firstSample - origin) / pageSamples_;
         origin + page * pageSamples_ < chunk.endSample; ++page) {
        if (resident_ != nullptr) {
            if (resident_->pages[page])
                continue;
            requestedPages_.push_back(page);
            resident_->pages[page] = true;
        }
        const int64_t first = origin + page * pageSamples_;
        device_.uploader.add(reader_, first, std::min(pageSamples_, end - first),
                             base + page * pageSamples_ * source.sampleBytes());
    }
    return {samplesAt(base, origin, source), device_.uploader.mark(), requestedPages_.size()};
}

void SampleFeed::await(const Delivery& delivery, const Control& control, double progress) {
    if (delivery.mark > awaitedMark_)
        device_.uploader.waitFor(delivery.mark, device_.stream, control, progress);
    awaitedMark_ = delivery.mark;
    arrivedPages_ = delivery.pagesRequested;
}

} // namespace sidelobe::gpu
