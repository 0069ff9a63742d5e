#include "core/io/time/sampling.h"

#include "core/base/median.h"
#include "core/io/time/bursts.h"
#include "core/io/time/clock_search.h"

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

/// The share of the rising `steps` that are all but equal to `step`.
double shareLike(std::span<const double> steps, double step) {
    const std::span alike(std::ranges::lower_bound(steps, step * (1 - 1e-3)),
                          std::ranges::upper_bound(steps, std::abs(step) * (1 + 1e-3)));
    return step > 0 ? double(alike.size()) / double(steps.size()) : 0;
}

/// The time of which nearly all the rising `steps` are multiples, or 0.
double quantumOf(std::span<const double> steps, double paceSeconds) {
    double quantum = HUGE_VAL;
    double below = 0;
    for (const double step : steps)
        if (const double apart = std::abs(step - std::exchange(below, step)); apart > paceSeconds / 100)
            quantum = std::min(quantum, apart);
    const auto isMultiple = [&](double step) {
        return std::abs(std::remainder(step, quantum)) < paceSeconds / 100;
    };
    return std::isfinite(quantum) && 100 * std::ranges::count_if(steps, isMultiple) >= 99 * std::ssize(steps)
               ? quantum
               : 0;
}

/// How the rows bunch together.
struct Pace {
    double stepSeconds = 0; ///< over many rows, without the pauses
    /// Of most single steps, if they are alike.
    std::optional<double> exactSeconds;
    double exactSlowSeconds = 0; ///< of many of the long steps, if they are alike
    double quantumSeconds = 0;
    double rowsInABatch = 1;
    /// The most rows on end that come at more than twice the pace.
    int64_t longestRush = 0;
};

Pace paceOf(const Stamps& stamps) {
    std::vector<double> seconds;
    stamps.first(1 << 16).forEach([&](double stamp) { seconds.push_back(stamp); });
    const std::vector<double> paces = stepsOver(seconds, std::clamp<size_t>(seconds.size() / 4, 1, 256));
    Pace pace{paces[paces.size() / 2] > 0 ? paces[paces.size() / 2] : stamps.stepSeconds};
    const std::vector<double> steps = stepsOver(seconds, 1);
    const double median = steps[steps.size() / 2];
    if (shareLike(steps, median) >= 0.75)
        pace.exactSeconds = median;
    if (const double slow = steps[steps.size() * 7 / 8]; shareLike(steps, slow) >= 0.2)
        pace.exactSlowSeconds = slow;
    pace.quantumSeconds = quantumOf(steps, pace.stepSeconds);

    double latest = -HUGE_VAL;
    int64_t rush = 0;
    double batches = 0;
    stamps.forEach([&](double stamp) {
        const double step = stamp - std::exchange(latest, stamp);
        batches += step >= pace.stepSeconds / 4;
        rush = step < pace.stepSeconds / 2 ? rush + 1 : 0;
        pace.longestRush = std::max(pace.longestRush, rush);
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

/// Long enough that some row is on time, and short enough that there are several.
int64_t windowFor(int64_t rush, int64_t most) {
    return std::min(std::max<int64_t>(32, 16 * rush), std::clamp<int64_t>(most, 4, 1 << 18));
}

/// Nothing if the batches only come from rounding, which leaves each row to be lost on its own.
std::optional<ClockHints> hintsForPackets(const Stamps& stamps, const Pace& pace) {
    Packets packets{.apartSeconds = pace.stepSeconds / 4};
    std::vector<int64_t> sizes;
    std::vector<double> waits;
    std::optional<double> latest;
    // The first and the last may be parts of packets.
    forEachPacket(stamps.first(1 << 20), packets.apartSeconds, [&](double seconds, int64_t rows) {
        if (latest) {
            sizes.push_back(rows);
            waits.push_back(seconds - *latest);
        }
        latest = seconds;
    });
    constexpr size_t enoughPackets = 8;
    if (sizes.size() <= enoughPackets)
        return std::nullopt;
    sizes.pop_back();
    waits.pop_back();
    std::vector<double> steps(sizes.size());
    std::ranges::transform(waits, sizes, steps.begin(),
                           [](double wait, int64_t rows) { return wait / double(rows); });
    const double step = medianOf(steps);
    double seconds = 0;
    double rows = 0;
    for (size_t at = 0; at < sizes.size(); ++at) {
        const bool pause = waits[at] > 8 * step * double(sizes[at]);
        seconds += pause ? 0 : waits[at];
        rows += pause ? 0 : double(sizes[at]);
    }
    std::ranges::sort(sizes);
    packets.rows = sizes[sizes.size() / 10];
    const int64_t odd = std::ranges::count_if(sizes, [&](int64_t size) { return size % packets.rows != 0; });
    if (packets.rows < 2 || (odd > 0 && medianOf(waits) < 1.5 * pace.quantumSeconds))
        return std::nullopt;
    packets.whole = 20 * odd <= std::ssize(sizes);
    const int64_t rush = sizes.back() / packets.rows - 1;
    return ClockHints{.usual = {.stepSeconds = step,
                                .window = windowFor(rush, stamps.count() / packets.rows / 16),
                                .lateness = double(rush),
                                .packets = packets},
                      .paceSeconds = seconds / rows};
}

} // namespace

std::optional<Sampling> findSampling(const Stamps& stamps, const Timing& timing, bool exact) {
    const double usualSeconds = 1 / timing.rateHz.value_or(1);
    if (stamps.count() < 3)
        return Sampling{usualSeconds};
    const Pace pace = paceOf(stamps);
    if (const auto bursts = findBursts(stamps, pace.stepSeconds, pace.exactSlowSeconds);
        bursts && pace.exactSeconds.value_or(HUGE_VAL) > 1.01 * bursts->fastSeconds)
        return Sampling{.stepSeconds = bursts->slowSeconds, .finestSeconds = bursts->fastSeconds};

    const bool batches = comeInBatches(pace);
    const bool ownRush = pace.exactSeconds && !batches && *pace.exactSeconds < pace.stepSeconds / 2;
    const int64_t rush = ownRush ? 0 : pace.longestRush;
    ClockFit fit;
    const auto hints = batches ? hintsForPackets(stamps, pace) : std::nullopt;
    if (hints)
        fit = findClock(stamps, *hints);
    if (!fit.holds)
        fit = findClock(stamps, {.usual = {.stepSeconds = usualSeconds,
                                           .window = windowFor(rush, stamps.count() / (batches ? 3 : 16)),
                                           .lateness = double(rush)},
                                 .paceSeconds = pace.stepSeconds,
                                 .quantumSeconds = exact && !batches ? 0 : pace.quantumSeconds,
                                 .bunched = batches});
    // Counting single rows copes with few packets, but would put its holes anywhere in them.
    const bool splitsPackets = hints && fit.refined.packets.rows == 1 && fit.holes > 0;
    if (fit.holds && !splitsPackets)
        return Sampling{.stepSeconds = fit.refined.stepSeconds, .clock = fit.refined, .holes = fit.holes};
    return batches ? std::nullopt : std::optional(Sampling{pace.exactSeconds.value_or(usualSeconds)});
}

} // namespace sidelobe::io
