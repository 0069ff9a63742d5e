#include "gpu/cuda/feed.h"
#include "gpu/cuda/job_run.h"

#include <algorithm>

namespace sidelobe::gpu {
namespace {

/// A source whose numbers on the device are its values, as doubles.
SampleSource asValues(const SampleSource& source) {
    if (source.recipe && source.zero == 0 && source.gain == 1)
        return source;
    return recipeSource({copyStep(source.complex), {source}}, source.complex, source.sampleCount());
}

class SamplesRun final : public JobRun {
public:
    SamplesRun(const SamplesJob& job, std::span<double> out, Supply& supply)
        : device_(supply.device), job_(job), out_(out),
          source_(job.summarise ? job.source : asValues(job.source)),
          feed_(supply, source_, job.precision, {{job.first, job.first + job.count}}) {}

    void carve(Carver& carver) override {
        feed_.carve(carver);
        summaries_ = carver.take<double>(summaryNumbers());
    }

    void prepare() override {
        feed_.prepare();
        std::vector<double> empty(summaryNumbers());
        for (size_t at = 0; at < empty.size(); at += summary::Fields)
            summary::clear(&empty[at]);
        device_.stream.copy(summaries_, empty);
    }

    std::optional<double> step(Turn& turn, bool /*takesTurns*/) override {
        if (done_ == job_.count)
            return std::nullopt;
        const int64_t count = std::min(job_.count - done_, feed_.chunkSamples());
        const SampleRange chunk{job_.first + done_, job_.first + done_ + count};
        const Samples samples = feed_.fetch(chunk, &turn.computing);
        if (job_.summarise)
            device_.kernels.launch("summarise", summaryBlocks, 256, device_.stream,
                                   SummaryWork{samples, chunk.first, chunk.end, summaries_});
        turn.computing.stop(device_.stream);
        if (!job_.summarise)
            turn.download(out_.subspan(done_ * source_.parts(), count * source_.parts()), samples.data,
                          device_.stream);
        done_ += count;
        return double(done_) / double(job_.count);
    }

    bool finish() override {
        if (!job_.summarise)
            return true;
        std::vector<double> summaries(summaryNumbers());
        device_.stream.copy(summaries.data(), summaries_, summaries.size() * sizeof(double));
        device_.stream.wait();
        summary::clear(out_.data());
        for (size_t at = 0; at < summaries.size(); at += summary::Fields)
            summary::join(out_.data(), &summaries[at]);
        return true;
    }

    std::optional<size_t> ring() const override { return feed_.ring(); }
    std::string path() const override { return feed_.path(); }

private:
    size_t summaryNumbers() const { return job_.summarise ? summaryBlocks * summary::Fields : 0; }

    Device& device_;
    const SamplesJob& job_;
    const std::span<double> out_;
    const SampleSource source_;
    Feed feed_;
    double* summaries_ = nullptr;
    int64_t done_ = 0;
};

} // namespace

std::unique_ptr<JobRun> runOf(const SamplesJob& job, std::span<double> out, Supply& supply,
                              int64_t /*segmentPoints*/) {
    return std::make_unique<SamplesRun>(job, out, supply);
}

} // namespace sidelobe::gpu
