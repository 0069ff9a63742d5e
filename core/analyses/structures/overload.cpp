#include "core/analyses/structures/overload.h"

#include "core/base/median.h"
#include "core/dsp/flat_tops.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

/// Whether more samples are at the top than a crest puts there, as told by those just below it.
bool crowdsTop(std::span<const double> samples) {
    std::vector<double> levels(samples.begin(), samples.end());
    std::ranges::sort(levels, std::greater());
    levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
    const double top = levels.front();
    const double span = top - levels.back();
    double step = span;
    for (size_t at = 1; at < std::min<size_t>(levels.size(), 16); ++at)
        step = std::min(step, levels[at - 1] - levels[at]);
    const bool isCoarse = 2 * double(levels.size()) * step > span;
    const double below = top - (isCoarse ? 8 * step : std::min(8 * step, span / 10));
    const auto atTop = std::ranges::count(samples, top);
    const auto near = std::ranges::count_if(samples, [&](double value) { return value >= below; }) - atTop;
    // In fine noise, two samples of a short pulse are not equal by chance.
    const bool isTie =
        2 * levels.size() > samples.size() && step < 1e-5 * span && levels[1] < top - span / 100;
    return isTie || (atTop >= near + 3 && (!isCoarse || levels.size() > 8));
}

/// Whether flanks end in a top that is flat within the noise, as when a sensor saturates before the
/// converter. On a crest, the count of the samples near the top grows with the root of how near.
bool hasShoulders(std::span<const double> samples) {
    std::vector<double> work(samples.begin(), samples.end());
    const double top = std::ranges::max(samples);
    const double height = top - medianOf(work);
    for (size_t at = 1; at < samples.size(); ++at)
        work[at] = std::abs(samples[at] - samples[at - 1]);
    work[0] = 0;
    const double near = std::max(6 * medianOf(work), height / 100);
    const auto within = [&](double depth) {
        return double(std::ranges::count_if(samples, [&](double value) { return value >= top - depth; }));
    };
    const double flat = within(near);
    return 8 * near < height && flat >= 3 && flat >= 0.75 * within(4 * near) && within(0.9 * height) > flat &&
           flat > 2.5 * std::sqrt(2 * near / height) * within(height / 2) + 1;
}

std::vector<double> presentOf(std::span<const double> samples) {
    std::vector<double> present(samples.begin(), samples.end());
    std::erase_if(present, [](double value) { return std::isnan(value); });
    return present;
}

std::vector<double> turnedOver(std::vector<double> samples) {
    std::ranges::transform(samples, samples.begin(), std::negate());
    return samples;
}

bool isCut(const Channel& channel, std::span<const double> samples) {
    const double top = std::ranges::max(samples);
    const auto atTop = std::ranges::count(samples, top);
    // Floats that go well past their full scale have no limit.
    const bool atLimit =
        channel.clipLevel && top >= *channel.clipLevel * (1 - 1e-9) && top < *channel.clipLevel * 1.02;
    // A force rests at one of its extremes.
    const bool rests = 2 * atTop >= std::ssize(samples);
    return (atTop >= 2 &&
            (atLimit || (!rests && (crowdsTop(samples) || isCutAtTop(samples, Rail::Unknown))))) ||
           hasShoulders(samples);
}

} // namespace

Reach reachOf(const Channel& channel, int64_t first, std::span<const double> samples) {
    const std::vector<double> present = presentOf(samples);
    if (present.empty())
        return {};
    const auto [least, greatest] = std::ranges::minmax(present);
    return {{least, greatest},
            isCut(channel, turnedOver(present)),
            isCut(channel, present),
            std::ranges::any_of(channel.overloads, [&](SampleRange overload) {
                return overload.first <= first + std::ssize(samples) && overload.end > first;
            })};
}

std::vector<bool> overloadsAmong(std::span<const Reach> reaches) {
    Interval limits{NAN, NAN};
    for (const Reach& reach : reaches)
        limits = {std::fmax(limits.low, reach.cutLow ? reach.extremes.low : NAN),
                  std::fmin(limits.high, reach.cutHigh ? reach.extremes.high : NAN)};
    std::vector<bool> overloads;
    for (const Reach& reach : reaches) {
        const double near = reach.extremes.size() / 200;
        overloads.push_back(reach.reported || reach.cutLow || reach.cutHigh ||
                            std::abs(reach.extremes.low - limits.low) < near ||
                            std::abs(reach.extremes.high - limits.high) < near);
    }
    return overloads;
}

bool isCutInNoise(std::span<const double> samples) {
    const std::vector<double> present = presentOf(samples);
    size_t turns = 0;
    for (size_t at = 2; at < present.size(); ++at)
        turns += (present[at] - present[at - 1]) * (present[at - 1] - present[at - 2]) < 0 ? 1 : 0;
    const auto ties = [](std::span<const double> side) {
        return std::ranges::count(side, std::ranges::max(side)) >= 3 && crowdsTop(side);
    };
    return 4 * turns > present.size() && (ties(present) || ties(turnedOver(present)));
}

} // namespace sidelobe
