#include "core/spectra/framing.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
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

    FramesJob job{.source = channel.source,
                  .window = makeWindow(settings.window, size),
                  .grid = {range.first, hop, (range.count() - size) / hop + 1},
                  .removeMean = settings.removeMean,
                  .precision = settings.precision,
                  .forceCufft = settings.forceCufft};
    if ((range.count() - size) % hop != 0)
        job.grid.tailSample = range.end - size;
    const WindowSums sums = sumsOf(job.window);
    const PowerScale scale = powerScale(settings.scale, sums, rateHz, complex);
    job.powerScale = scale.inner;
    job.edgePowerScale = scale.edge;

    const FrequencyAxis axis{.centerHz = channel.offsetHz(),
                             .centerBin = complex ? size / 2 : 0,
                             .stepHz = rateHz / double(size),
                             .bins = job.bins()};
    return {{size, hop, sums.noiseBins * axis.stepHz, axis, settings.window, complex, settings.precision},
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
