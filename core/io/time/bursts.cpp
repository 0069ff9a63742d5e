#include "core/io/time/bursts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace sidelobe::io {

std::optional<Bursts> findBursts(const Stamps& stamps, double paceSeconds, double earlierSeconds) {
    constexpr size_t enoughSteps = 8;
    std::array<double, enoughSteps> before{};
    before.fill(earlierSeconds);
    size_t oldest = 0;
    double slow = 0;
    size_t steps = 0;
    double seconds = 0;
    std::optional<Bursts> found;
    const auto endRush = [&] {
        const double least = std::ranges::min(before);
        const double waited = std::reduce(before.begin(), before.end()) - least * enoughSteps;
        if (steps >= enoughSteps && seconds > 0 && waited < (least * double(steps) - seconds) / 2) {
            const Bursts known = found.value_or(Bursts{0, HUGE_VAL});
            found = {std::max(known.slowSeconds, slow), std::min(known.fastSeconds, seconds / double(steps))};
        } else if (steps > 0) {
            before[oldest++ % enoughSteps] = seconds / double(steps);
        }
        steps = 0;
        seconds = 0;
    };
    std::optional<double> latest;
    stamps.forEach([&](double stamp) {
        const std::optional<double> earlier = std::exchange(latest, stamp);
        if (!earlier)
            return;
        const double step = stamp - *earlier;
        // A little over half, so that a rate that is just doubled counts.
        constexpr double faster = 0.55;
        const double least = std::ranges::min(before);
        if (steps == 0 && least > paceSeconds / 4 && step < faster * least) {
            std::array sorted = before;
            std::ranges::sort(sorted);
            slow = sorted[enoughSteps / 2];
        } else if (steps == 0 || step >= faster * slow) {
            if (steps > 0)
                endRush();
            before[oldest++ % enoughSteps] = step;
            return;
        }
        ++steps;
        seconds += step;
    });
    endRush();
    return found;
}

} // namespace sidelobe::io
