#include "gpu/cuda/feed.h"
#include "gpu/cuda/job_run.h"
#include "gpu/cuda/result_stage.h"

namespace sidelobe::gpu {
namespace {

/// Segments are pooled in groups whose size does not depend on the chunks, so a run that uploads its samples
/// and one that finds them resident give the same bits.
class FramesRun final : public JobRun {
public:
    FramesRun(const FramesJob& job, std::span<double> out, Supply& supply, int64_t segmentPoints)
        : device_(supply.device), job_(job), out_(out), segments_(supply, job, segmentPoints),
          result_(device_, job, segments_),
          feed_(supply, job.source, job.precision,
                {rangeOf({&job}), std::max<int64_t>(segments_.maxSegmentSamples(), 1),
                 job.envelopeEdges.empty() && job.grid.hop > job.size()}) {}

    void carve(Carver& carver) override {
        feed_.carve(carver);
        segments_.carve(carver);
        result_.carve(carver);
    }

    void prepare() override {
        feed_.prepare();
        segments_.uploadTables();
        result_.begin();
    }

    std::optional<double> step(Turn& turn, bool takesTurns) override {
        // With nothing to wait for, long chunks fill the device better.
        if (chunkSamples_ == 0)
            chunkSamples_ =
                feed_.isResident() ? (int64_t(1) << 31) / job_.source.sampleBytes() : feed_.chunkSamples();
        const std::optional<Chunk> chunk =
            segments_.describeNext(chunkSamples_, groupSegments_, turn.staging);
        if (!chunk) {
            fetchResult(turn);
            return std::nullopt;
        }
        const Samples samples = feed_.fetch({chunk->firstSample, chunk->endSample}, &turn.computing);
        result_.widenEnvelope(samples, chunk->envelopeFirst, chunk->envelopeEnd);
        if (const int64_t count = segments_.described(); count > 0) {
            segments_.run(samples, groupSegments_);
            if (groupSegments_ == 0)
                groupFirstFrame_ = turn.staging[0].firstFrame;
            groupSegments_ += count;
            groupEndFrame_ = turn.staging[count - 1].firstFrame + turn.staging[count - 1].frames;
        }
        if (takesTurns || groupSegments_ == segments_.groupSegments())
            poolGroup();
        turn.computing.stop(device_.stream);
        return chunk->progress;
    }

    bool finish() override {
        finishEnvelope(job_.source, result_.layout().envelope.of(out_));
        return !segments_.foundDwarfedFrames();
    }

    std::optional<size_t> ring() const override { return feed_.ring(); }
    std::string path() const override { return segments_.path(); }

private:
    void poolGroup() {
        if (groupSegments_ > 0)
            result_.poolGroup(groupSegments_, groupFirstFrame_, groupEndFrame_);
        groupSegments_ = 0;
    }

    void fetchResult(Turn& turn) {
        turn.computing.start(device_.stream);
        poolGroup();
        result_.finish();
        turn.computing.stop(device_.stream);
        turn.download(out_, result_.data(), device_.stream);
    }

    Device& device_;
    const FramesJob& job_;
    const std::span<double> out_;
    SegmentStage segments_;
    ResultStage result_;
    Feed feed_;

    int64_t chunkSamples_ = 0;
    int64_t groupSegments_ = 0;
    int64_t groupFirstFrame_ = 0;
    int64_t groupEndFrame_ = 0;
};

} // namespace

std::unique_ptr<JobRun> runOf(const FramesJob& job, std::span<double> out, Supply& supply,
                              int64_t segmentPoints) {
    return std::make_unique<FramesRun>(job, out, supply, segmentPoints);
}

} // namespace sidelobe::gpu
