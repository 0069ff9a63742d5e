#include "core/analyses/scope/switching.h"

#include "core/base/median.h"

#include <algorithm>

namespace sidelobe {
namespace {

Scaling scalingOf(const Overview& overview) {
    const Interval values = overview.values[0];
    return {values.center(), std::isnormal(values.size()) ? 1 / values.size() : 1};
}

/// From all of a short selection. A long one gives its liveliest part, and blocks from all over it.
Floats someOf(const FloatSource& source, SampleRange all, SampleRange liveliest) {
    constexpr int64_t blockSamples = 1 << 15;
    constexpr int64_t mostSamples = 1 << 20;
    constexpr int64_t blocks = 32;
    std::vector<SampleRange> windows{rangeAbout(liveliest, mostSamples, all)};
    for (int64_t block = 0; block < blocks && all.count() > mostSamples; ++block) {
        const int64_t at = all.first + all.count() / blocks * block;
        windows.push_back({at, std::min(at + blockSamples, all.end)});
    }
    FloatReader reader(source);
    Floats values;
    for (const SampleRange window : windows) {
        const std::span<const float> read = reader.read(window);
        for (const SampleRange stretch : reader.stretches())
            values.insert(values.end(), read.begin() + (stretch.first - window.first),
                          read.begin() + (stretch.end - window.first));
    }
    return values;
}

StateLevels levelsOf(std::span<const float> values) {
    return stateLevelsOf(std::array{values});
}

size_t changesOf(std::span<const float> values, const StateLevels& levels) {
    const Interval modes{levels.low.mode, levels.high.mode};
    std::vector<Transition> changes;
    traceLoops().transitions(
        values, {float(pointAt(modes, 0.25)), float(modes.center()), float(pointAt(modes, 0.75))}, changes);
    return changes.size();
}

/// Noise of one step of the converter has two levels too, but does not dwell on them.
bool switchesSteadily(std::span<const float> values, const StateLevels& levels) {
    if (!(levels.separation > 3.8))
        return false;
    const auto changes = double(changesOf(values, levels));
    return changes >= 8 &&
           3 * changes < double(values.size()) * std::min(levels.highShare, 1 - levels.highShare);
}

/// The deviation of white noise that would bend the values as much.
double roughnessOf(std::span<const float> values) {
    std::vector<double> bends;
    for (size_t at = 2; at < values.size(); at += values.size() / 4096 + 1)
        bends.push_back(std::abs(values[at] - 2 * values[at - 1] + values[at - 2]));
    return bends.empty() ? 0 : medianOf(bends) / (0.6745 * std::sqrt(6.0));
}

} // namespace

Switching::Switching(Measuring& measuring, const Control& control)
    : measuring_(measuring),
      overview_(overviewOf(measuring, {.source = measuring.channel().source}, measuring.range(), control)),
      source_(measuring.backend, measuring.channel().source, measuring.range(), scalingOf(overview_),
              control.stop) {
    const SampleRange all = source_.range();
    Floats values = someOf(source_, all, overview_.liveliest.front());
    levels_ = levelsOf(values);
    // A transient at an end may pass for one level, and all the switching that follows for the other.
    if (const int64_t margin = all.count() / 10; !levels_.areTwo() || changesOf(values, levels_) < 8) {
        Floats inner = someOf(source_, {all.first + margin, all.end - margin}, overview_.liveliest.front());
        const StateLevels own = levelsOf(inner);
        if (switchesSteadily(inner, own) && own.range.size() < levels_.range.size() / 2) {
            levels_ = own;
            values = std::move(inner);
        }
    }
    roughness_ = roughnessOf(values);
    // The highest peaks of noise are apart from the rest too, but not from its spread.
    if (!levels_.areTwo() || (levels_.highShare * (1 - levels_.highShare) < 0.05 && levels_.separation < 7))
        throw measuring.noAnswer("does not switch between two levels in the selection.");
}

double Switching::valueOf(double scaled) const {
    return scaled / source_.scaling().gain + source_.scaling().offset.real();
}

} // namespace sidelobe
