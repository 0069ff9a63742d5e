#include "core/analyses/keying/pulse_search.h"

#include "core/dsp/timing/state_levels.h"

#include <algorithm>

namespace sidelobe {
namespace {

/// Of the strongest pulse's amplitude.
constexpr double weakestShare = 0.01;

} // namespace

Probe pulseProbeOf(const Demodulator& demodulator) {
    Probe probe(demodulator);
    probe.dropLitEnds(probe.gateOf(probe.smoothed({}), weakestShare));
    return probe;
}

PulseSearch pulseSearchFor(const Probe& probe, std::optional<double> threshold) {
    PulseSearch search{probe.neededSmoothing()};
    const std::vector<KeyedTrace> traces = probe.smoothed(search.smoothing);
    Gate& gate = search.gate;
    gate = probe.gateOf(traces, weakestShare);
    if (threshold)
        gate = {gate.floor, std::max(*threshold, gate.floor),
                std::min(std::lerp(gate.floor, *threshold, 0.4), gate.closes)};
    // A piece sees the whole of a pulse that its end cuts, or at least its flank and some of its top.
    size_t longest = 0;
    std::vector<Lit> lit;
    for (const KeyedTrace& trace : traces) {
        findLit(trace.amplitudes, gate, {}, lit);
        for (const Lit& own : lit)
            longest = std::max(longest, own.end - own.first);
    }
    search.marginCells = std::clamp<int64_t>(int64_t(longest) + 256, 2048, 1 << 15);
    return search;
}

bool pulsesGoDown(const Probe& probe) {
    std::vector<std::span<const float>> stretches;
    const std::vector<KeyedTrace> traces = probe.smoothed(probe.neededSmoothing());
    stretches.reserve(traces.size());
    for (const KeyedTrace& trace : traces)
        stretches.emplace_back(trace.amplitudes);
    const StateLevels levels = stateLevelsOf(stretches);
    const Demodulator& demodulator = probe.demodulator();
    const auto middle = float((levels.low.median + levels.high.median) / 2);
    const auto swing = float((levels.high.median - levels.low.median) / 4);
    double atEnds = 0;
    double between = 0;
    for (const std::span<const float> values : stretches) {
        std::vector<Transition> changes;
        const Settled settled =
            traceLoops().transitions(values, {middle - swing, middle, middle + swing}, changes);
        // A step is no dip.
        if (changes.size() < 2 || !settled.firstIsHigh || !settled.lastIsHigh)
            continue;
        atEnds = std::max({atEnds, changes.front().at, double(values.size()) - changes.back().at});
        for (size_t at = 2; at < changes.size(); at += 2)
            between = std::max(between, changes[at].at - changes[at - 1].at);
    }
    return levels.highShare > 0.5 &&
           (atEnds > 1.5 * between || std::abs(demodulator.valueOf(levels.low.median)) >
                                          2 * std::abs(demodulator.valueOf(levels.high.median)));
}

bool pulsesNeedFilter(Measuring& measuring, const Tuning& tuning) {
    if (!tuning.channel.source.complex || !tuning.band.steady.empty())
        return true;
    if (tuning.isClear())
        return false;
    const Demodulator whole(measuring, tuning, false);
    const Probe probe = pulseProbeOf(whole);
    const Smoothing smoothing = probe.neededSmoothing();
    return smoothing.outputs() > 2 || probe.gateOf(probe.smoothed(smoothing), 0).contrast < 10;
}

} // namespace sidelobe
