#include "core/analyses/keying/training.h"

#include "core/base/median.h"
#include "core/dsp/timing/symbol_clock.h"

#include <algorithm>

namespace sidelobe {
namespace {

/// Of the strongest burst's amplitude.
constexpr double weakestShare = 0.03;

/// What one slicing makes of the probe.
struct Trial {
    Slicing slicing;
    std::vector<double> runs; ///< as the fits of a clock take them
    ClockFit clock;
    double bursts = 0; ///< for FSK
    double shift = 0;
    double separation = 0;
    double offShare = 0;
    bool restsHigh = false;
    double seenSamples = 0;

    /// The turns by which the phases of the two tones part in a symbol.
    double index(const Demodulator& demodulator) const {
        return shift * clock.period / double(demodulator.down());
    }

    bool keepsTime() const { return clock.score > std::min(0.6, 0.33 + 1 / std::sqrt(double(runs.size()))); }

    /// Something that beats with a carrier shifts its frequency too, but hardly its phase. The ringing in the
    /// pauses of OOK has another frequency as well.
    bool isKeyedInFrequency(const Demodulator& demodulator) const {
        constexpr double leastIndex = 0.25;
        return keepsTime() && offShare < 0.2 && double(runs.size()) >= 3 * bursts &&
               index(demodulator) > leastIndex;
    }

    /// A few runs fit some clock by chance.
    double quality() const { return clock.score * double(runs.size()) / double(runs.size() + 3); }
};

/// The middle one of several, since bursts may differ.
ClockFit usualClockOf(std::span<const double> runs, ClockSearch search) {
    constexpr size_t groupRuns = 128;
    constexpr size_t mostGroups = 5;
    const size_t groups = std::clamp<size_t>(runs.size() / groupRuns, 1, mostGroups);
    std::vector<ClockFit> fits;
    for (size_t group = 0; group < groups && !runs.empty(); ++group)
        fits.push_back(findClock(runs.subspan(runs.size() * group / groups), search));
    if (fits.empty())
        return {};
    const double best = std::ranges::max(fits, {}, &ClockFit::score).score;
    std::erase_if(fits, [&](const ClockFit& fit) { return fit.score < 0.7 * best; });
    std::ranges::sort(fits, {}, &ClockFit::period);
    return fits[(fits.size() - 1) / 2];
}

/// Weak bursts may still be in pieces. Each run counts by its energy, so a click sets no standard.
void dropWeak(std::vector<KeyedRun>& runs, const Gate& gate) {
    std::erase_if(runs, [](const KeyedRun& run) { return run.state == KeyedRun::State::Gap; });
    double energy = 0;
    double moment = 0;
    for (const KeyedRun& run : runs) {
        const double height = run.amplitude - gate.floor;
        energy += run.times.size() * height * height;
        moment += run.times.size() * height * height * height;
    }
    const double least = std::min(0.6 * moment / energy, 3 * (gate.opens - gate.floor));
    std::erase_if(runs, [&](const KeyedRun& run) { return run.amplitude - gate.floor < least; });
}

Trial trialOf(const Probe& probe, Slicing slicing) {
    const std::vector<KeyedTrace> traces = probe.smoothed(slicing.smoothing);
    slicing.gate = probe.gateOf(traces, weakestShare);
    Trial trial{slicing};
    RunFinder finder(probe.demodulator(), slicing);
    std::vector<double> shifts;
    std::vector<double> separations;
    Interval longest; // of the pauses, and of the runs
    for (const KeyedTrace& trace : traces) {
        std::vector<KeyedRun> runs;
        finder.find(trace, trace.covered, runs);
        trial.seenSamples += trace.covered.size();
        dropWeak(runs, slicing.gate);
        double end = trace.covered.low;
        for (size_t at = 0; at < runs.size(); end = runs[at++].times.high) {
            const KeyedRun& run = runs[at];
            const bool follows = at > 0 && run.times.low == end;
            longest = {std::max(longest.low, run.times.low - end), std::max(longest.high, run.times.size())};
            if (!slicing.isFsk) {
                if (at > 0)
                    trial.runs.push_back(end - run.times.low);
                if (!run.isCutBefore && !run.isCutAfter && run.times.low > trace.covered.low &&
                    run.times.high < trace.covered.high)
                    trial.runs.push_back(run.times.size());
            } else if (!follows) {
                ++trial.bursts;
            } else if (at + 1 < runs.size() && runs[at + 1].times.low == run.times.high) {
                trial.runs.push_back(run.state == KeyedRun::State::One ? run.times.size()
                                                                       : -run.times.size());
                shifts.push_back(2 * std::abs(run.middle - run.threshold));
                separations.push_back(run.separation);
                trial.offShare += run.offShare;
            }
        }
        longest.low = std::max(longest.low, trace.covered.high - end);
    }
    trial.clock = usualClockOf(trial.runs, slicing.clockSearch(probe.demodulator()));
    trial.restsHigh = longest.high > std::max(1.5 * longest.low, 16 * trial.clock.period);
    if (!shifts.empty()) {
        trial.offShare /= double(shifts.size());
        trial.shift = medianOf(shifts);
        trial.separation = medianOf(separations);
    }
    return trial;
}

/// With the smoothing under which two tones are clearest and keep time best.
Trial fskTrialOf(const Probe& probe, Smoothing least) {
    constexpr double ampleSeparation = 10;
    constexpr size_t leastMeans = 20;
    const Demodulator& demodulator = probe.demodulator();
    Trial best{{.isFsk = true}};
    const auto meritOf = [&](const Trial& trial) {
        return trial.quality() * std::min(trial.separation, ampleSeparation) *
               (trial.isKeyedInFrequency(demodulator) ? 10 : 1);
    };
    for (const Smoothing smoothing : probe.smoothings(leastMeans)) {
        if (best.isKeyedInFrequency(demodulator) &&
            smoothing.outputs() * double(demodulator.down()) > best.clock.period)
            break;
        if (4 * smoothing.outputs() < least.outputs())
            continue;
        if (Trial trial = trialOf(probe, {true, smoothing}); meritOf(trial) > meritOf(best))
            best = std::move(trial);
    }
    return best;
}

Trial bestTrialOf(const Probe& probe, const KeyingHints& hints) {
    const Demodulator& demodulator = probe.demodulator();
    const Smoothing needed = probe.neededSmoothing();
    Trial trial;
    if (hints.isFsk != false && !demodulator.tuning().isTrace)
        trial = fskTrialOf(probe, needed);
    if (hints.isFsk != true) {
        const bool seemsFsk = trial.isKeyedInFrequency(demodulator) ||
                              (probe.isSteady() && trial.offShare < 0.1 && trial.index(demodulator) > 0.1);
        // In a tight band, the envelope of FSK dips at each change, which makes two runs.
        if (Trial ook = trialOf(probe, {false, needed});
            !seemsFsk || (ook.quality() > 0.7 && ook.runs.size() > 3 * trial.runs.size()))
            trial = std::move(ook);
    }

    // Smoothing over a whole symbol is best against noise, but blurs the bursts of a faster sender.
    Slicing slicing = trial.slicing;
    slicing.period = trial.clock.score > 0.5 || !hints.period ? trial.clock.period : *hints.period;
    if (slicing.isFsk && trial.index(demodulator) < 0.05 && !hints.period)
        return {{.isFsk = true}};
    if (slicing.period == 0)
        return trial;
    const double outputs =
        std::min(slicing.period, hints.period.value_or(HUGE_VAL)) / double(demodulator.down());
    slicing.smoothing = Smoothing::over(
        std::clamp(2 * slicing.smoothing.outputs(), outputs / 3, 0.7 * outputs), probe.cell());
    slicing.leastShift = 0.25 * trial.shift;
    return trialOf(probe, slicing);
}

/// A slow signal shows too few of its symbols in the first probe.
Trial trialFor(const Demodulator& demodulator, const KeyingHints& hints) {
    constexpr double ampleSymbols = 400;
    constexpr int64_t greatestCell = 4096;
    std::optional<Probe> probe(std::in_place, demodulator);
    probe->limitClicks();
    Trial best = bestTrialOf(*probe, hints);
    while (!probe->isWhole() && probe->cell() < greatestCell &&
           (best.runs.size() < 8 || best.seenSamples < ampleSymbols * best.clock.period)) {
        probe.emplace(probe->widened());
        Trial wider = bestTrialOf(*probe, hints);
        if (wider.runs.size() > best.runs.size() || best.slicing.period == 0)
            best = std::move(wider);
        else if (best.runs.size() >= 8 || probe->cell() > 8)
            break;
    }
    return best;
}

} // namespace

Training train(Measuring& measuring, const Tuning& tuning, const KeyingHints& hints) {
    auto demodulator = std::make_unique<Demodulator>(measuring, tuning, true);
    Trial trial = trialFor(*demodulator, hints);
    // In a tight band, the sidebands pass for the noise, and the filter cuts them off.
    const bool mayBeTooNarrow = demodulator->filters() && trial.quality() < 0.75;
    if (const bool inverts = tuning.isTrace && trial.restsHigh; inverts || mayBeTooNarrow) {
        auto other = std::make_unique<Demodulator>(measuring, tuning, false, inverts);
        Trial second = trialFor(*other, hints);
        // One tone of FSK passes for OOK, and the noise beside a weak burst may do so too.
        const int moreLikeFsk =
            int(second.isKeyedInFrequency(*other) && second.runs.size() >= 6) - int(trial.slicing.isFsk);
        if (inverts || second.quality() > trial.quality() + 0.1 - 0.2 * moreLikeFsk) {
            demodulator = std::move(other);
            trial = std::move(second);
        }
    }
    Slicing slicing = trial.slicing;
    slicing.period = hints.period.value_or(trial.clock.period > 0 ? trial.clock.period : slicing.period);
    const auto isMiddling = [&](double run) {
        return std::abs(run) > 4.5 * slicing.period && std::abs(run) < 8.5 * slicing.period;
    };
    const bool seemsOther =
        slicing.isFsk && !trial.runs.empty() && (trial.offShare > 0.3 || trial.index(*demodulator) < 0.15);
    const bool isKeyed = trial.runs.size() >= 8 && trial.keepsTime() &&
                         (!slicing.isFsk || trial.isKeyedInFrequency(*demodulator));
    return {std::move(demodulator), slicing, isKeyed, seemsOther,
            trial.runs.size() >= 80 && std::ranges::none_of(trial.runs, isMiddling)};
}

} // namespace sidelobe
