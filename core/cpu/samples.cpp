#include "core/base/parallel.h"
#include "core/base/stopwatch.h"
#include "core/cpu/cpu_backend.h"
#include "core/cpu/evaluator.h"
#include "core/cpu/recipe_loops.h"
#include "core/signal/block_reader.h"

#include <algorithm>
#include <atomic>
#include <optional>

namespace sidelobe {
namespace {

using Summary = std::array<double, summary::Fields>;

/// The usual audio file.
bool holdsPlainShorts(const SampleSource& source) {
    return source.encoding.type == NumberType::I16 && !source.complex && source.zero == 0 && source.gain > 0;
}

Summary summaryOfShorts(const BlockReader& reader, IndexRange range) {
    std::vector<int16_t> numbers(1 << 15);
    Summary total{};
    summary::clear(total.data());
    for (int64_t at = range.first; at < range.end; at += std::ssize(numbers)) {
        const auto part = std::span(numbers).first(std::min(std::ssize(numbers), range.end - at));
        reader.readStored(at, std::as_writable_bytes(part));
        Summary piece{};
        recipeLoops().summariseShorts(part, piece.data());
        summary::join(total.data(), piece.data());
    }
    for (const int field : {summary::SumI, summary::SumOfSquares, summary::Least, summary::Greatest})
        total[field] *= std::pow(reader.source().gain, field == summary::SumOfSquares ? 2 : 1);
    return total;
}

Summary summaryOf(SlidingWindow& window, const SampleSource& source, IndexRange range) {
    if (holdsPlainShorts(source))
        return summaryOfShorts(BlockReader(source), range);
    // A supplier may be a back end, for which a short read is dear.
    const int64_t pieceSamples = source.supplier && !source.recipe ? 1 << 18 : 16384;
    Summary total{};
    summary::clear(total.data());
    for (int64_t at = range.first; at < range.end; at += pieceSamples) {
        Summary piece{};
        recipeLoops().summarise(window.view(at, std::min(range.end, at + pieceSamples)), source.parts(),
                                piece.data());
        summary::join(total.data(), piece.data());
    }
    return total;
}

/// The evaluators of one source, one for each thread.
class Workers {
public:
    struct Worker {
        Evaluation evaluation;
        std::optional<SlidingWindow> window;
    };

    Workers(const SamplesJob& job, int threads)
        : source_(job.source), precision_(job.precision), all_(threads) {}

    bool serve(const SamplesJob& job, int threads) const {
        return job.source == source_ && job.precision == precision_ && threads == std::ssize(all_);
    }

    Worker& ready(int thread, const std::stop_token& stop) {
        Worker& worker = all_[thread];
        worker.evaluation = {precision_, stop};
        if (!worker.window)
            worker.window.emplace(source_, worker.evaluation);
        return worker;
    }

private:
    const SampleSource source_;
    const Precision precision_;
    std::vector<Worker> all_;
};

/// Those that an earlier job has left, if they fit. They are given back only by a job that ends well.
std::shared_ptr<Workers> takeWorkers(const SamplesJob& job, int threads) {
    auto workers = std::static_pointer_cast<Workers>(job.kept != nullptr ? std::move(*job.kept) : nullptr);
    return workers && workers->serve(job, threads) ? workers : std::make_shared<Workers>(job, threads);
}

/// Values do not depend on the chunks, so a short job is cut finer, as far as whole FFTs allow.
int64_t chunkSamplesOf(const SamplesJob& job, int threads) {
    const int64_t usual = chunkSamplesOf(job.source);
    if (job.summarise || job.kept == nullptr)
        return usual;
    const double grain = std::ceil(costOf(job.source).grain);
    return std::min(usual, int64_t(grain * std::ceil(double(job.count) / threads / grain)));
}

} // namespace

JobReport CpuBackend::samples(const SamplesJob& job, std::span<double> out, const Control& control) {
    validate(job);
    const Stopwatch watch;
    const int mostThreads = threadsThatFit(threads_, job.source);
    const int64_t chunkSamples = chunkSamplesOf(job, mostThreads);
    const int64_t chunks = (job.count + chunkSamples - 1) / chunkSamples;
    JobReport report{.backend = "cpu",
                     .path = costOf(job.source).fftPoints > 0 ? "fftw" : "",
                     .threads = int(std::min<int64_t>(chunks, mostThreads)),
                     .samples = job.count};

    // Summaries are joined in order, so that the result does not depend on the threads.
    std::vector<Summary> summaries(job.summarise ? chunks : 0);
    const std::shared_ptr<Workers> workers = takeWorkers(job, mostThreads);
    std::vector<double> readSeconds(report.threads);
    std::atomic<int64_t> nextChunk = 0;
    runOnThreads(report.threads, [&](int thread) {
        try {
            Workers::Worker& worker = workers->ready(thread, control.stop);
            SlidingWindow& window = *worker.window;
            for (int64_t chunk = nextChunk++; chunk < chunks; chunk = nextChunk++) {
                if (thread == 0)
                    control.advance(double(chunk) / double(chunks));
                control.throwIfStopped();
                const int64_t done = chunk * chunkSamples;
                const int64_t count = std::min(chunkSamples, job.count - done);
                const int64_t first = job.first + done;
                if (job.summarise)
                    summaries[chunk] = summaryOf(window, job.source, {first, first + count});
                else
                    window.read(first, out.subspan(done * job.source.parts(), count * job.source.parts()));
            }
            readSeconds[thread] = worker.evaluation.readSeconds;
        } catch (...) {
            nextChunk = chunks;
            throw;
        }
    });
    if (job.kept != nullptr)
        *job.kept = workers;
    if (job.summarise)
        summary::clear(out.data());
    for (const Summary& ofChunk : summaries)
        summary::join(out.data(), ofChunk.data());

    report.timing.total = watch.seconds();
    for (const double seconds : readSeconds)
        report.timing.read += seconds / report.threads;
    report.timing.compute = report.timing.total - report.timing.read;
    return report;
}

} // namespace sidelobe
