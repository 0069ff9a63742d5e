#include "core/base/parallel.h"
#include "core/base/stopwatch.h"
#include "core/cpu/cpu_backend.h"
#include "core/cpu/evaluator.h"
#include "core/cpu/recipe_loops.h"

#include "core/signal/block_reader.h"

#include <algorithm>
#include <atomic>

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

} // namespace

Report CpuBackend::samples(const SamplesJob& job, std::span<double> out, const Control& control) {
    validate(job);
    const Stopwatch watch;
    const int64_t chunkSamples = chunkSamplesOf(job.source);
    const int64_t chunks = (job.count + chunkSamples - 1) / chunkSamples;
    Report report{.backend = "cpu",
                  .path = costOf(job.source).fftPoints > 0 ? "fftw" : "",
                  .threads = int(std::min<int64_t>(chunks, threadsThatFit(threads_, job.source))),
                  .samples = job.count};

    // Summaries are joined in order, so that the result does not depend on the threads.
    std::vector<Summary> summaries(job.summarise ? chunks : 0);
    std::vector<Evaluation> evaluations(report.threads, {job.precision, control.stop});
    std::atomic<int64_t> nextChunk = 0;
    runOnThreads(report.threads, [&](int thread) {
        try {
            SlidingWindow window(job.source, evaluations[thread]);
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
        } catch (...) {
            nextChunk = chunks;
            throw;
        }
    });
    if (job.summarise)
        summary::clear(out.data());
    for (const Summary& ofChunk : summaries)
        summary::join(out.data(), ofChunk.data());

    report.timing.total = watch.seconds();
    for (const Evaluation& evaluation : evaluations)
        report.timing.read += evaluation.readSeconds / report.threads;
    report.timing.compute = report.timing.total - report.timing.read;
    return report;
}

} // namespace sidelobe
