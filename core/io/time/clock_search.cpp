#include "core/io/time/clock_search.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sidelobe::io {
namespace {

/// The fit of the clock that `clock` is refined to.
ClockFit refine(const Stamps& stamps, EvenClock clock, std::optional<double> leastRise = {}) {
    constexpr int leastRounds = 3;
    constexpr int mostRounds = 6;
    ClockFit fit;
    int64_t holes = 0;
    double tried = 0;
    // Each hole that is found corrects the step, which may show more.
    for (int round = 0; round < leastRounds || (round < mostRounds && fit.holds && fit.holes != holes);
         ++round) {
        holes = fit.holes;
        clock.leastRise = leastRise.value_or(clock.leastRise);
        fit = countTicks(stamps, clock);
        if (!(std::abs(fit.refined.stepSeconds / clock.stepSeconds - 1) < 0.9))
            return {.refined = clock};
        tried = std::exchange(clock, fit.refined).leastRise;
    }
    // Another rise would find other holes than those that were judged.
    fit.refined.leastRise = tried;
    return fit;
}

double roundingScatter(const ClockHints& hints) {
    return hints.quantumSeconds / std::sqrt(12);
}

/// In nats for each stamp: what it takes to describe them by this clock. Rounding costs nothing, or the
/// stamps' own last digit would pass for a clock that loses many rows.
double costOf(const ClockFit& fit, const ClockHints& hints) {
    if (!fit.holds)
        return HUGE_VAL;
    const double share = std::clamp(double(fit.holes) / double(fit.packets), 1e-12, 0.5);
    return std::log(std::max({fit.scatterSeconds, 0.9 * roundingScatter(hints), 1e-6 * hints.paceSeconds})) -
           share * std::log(share) - (1 - share) * std::log1p(-share);
}

/// Lateness leaves the pace as it is.
ClockFit fitAtPace(const Stamps& stamps, const ClockHints& hints) {
    EvenClock lossless = hints.usual;
    lossless.stepSeconds = hints.paceSeconds;
    lossless.leastRise = HUGE_VAL;
    lossless.stepSeconds = refine(stamps, lossless).refined.stepSeconds;
    EvenClock lossy = countTicks(stamps, lossless).refined;
    lossy.stepSeconds = lossless.stepSeconds;
    return refine(stamps, lossy);
}

/// Where rows are both late and lost, neither single steps nor the pace give the clock's step. It is no
/// longer than the pace.
ClockFit search(const Stamps& stamps, const ClockHints& hints, int64_t window,
                std::optional<double> leastRise) {
    EvenClock clock = hints.usual;
    clock.window = window;
    const Stamps some = stamps.first(2048 * std::min<int64_t>(clock.packets.rows, 16));
    const auto refined = [&](const Stamps& part, const EvenClock& start) {
        ClockFit fit = refine(part, start, leastRise);
        // Coarse stamps leave open just where a hole is, so its step need not be long.
        fit.holds |= fit.scatterSeconds < 1.2 * roundingScatter(hints) && 20 * fit.holes < fit.packets;
        return fit;
    };
    ClockFit best;
    for (int thousandths = 750; thousandths <= 1000; thousandths += 2) {
        clock.stepSeconds = hints.paceSeconds * thousandths / 1000;
        const ClockFit fit = refined(some, clock);
        if (costOf(fit, hints) < costOf(best, hints))
            best = fit;
    }
    return best.holds ? refined(stamps, best.refined) : best;
}

} // namespace

ClockFit findClock(const Stamps& stamps, const ClockHints& hints) {
    const bool enoughToSearch = stamps.count() >= 128 * hints.usual.packets.rows;
    // Lost rows leave most steps as they are.
    ClockFit fit = hints.bunched ? ClockFit() : refine(stamps, hints.usual);
    if (!fit.holds)
        fit = fitAtPace(stamps, hints);
    const auto isRounding = [&](const ClockFit& own) {
        return own.holds && own.scatterSeconds < 1.02 * roundingScatter(hints);
    };
    // Under still coarser stamps, a rate that drifts would pass for lost rows.
    const bool coarse =
        hints.quantumSeconds > hints.paceSeconds / 2 && hints.quantumSeconds < 16 * hints.paceSeconds;
    // Bunched or coarse stamps lie so far above their floor that lost rows may pass for lateness.
    const bool open = !fit.holds || ((hints.bunched || coarse) && !isRounding(fit));
    // A few holes can always be explained away as rounding at a rate that is slightly lower.
    constexpr int64_t manyHoles = 16;
    const bool worthSearching = open || (coarse && fit.holes >= manyHoles);
    if (!enoughToSearch || !worthSearching)
        return fit;

    const int64_t window = hints.usual.window;
    ClockFit found = search(stamps, hints, window, std::nullopt);
    if (!coarse)
        return found.holds && (!fit.holds || found.height < 0.9 * fit.height) ? found : fit;
    // Rounding leaves the floor level, so little more than half a step shows a lost row.
    for (const int64_t longer : {window, 4 * window}) {
        if (16 * longer > stamps.count())
            break;
        const ClockFit other = search(stamps, hints, longer, 0.6);
        if (other.scatterSeconds < 1.5 * roundingScatter(hints) &&
            costOf(other, hints) < costOf(found, hints))
            found = other;
    }
    const bool fewerHoles =
        found.holds && found.scatterSeconds < 1.1 * roundingScatter(hints) && 3 * found.holes < fit.holes;
    return (open ? costOf(found, hints) < costOf(fit, hints) - 0.01 : fewerHoles) ? found : fit;
}

} // namespace sidelobe::io
