#include "core/cpu/job_run.h"

#include "core/compute/schedule.h"
#include "core/cpu/cpu_backend.h"
#include "core/cpu/evaluator.h"
#include "core/signal/row_cache.h"

#include <algorithm>
#include <array>
#include <utility>

namespace sidelobe {
namespace {

/// The widest rows that a source is read from.
double rowBytesOf(const SampleSource& source) {
    std::vector<const SampleSource*> stored;
    addStoredSources(source, stored);
    int64_t widest = 1;
    for (const SampleSource* leaf : stored)
        widest = std::max(widest, leaf->strideBytes);
    return double(widest);
}

/// Rows up to this wide are read as quickly as one channel.
constexpr double narrowRowBytes = 16;

/// The frames whose rows can be kept for the other channels.
int64_t keptFramesOf(const SampleSource& source, int64_t size, int64_t hop) {
    const auto rows = int64_t(double(RowCache::mostLeadBytes) / rowBytesOf(source));
    return std::max<int64_t>(rows - size, 0) / std::max<int64_t>(hop, 1) + 1;
}

/// A summary in pieces, each of which is a job for one thread.
class SummaryRun final : public JobRun {
public:
    SummaryRun(const SamplesJob& job, std::span<double> out, std::stop_token stop)
        : job_(job), out_(out), control_{std::move(stop)},
          // A piece has some setting up to repay, and its summary is kept until the end.
          step_(std::max({stepSamplesOf(job.source), int64_t(4096), job.count / 4096})) {
        validate(job);
        summaries_.resize((job.count - 1) / step_ + 1);
    }

    Step take() override {
        if (done_ >= job_.count)
            return {};
        const int64_t done = std::exchange(done_, done_ + step_);
        return [this, done](int /*thread*/) {
            SamplesJob piece = job_;
            piece.first += done;
            piece.count = std::min(step_, job_.count - done);
            return CpuBackend(1).samples(piece, summaries_[done / step_], control_).timing.read;
        };
    }

    double taken() const override { return std::min(double(done_) / double(job_.count), 1.0); }
    void leave(int /*thread*/) override {}
    void abandon() override {}
    int64_t stepSamples() const override { return step_; }
    const char* path() const override { return costOf(job_.source).fftPoints > 0 ? "fftw" : ""; }

    void finish() override {
        summary::clear(out_.data());
        for (const auto& piece : summaries_)
            summary::join(out_.data(), piece.data());
    }

private:
    const SamplesJob& job_;
    const std::span<double> out_;
    const Control control_;
    const int64_t step_;
    int64_t done_ = 0;
    std::vector<std::array<double, summary::Fields>> summaries_;
};

} // namespace

std::unique_ptr<JobRun> runOf(const SamplesJob& job, std::span<double> out, RunContext& context) {
    return std::make_unique<SummaryRun>(job, out, context.stop);
}

int threadsThatFit(int threads, int64_t size) {
    constexpr int64_t pointsInFlight = int64_t(1) << 26;
    return int(std::clamp<int64_t>(pointsInFlight / std::max<int64_t>(size, 1), 1, threads));
}

int pieceFramesOf(const SampleSource& source, int64_t size, int64_t hop) {
    constexpr int64_t pointsInL2 = 1 << 16;
    constexpr int64_t mostFrames = 32;
    return int(std::clamp<int64_t>(pointsInL2 / std::max<int64_t>(size, 1), 1,
                                   std::min(keptFramesOf(source, size, hop), mostFrames)));
}

int64_t segmentPointsOf(const FramesJob& job) {
    // Pooling a segment costs about as much as a frame. So segments are long, if enough are left to share
    // out.
    constexpr int64_t leastSegments = 64;
    constexpr int64_t mostPoints = 1 << 24;
    const SampleSource& source = job.source;
    int64_t frames = pieceFramesOf(source, job.size(), job.grid.hop);
    if (!source.recipe && rowBytesOf(source) <= narrowRowBytes) {
        int64_t most = mostPoints / std::max<int64_t>(job.size(), 1);
        if (source.strideBytes > source.sampleBytes())
            most = std::min(most, keptFramesOf(source, job.size(), job.grid.hop));
        frames =
            std::max(frames, std::min((Schedule(job).frames() + leastSegments - 1) / leastSegments, most));
    }
    return frames * job.size();
}

int64_t stepSamplesOf(const SampleSource& source) {
    // Rows that are taken apart should still be in L3 when the last channel comes for them.
    constexpr double stepBytes = 4 << 20;
    const double rowBytes = rowBytesOf(source);
    const int64_t usual = chunkSamplesOf(source);
    if (rowBytes <= narrowRowBytes)
        return usual;
    return std::min(usual, int64_t(std::max(stepBytes / rowBytes, 8 * costOf(source).grain)));
}

} // namespace sidelobe
