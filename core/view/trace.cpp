#include "core/view/trace.h"

#include "core/view/tile.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

/// The first bin at or above this frequency, or the number of bins.
int64_t binFrom(const FrequencyAxis& axis, double frequencyHz) {
    return int64_t(std::clamp(std::ceil(axis.binAt(frequencyHz)), 0.0, double(axis.bins)));
}

} // namespace

double Trace::levelAt(double frequencyHz) const {
    constexpr double slackBins = 1e-4;
    const double bin = axis.binAt(frequencyHz);
    if (bin < -slackBins || bin > double(axis.bins - 1) + slackBins)
        return NAN;
    if (std::abs(bin - std::round(bin)) <= slackBins)
        return levelsDb[std::llround(bin)];
    return std::lerp(double(levelsDb[size_t(bin)]), double(levelsDb[size_t(bin) + 1]), bin - std::floor(bin));
}

Trace traceOf(std::string name, const Spectrum& spectrum, const LevelReference& reference) {
    // A density in dBFS and a power in dBFS share their description.
    Trace trace{std::move(name), reference.unit == "dB" ? reference.description : reference.unit,
                spectrum.resolution.axis};
    trace.levelsDb.reserve(spectrum.levels.size());
    for (const double level : spectrum.levels)
        trace.levelsDb.push_back(levelOfPower(isRoot(spectrum.scale) ? level * level : level) -
                                 float(reference.fullScaleDb));
    return trace;
}

PlotTrace plotTraceOf(const Trace& trace, int colour) {
    PlotTrace plotted{.name = trace.name, .colour = colour};
    for (int64_t bin = 0; bin < trace.axis.bins; ++bin) {
        plotted.x.push_back(trace.axis.at(double(bin)));
        plotted.y.push_back(trace.levelsDb[bin] <= silenceDb ? -HUGE_VAL : trace.levelsDb[bin]);
    }
    return plotted;
}

Trace differenceOf(const Trace& trace, const Trace& other) {
    Trace difference{trace.name + " − " + other.name, "dB", trace.axis, trace.levelsDb};
    for (int64_t bin = 0; bin < trace.axis.bins; ++bin) {
        const double otherDb = other.levelAt(trace.axis.at(double(bin)));
        float& level = difference.levelsDb[bin];
        level = level > silenceDb && otherDb > silenceDb ? float(level - otherDb) : NAN;
    }
    return difference;
}

std::optional<Interval> extentOf(const Trace& trace, bool whole) {
    constexpr double widestDb = 220;
    std::vector<float> levels;
    std::ranges::copy_if(trace.levelsDb, std::back_inserter(levels),
                         [](float level) { return level > silenceDb; });
    if (levels.empty())
        return std::nullopt;
    const auto low = levels.begin() + (whole ? 0 : std::ssize(levels) / 200);
    std::ranges::nth_element(levels, low);
    const double highDb = std::ranges::max(levels);
    return Interval{std::max<double>(*low, highDb - widestDb), highDb};
}

std::vector<TracePoint> outlineOf(const Trace& trace, std::span<const double> pixelEdgesHz) {
    std::vector<TracePoint> points;
    const auto add = [&](int64_t bin) {
        points.push_back({trace.axis.at(double(bin)), trace.levelsDb[bin]});
    };
    const auto bins = trace.levelsDb.begin();
    int64_t first = binFrom(trace.axis, pixelEdgesHz.front());
    if (first > 0)
        add(first - 1);
    for (const double edgeHz : pixelEdgesHz.subspan(1)) {
        const int64_t end = binFrom(trace.axis, edgeHz);
        if (end == first)
            continue;
        const auto [lowest, highest] = std::minmax_element(bins + first, bins + end);
        add(std::min(lowest, highest) - bins);
        if (lowest != highest)
            add(std::max(lowest, highest) - bins);
        first = end;
    }
    if (first < trace.axis.bins)
        add(first);
    return points;
}

int64_t highestBin(const Trace& trace, Interval frequenciesHz) {
    const int64_t first = binFrom(trace.axis, frequenciesHz.low);
    const int64_t end = binFrom(trace.axis, frequenciesHz.high);
    const auto bins = trace.levelsDb.begin();
    if (end > first)
        return std::max_element(bins + first, bins + end) - bins;
    return std::llround(
        std::clamp(trace.axis.binAt(frequenciesHz.center()), 0.0, double(trace.axis.bins - 1)));
}

Peak peakNear(const Spectrum& spectrum, const Trace& trace, Interval frequenciesHz) {
    int64_t bin = highestBin(trace, frequenciesHz);
    const std::vector<double>& levels = spectrum.levels;
    while (bin > 0 && levels[bin - 1] > levels[bin])
        --bin;
    while (bin + 1 < trace.axis.bins && levels[bin + 1] > levels[bin])
        ++bin;
    return interpolatePeak(spectrum, bin);
}

} // namespace sidelobe
