#include "core/io/time/sampling.h"

#include "core/io/time/lost_rows.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sidelobe::io {
namespace {

/// The mean step of each `lag` rows in turn, in rising order.
std::vector<double> stepsOver(std::span<const double> seconds, size_t lag) {
    std::vector<double> steps;
    for (size_t row = lag; row < seconds.size(); ++row)
        steps.push_back((seconds[row] - seconds[row - lag]) / double(lag));
    std::ranges::sort(steps);
    return steps;
}

/// How the rows bunch together.
struct Pace {
    double stepSeconds = 0; ///< over many rows, without the pauses
    /// Of most single steps, if they are alike.
    std::optional<double> exactSeconds;
    double rowsInABatch = 1;
    /// The most rows on end that come at more than twice the pace, and their mean step.
    int64_t longestRush = 0;
    double rushSeconds = 0;
};

Pace paceOf(const Stamps& stamps) {
    std::vector<double> seconds;
    stamps.first(1 << 16).forEach([&](double stamp) { seconds.push_back(stamp); });
    const std::vector<double> paces = stepsOver(seconds, std::clamp<size_t>(seconds.size() / 4, 1, 256));
    Pace pace{paces[paces.size() / 2] > 0 ? paces[paces.size() / 2] : stamps.stepSeconds};
    const std::vector<double> steps = stepsOver(seconds, 1);
    const double median = steps[steps.size() / 2];
    const std::span alike(std::ranges::lower_bound(steps, median * (1 - 1e-3)),
                          std::ranges::upper_bound(steps, std::abs(median) * (1 + 1e-3)));
    if (median > 0 && 4 * alike.size() >= 3 * steps.size())
        pace.exactSeconds = median;

    double latest = -HUGE_VAL;
    double rushStart = 0;
    int64_t rush = 0;
    double batches = 0;
    stamps.forEach([&](double stamp) {
        const double step = stamp - std::exchange(latest, stamp);
        batches += step >= pace.stepSeconds / 4;
        rush = step < pace.stepSeconds / 2 ? rush + 1 : 0;
        rushStart = rush == 0 ? stamp : rushStart;
        if (rush > pace.longestRush) {
            pace.longestRush = rush;
            pace.rushSeconds = (stamp - rushStart) / double(rush);
        }
    });
    pace.rowsInABatch = double(stamps.count()) / batches;
    return pace;
}

/// Whether the rows arrived some at a time. Short recordings with pauses between them look the same, but have
/// exact steps that no link is as slow as.
bool comeInBatches(const Pace& pace) {
    const bool sampledSo =
        pace.exactSeconds && (pace.rowsInABatch > 32.5 || *pace.exactSeconds > pace.stepSeconds / 50);
    return pace.rowsInABatch >= 1.9 && !sampledSo;
}

/// The fit of the clock that `clock` is refined to.
ClockFit refine(const Stamps& stamps, EvenClock clock) {
    constexpr int rounds = 3;
    ClockFit fit;
    for (int round = 0; round < rounds; ++round) {
        fit = countTicks(stamps, clock);
        if (!(std::abs(fit.refined.stepSeconds / clock.stepSeconds - 1) < 0.9))
            return {.refined = clock};
        clock = fit.refined;
    }
    return fit;
}

/// Where rows are both late and lost, neither single steps nor the pace give the clock's step. It is shorter
/// than the pace, and is the one that leaves the stamps closest to their floor.
ClockFit search(const Stamps& stamps, EvenClock clock) {
    const Stamps some = stamps.first(2048);
    const double paceSeconds = clock.stepSeconds;
    ClockFit best;
    for (int thousandths = 750; thousandths < 1000; thousandths += 2) {
        clock.stepSeconds = paceSeconds * thousandths / 1000;
        const ClockFit fit = refine(some, clock);
        if (fit.holds && (!best.holds || fit.height < best.height))
            best = fit;
    }
    return best.holds ? refine(stamps, best.refined) : best;
}

} // namespace

Sampling findSampling(const Stamps& stamps, const Timing& timing) {
    const double usualSeconds = 1 / timing.rateHz.value_or(1);
    if (stamps.count() < 3)
        return {usualSeconds};
    const Pace pace = paceOf(stamps);
    const bool batches = comeInBatches(pace);
    const bool ownRush = pace.exactSeconds && !batches && *pace.exactSeconds < pace.stepSeconds / 2;
    const int64_t rush = ownRush ? 0 : pace.longestRush;
    const int64_t wanted = std::max<int64_t>(32, 16 * rush);
    const int64_t most = std::clamp<int64_t>(stamps.count() / (batches ? 3 : 16), 4, 1 << 18);
    EvenClock clock{.stepSeconds = usualSeconds, .window = std::min(wanted, most), .lateness = double(rush)};

    // Lost rows leave most steps as they are. Lateness leaves the pace as it is.
    ClockFit fit = batches ? ClockFit() : refine(stamps, clock);
    clock.stepSeconds = pace.stepSeconds;
    if (!fit.holds) {
        EvenClock lossless = clock;
        lossless.leastRise = HUGE_VAL;
        lossless.stepSeconds = refine(stamps, lossless).refined.stepSeconds;
        EvenClock lossy = countTicks(stamps, lossless).refined;
        lossy.stepSeconds = lossless.stepSeconds;
        fit = refine(stamps, lossy);
    }
    // Batches lie so far above their floor that a few lost ones may pass for lateness.
    constexpr int64_t enoughToSearch = 128;
    if ((!fit.holds || batches) && stamps.count() >= enoughToSearch)
        if (const ClockFit found = search(stamps, clock);
            found.holds && (!fit.holds || found.height < 0.9 * fit.height))
            fit = found;
    if (fit.holds || batches)
        return {fit.refined.stepSeconds, fit.refined};

    // Where the rate changes, the faster part must not be aliased.
    constexpr int64_t longRush = 256;
    if (rush >= longRush && pace.rushSeconds * longestHole >= usualSeconds)
        return {pace.rushSeconds};
    return {pace.exactSeconds.value_or(usualSeconds)};
}

} // namespace sidelobe::io
