#include "gpu/cuda/frames.h"

#include "core/base/stopwatch.h"
#include "gpu/cuda/recipe_feed.h"
#include "gpu/cuda/result_stage.h"

namespace sidelobe::gpu {
namespace {

/// Keeps a few chunks in flight: the newest are being read, while the oldest computes. Segments are pooled in
/// groups whose size does not depend on the chunks, so a resident and a streamed run give the same bits.
class Pipeline {
public:
    Pipeline(Device& device, Schedule& schedule, SegmentStage& segments, ResultStage& result, Feed& feed)
        : device_(device), schedule_(schedule), segments_(segments), result_(result), feed_(feed) {}

    /// No kernel may outlive the job, whose memory the next one takes.
    ~Pipeline() { device_.stream.drain(); }
    Pipeline(const Pipeline&) = delete;
    Pipeline& operator=(const Pipeline&) = delete;

    /// Returns the seconds that the device computed.
    double run(const Control& control) {
        for (requestAhead(); !requested_.empty(); requestAhead()) {
            control.advance(progress_);
            compute(requested_.front(), control);
            requested_.pop_front();
        }
        DeviceTimer last;
        last.start(device_.stream);
        poolGroup();
        result_.finish();
        last.stop(device_.stream);
        for (DeviceTimer& timer : timers_)
            computeSeconds_ += timer.take();
        return computeSeconds_ + last.take();
    }

private:
    struct Requested {
        Chunk chunk;
        int turn = 0;
        Feed::Delivery delivery;
    };

    void requestAhead() {
        while (std::ssize(requested_) < feed_.lookAhead()) {
            const int64_t room = segments_.groupSegments() - requestedSegments_ % segments_.groupSegments();
            std::optional<Chunk> chunk = schedule_.next(feed_.chunkSamples(), room);
            if (!chunk)
                return;
            requestedSegments_ += std::ssize(chunk->segments);
            turn_ = (turn_ + 1) % Device::chunksInFlight;
            // This waits for the chunk that last had this turn's buffers.
            computeSeconds_ += timers_[turn_].take();
            const Feed::Delivery delivery = feed_.request(*chunk, turn_);
            requested_.push_back({std::move(*chunk), turn_, delivery});
        }
    }

    void compute(const Requested& next, const Control& control) {
        const Chunk& chunk = next.chunk;
        auto* const staging = reinterpret_cast<SegmentRecord*>(device_.staging.get());
        segments_.describe(chunk.segments, groupSegments_, staging + next.turn * Device::mostGroupSegments);
        feed_.await(next.delivery, control, progress_);
        timers_[next.turn].start(device_.stream);
        const Samples samples = feed_.samples(next.delivery, chunk);
        result_.widenEnvelope(samples, chunk.envelopeFirst, chunk.envelopeEnd);
        if (!chunk.segments.empty()) {
            segments_.run(samples, groupSegments_);
            if (groupSegments_ == 0)
                groupFirstFrame_ = chunk.segments.front().firstFrame;
            groupSegments_ += std::ssize(chunk.segments);
            groupEndFrame_ = chunk.segments.back().firstFrame + chunk.segments.back().frames;
            if (groupSegments_ == segments_.groupSegments())
                poolGroup();
        }
        timers_[next.turn].stop(device_.stream);
        progress_ = chunk.progress;
    }

    void poolGroup() {
        if (groupSegments_ > 0)
            result_.poolGroup(groupSegments_, groupFirstFrame_, groupEndFrame_);
        groupSegments_ = 0;
    }

    Device& device_;
    Schedule& schedule_;
    SegmentStage& segments_;
    ResultStage& result_;
    Feed& feed_;

    std::array<DeviceTimer, Device::chunksInFlight> timers_;
    std::deque<Requested> requested_;
    int turn_ = 0;
    int64_t requestedSegments_ = 0;
    int64_t groupSegments_ = 0;
    int64_t groupFirstFrame_ = 0;
    int64_t groupEndFrame_ = 0;
    double progress_ = 0;
    double computeSeconds_ = 0;
};

std::unique_ptr<Feed> feedOf(Device& device, const FramesJob& job, const Schedule& schedule,
                             const Control& control) {
    const int64_t leastSamples = std::max<int64_t>(schedule.maxSegmentSamples(), 1);
    if (!job.source.recipe && !job.source.supplier)
        return std::make_unique<SampleFeed>(device, job, leastSamples);
    return std::make_unique<RecipeFeed>(device, job.source, job.precision, leastSamples, job.sampleCount(),
                                        control);
}

/// Returns false if the result is not to be used, because some frames needed scales of their own.
bool runPass(Device& device, const FramesJob& job, int64_t segmentPoints, std::span<double> out,
             const Control& control, Report& report) {
    const Stopwatch watch;
    Schedule schedule(job, segmentPoints);
    SegmentStage segments(device, job, schedule, control);
    ResultStage result(device, job, segments);
    device.uploader.takeTotals(); // of an earlier job that failed
    const std::unique_ptr<Feed> feed = feedOf(device, job, schedule, control);
    const auto carve = [&](Carver carver) {
        feed->carve(carver);
        segments.carve(carver);
        result.carve(carver);
        return carver.size();
    };
    carve(Carver(device.memory.scratch(carve(Carver()))));
    feed->prepare();
    Pipeline pipeline(device, schedule, segments, result, *feed);
    segments.uploadTables();
    result.begin();

    report.path = segments.path();
    report.timing.plan += watch.seconds();
    report.timing.compute += pipeline.run(control);

    const Stopwatch downloading;
    device.stream.copy(out.data(), result.data(), out.size_bytes());
    device.stream.wait();
    finishEnvelope(job.source, result.layout().envelope.of(out));
    report.timing.download += downloading.seconds();

    addUploads(device.uploader.takeTotals(), report);
    return !segments.foundDwarfedFrames();
}

} // namespace

Report computeFrames(Device& device, const FramesJob& job, std::span<double> out, const Control& control) {
    constexpr int64_t segmentPoints = 1 << 19;
    const Stopwatch watch;
    Report report{.backend = "gpu", .samples = job.sampleCount()};
    if (!runPass(device, job, segmentPoints, out, control, report))
        runPass(device, job, 1, out, control, report);
    report.timing.total = watch.seconds();
    return report;
}

} // namespace sidelobe::gpu
