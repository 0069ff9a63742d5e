#include "core/analyses/keying/second_look.h"

#include <algorithm>

namespace sidelobe {
namespace {

constexpr size_t mostLooks = 16;
constexpr double mostSamples = 1 << 24;

/// Each reaches on both sides as far as it is long, since more of a weak burst may hide there, but stops
/// short of the good bursts.
std::vector<Interval> poorStretchesOf(const KeyedBursts& found, const Training& training) {
    constexpr double leastSymbols = 200;
    const double period = training.slicing.period;
    std::vector<Interval> poor = found.firstWeak;
    std::vector<Interval> good;
    for (const KeyedBurst& burst : found.listed)
        (burst.isUnsteady() ? poor : good).push_back(burst.times);
    const Tuning& tuning = training.demodulator->tuning();
    const SampleRange range = tuning.range;
    for (const SampleRange place : tuning.band.active) {
        const auto next =
            std::ranges::lower_bound(good, double(place.first) - 2 * period, {}, &Interval::high);
        if (next == good.end() || next->low > double(place.end) + 2 * period)
            poor.push_back({double(place.first), double(place.end)});
    }
    for (Interval& own : poor) {
        const auto next = std::ranges::lower_bound(good, own.low, {}, &Interval::low);
        const double reach = std::max(own.size(), leastSymbols * period);
        own = {std::max(own.low - reach, next == good.begin() ? double(range.first) : next[-1].high + period),
               std::min(own.high + reach, next == good.end() ? double(range.end) : next->low - period)};
    }
    std::ranges::sort(poor, {}, &Interval::low);
    std::vector<Interval> joined;
    for (const Interval own : poor) {
        if (joined.empty() || own.low > joined.back().high)
            joined.push_back(own);
        joined.back().high = std::max(joined.back().high, own.high);
    }
    std::erase_if(joined, [&](Interval own) {
        return own.size() < 64 || own.size() > std::min(mostSamples, 0.9 * double(range.count()));
    });
    joined.resize(std::min(joined.size(), mostLooks));
    return joined;
}

bool isHopeless(const KeyedBurst& burst) {
    return burst.sliced.timingError > 0.2;
}

} // namespace

std::list<Look> lookAgain(Measuring& measuring, const Training& first, const BurstRules& rules,
                          KeyedBursts& found) {
    std::list<Look> looks;
    const Tuning& whole = first.demodulator->tuning();
    if (!found.isWhole || whole.isTrace)
        return looks;
    const Control control{measuring.control.stop};
    for (const Interval stretch : poorStretchesOf(found, first)) {
        Look& look =
            looks.emplace_back(Look{partOf(measuring, whole, {int64_t(stretch.low), int64_t(stretch.high)})});
        look.training = train(
            measuring, look.tuning,
            {first.slicing.isFsk, rules.hasPeriod ? std::optional(first.slicing.period) : std::nullopt});
        KeyedBursts again;
        if (look.training.isKeyed)
            again = findKeyedBursts(measuring, look.training, rules, control);
        if (again.listed.empty() || !again.isWhole || std::ranges::any_of(again.listed, isHopeless)) {
            looks.pop_back();
            continue;
        }
        const auto isInside = [&](Interval times) { return stretch.contains(times.center()); };
        found.weak += again.weak - int64_t(std::erase_if(found.firstWeak, isInside));
        found.count += again.count - int64_t(std::erase_if(found.listed, [&](const KeyedBurst& burst) {
                           return isInside(burst.times);
                       }));
        const auto place = std::ranges::find_if(
            found.listed, [&](const KeyedBurst& burst) { return burst.times.low > stretch.low; });
        found.listed.insert(place, again.listed.begin(), again.listed.end());
    }
    return looks;
}

} // namespace sidelobe
