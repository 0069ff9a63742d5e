#include "core/spectra/framing.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <mutex>
#include <numeric>

namespace sidelobe {
namespace {

struct MadeWindow {
    Window shape;
    Weights weights;
    WindowSums sums;
};

/// The latest windows are kept, so that the jobs of many channels share one, and a repeated job finds its
/// own.
MadeWindow windowOf(const Window& shape, int64_t size) {
    constexpr size_t mostWindows = 16;
    constexpr size_t mostWeights = 1 << 21;
    static std::mutex mutex;
    static std::list<MadeWindow> kept;
    const std::scoped_lock lock(mutex);
    const auto found = std::ranges::find_if(kept, [&](const MadeWindow& made) {
        return made.shape == shape && std::ssize(made.weights) == size;
    });
    if (found != kept.end()) {
        kept.splice(kept.begin(), kept, found);
        return kept.front();
    }
    MadeWindow made{shape, makeWindow(shape, size)};
    made.sums = sumsOf(made.weights);
    kept.push_front(made);
    const auto keptWeights = [] {
        return std::transform_reduce(kept.begin(), kept.end(), size_t(0), std::plus(),
                                     [](const MadeWindow& each) { return each.weights.size(); });
    };
    while (kept.size() > mostWindows || keptWeights() > mostWeights)
        kept.pop_back();
    return made;
}

} // namespace

int64_t frameSizeFor(const AnalysisSettings& settings, double rateHz) {
    if (!settings.rbwHz)
        return settings.size;
    const double noiseBins = sumsOf(makeWindow(settings.window, 1024)).noiseBins;
    return int64_t(std::clamp(std::round(noiseBins * rateHz / *settings.rbwHz), 2.0, double(maxFftSize)));
}

int64_t hopFor(int64_t size, double overlap) {
    // The nudge keeps 0.29 of 100 at 29, though the nearest double to 0.29 lies below it.
    return std::max<int64_t>(1, size - int64_t(overlap * double(size) * (1 + 1e-15)));
}

Framing frame(const Channel& channel, SampleRange range, const AnalysisSettings& settings) {
    if (range.count() <= 0)
        throw Error(ErrorKind::InputOutput,
                    fmt::format("Channel \"{}\" has no samples to analyse.", channel.name));
    const double rateHz = channel.rateOrOne();
    const bool complex = channel.source.complex;
    const int64_t size = std::min(frameSizeFor(settings, rateHz), range.count());
    const int64_t hop = hopFor(size, settings.overlap);

    const MadeWindow window = windowOf(settings.window, size);
    FramesJob job{.source = channel.source,
                  .window = window.weights,
                  .grid = {range.first, hop, (range.count() - size) / hop + 1},
                  .removeMean = settings.removeMean,
                  .precision = settings.precision,
                  .forceCufft = settings.forceCufft,
                  .forceFftw = settings.forceFftw};
    if ((range.count() - size) % hop != 0)
        job.grid.tailSample = range.end - size;
    const PowerScale scale = powerScale(settings.scale, window.sums, rateHz, complex);
    job.powerScale = scale.inner;
    job.edgePowerScale = scale.edge;

    const FrequencyAxis axis{.centerHz = channel.offsetHz(),
                             .centerBin = complex ? size / 2 : 0,
                             .stepHz = rateHz / double(size),
                             .bins = job.bins()};
    return {
        {size, hop, window.sums.noiseBins * axis.stepHz, axis, settings.window, complex, settings.precision},
        std::move(job)};
}

void powersToLevels(std::span<double> values, Scale scale) {
    if (isRoot(scale))
        for (double& value : values)
            value = std::sqrt(value);
}

void accountForSkipped(const Channel& channel, int64_t frames, int64_t pooled, JobReport& report) {
    if (pooled == 0)
        throw Error(
            ErrorKind::InputOutput,
            fmt::format("Every frame of channel \"{}\" holds a missing sample, NaN or infinity. Choose a "
                        "smaller size or another time range.",
                        channel.name));
    if (pooled < frames)
        report.warn(fmt::format("{} of {} frames of channel \"{}\" hold NaN or infinity, and were left out.",
                                frames - pooled, frames, channel.name));
}

} // namespace sidelobe
