#include "core/analyses/radio/end_errors.h"

#include "core/spectra/continuation.h"

#include <algorithm>

namespace sidelobe {

std::vector<double> endErrorsOf(Measuring& measuring, FramesJob job, const Missing& missing) {
    constexpr int64_t places = 15;
    // An error has one degree of freedom, and the upper quartile of a few scatters widely.
    constexpr double margin = 4;
    const int64_t size = job.size();
    const int64_t bins = job.bins();
    std::vector<double> errors(bins);
    const SampleRange stretch =
        std::ranges::max(missing.stretchesOf(measuring.range()), {}, &SampleRange::count);
    if (stretch.count() < 4 * size)
        return errors;

    const BlockReader reader(job.source);
    std::vector<double> frames;
    for (const int64_t end : evenEdges(stretch.first + stretch.count() / 4, stretch.end - size, places - 1)) {
        measuring.control.throwIfStopped();
        const SampleRange frame{end - 3 * size / 8, end - 3 * size / 8 + size};
        std::ranges::copy(ContinuedStretch(reader, {stretch.first, end}, size).read(frame),
                          std::back_inserter(frames));
        std::ranges::copy(readBridged(reader, stretch, frame), std::back_inserter(frames));
    }
    job.source = memorySource(frames, job.source.complex);
    job.grid = {0, size, 2 * places};
    job.outputs = {{Pool::Mean, evenEdges(0, 2 * places, 2 * places), RowEdges::ofBins(0, bins)}};
    const FramesResult result = runFrames(measuring.backend, job, {measuring.control.stop});

    std::array<double, places> predicted{};
    std::array<double, places> recorded{};
    for (int64_t bin = 0; bin < bins; ++bin) {
        for (int64_t place = 0; place < places; ++place) {
            predicted[place] = result.values(0)[2 * place * bins + bin];
            recorded[place] = result.values(0)[(2 * place + 1) * bins + bin];
        }
        std::ranges::sort(predicted);
        std::ranges::sort(recorded);
        errors[bin] = margin * std::max(predicted[3 * places / 4] - 1.1 * recorded[3 * places / 4], 0.0);
    }
    return errors;
}

} // namespace sidelobe
