#include "core/analyses/keying/probe.h"

#include "core/base/median.h"
#include "core/dsp/timing/state_levels.h"

#include <algorithm>
#include <bit>

namespace sidelobe {
namespace {

constexpr int64_t windowCells = 1 << 16;
constexpr int64_t mostCells = 1 << 18;

/// The time at which that place is strongest or, for a trace, changes most.
double busiestTime(const Demodulator& demodulator, Demodulator::Reader& reader, SampleRange place) {
    const auto cell = int64_t(std::bit_ceil(uint64_t(place.count() / demodulator.down() / windowCells + 1)));
    const int64_t step = cell * demodulator.down();
    double time = double(place.first + place.end) / 2;
    float greatest = 0;
    for (const KeyedTrace& trace : reader.read({place.first / step, place.end / step + 1}, {cell})) {
        const Floats& values = trace.amplitudes;
        for (size_t at = 1; at < values.size(); ++at) {
            const float value = std::abs(values[at] - (demodulator.tuning().isTrace ? values[at - 1] : 0));
            if (value > greatest) {
                greatest = value;
                time = trace.timeAt(double(at));
            }
        }
    }
    return time;
}

StateLevels levelsOf(std::span<const KeyedTrace> traces) {
    std::vector<std::span<const float>> stretches;
    for (const KeyedTrace& trace : traces)
        stretches.emplace_back(trace.amplitudes);
    return stateLevelsOf(stretches);
}

/// By how much a value below that level stands out from both beside it, at most.
double highestSpikeOf(std::span<const KeyedTrace> traces, double level) {
    float highest = 0;
    for (const KeyedTrace& trace : traces) {
        const Floats& all = trace.amplitudes;
        for (size_t at = 1; at + 1 < all.size(); ++at)
            if (all[at] < float(level))
                highest = std::max(highest, all[at] - std::max(all[at - 1], all[at + 1]));
    }
    return highest;
}

/// The deviation that whole numbers give a carrier, in the amplitudes of its trace. An idle receiver may show
/// nothing but single steps.
double roundingOf(const Tuning& tuning) {
    const SampleSource& source = tuning.channel.source;
    const bool isRounded = !tuning.isTrace && (!isFloat(source.encoding.type) || source.widenedFrom);
    return isRounded ? std::abs(source.gain) * tuning.scaling.gain / std::sqrt(12.0) : 0;
}

/// Zeros that pad a recording, or that a squelch has left, would hide the noise in the rest of it.
void dropPadding(std::vector<KeyedTrace>& traces) {
    constexpr size_t leastFlat = 64;
    constexpr float highestPadding = 0.05F;
    std::vector<KeyedTrace> rest;
    std::vector<double> changes;
    size_t dropped = 0;
    for (const KeyedTrace& trace : traces) {
        const Floats& all = trace.amplitudes;
        for (size_t first = 0; first < all.size();) {
            size_t end = first;
            size_t next = first;
            while (end < all.size() && next - end < leastFlat) {
                end = next;
                while (next < all.size() && all[next] == all[end] &&
                       (next == end || all[next] < highestPadding))
                    ++next;
            }
            dropped += next - end;
            rest.push_back(trace.part(first, end));
            for (size_t at = first + 1; at < end; at += 16)
                changes.push_back(std::abs(all[at] - all[at - 1]));
            first = next;
        }
    }
    if (dropped == 0 || changes.size() < 16)
        return;
    // Only noise is as rough as it is high.
    const StateLevels levels = levelsOf(rest);
    if (levels.areTwo() && levels.highShare < 0.8 && levels.low.floorDeviation > 0.3 * levels.low.floorMean &&
        medianOf(changes) > 0.25 * levels.low.floorMean && medianOf(changes) < 2 * levels.low.floorMean) {
        std::erase_if(rest, [](const KeyedTrace& trace) { return trace.amplitudes.empty(); });
        traces = std::move(rest);
    }
}

} // namespace

Probe::Probe(const Demodulator& demodulator) : Probe(demodulator, 1, std::nullopt) {
    const StateLevels levels = levelsOf(traces_);
    // The envelope of noise has a deviation of nearly half its mean.
    if (const State& all = levels.all; !demodulator.tuning().isTrace &&
                                       all.floorDeviation < 0.3 * all.floorMean &&
                                       all.floorMean > 0.6 * levels.high.median)
        steady_ = {0, 0.4 * all.floorMean, 0.25 * all.floorMean, HUGE_VAL};
}

Probe::Probe(const Demodulator& demodulator, int64_t cell, std::optional<Gate> steady)
    : demodulator_(demodulator), cell_(cell), steady_(steady) {
    Demodulator::Reader reader(demodulator);
    const SampleRange all = demodulator.cells(cell);
    isWhole_ = all.count() <= mostCells;
    std::vector<SampleRange> windows;
    if (isWhole_) {
        windows = {all};
    } else {
        for (const SampleRange place : demodulator.tuning().band.busiest) {
            const auto at = int64_t(busiestTime(demodulator, reader, place)) / (cell * demodulator.down());
            windows.push_back(rangeAbout({at, at}, windowCells, all));
        }
    }
    std::ranges::sort(windows, {}, &SampleRange::first);
    for (size_t at = 0; at < windows.size(); ++at) {
        SampleRange window = windows[at];
        while (at + 1 < windows.size() && windows[at + 1].first <= window.end)
            window.end = windows[++at].end;
        for (KeyedTrace& trace : reader.read(window, {cell}))
            traces_.push_back(std::move(trace));
    }
    if (cell == 1 && !demodulator.tuning().isTrace)
        dropPadding(traces_);
}

void Probe::limitClicks() {
    constexpr ptrdiff_t mostClicked = 32;
    Floats all;
    for (const KeyedTrace& trace : traces_)
        all.insert(all.end(), trace.amplitudes.begin(), trace.amplitudes.end());
    if (all.empty() || demodulator_.tuning().isTrace)
        return;
    const auto place = all.begin() + std::min(mostClicked, std::ssize(all) / 100);
    std::ranges::nth_element(all, place, std::greater());
    for (KeyedTrace& trace : traces_)
        for (float& amplitude : trace.amplitudes)
            amplitude = std::min(amplitude, 1.5F * *place);
}

void Probe::dropLitEnds(const Gate& gate) {
    std::vector<KeyedTrace> rest;
    std::vector<Lit> lit;
    bool drops = false;
    for (const KeyedTrace& trace : traces_) {
        const size_t count = trace.amplitudes.size();
        size_t first = 0;
        size_t end = count;
        findLit(trace.amplitudes, gate, {}, lit);
        for (const Lit& own : lit) {
            if (trace.opens && own.first == 0 && own.end < count / 4)
                first = own.end;
            else if (trace.closes && own.end == count && own.first > count - count / 4)
                end = own.first;
            else if (own.peak - gate.floor > 3 * (gate.opens - gate.floor))
                return;
        }
        drops |= end - first < count;
        rest.push_back(trace.part(first, end));
    }
    if (drops)
        traces_ = std::move(rest);
}

std::vector<Smoothing> Probe::smoothings(size_t leastMeans) const {
    constexpr size_t longest = 512;
    size_t count = 0;
    for (const KeyedTrace& trace : traces_)
        count += trace.amplitudes.size();
    std::vector<Smoothing> all{{cell_}};
    for (size_t cells = 2; cells <= std::min(count / leastMeans, longest); cells *= 2)
        all.push_back(Smoothing::over(double(cells) * double(cell_), cell_));
    return all;
}

std::vector<KeyedTrace> Probe::smoothed(Smoothing smoothing) const {
    std::vector<KeyedTrace> traces = traces_;
    Floats spare;
    for (KeyedTrace& trace : traces) {
        for (int64_t cell = cell_; cell < smoothing.cell; cell *= 2)
            trace.halve(spare);
        trace.average(smoothing.width, spare);
    }
    return traces;
}

Gate Probe::gateOf(std::span<const KeyedTrace> traces, double leastShare) const {
    if (steady_)
        return *steady_;
    const StateLevels levels = levelsOf(traces);
    if (levels.range.size() == 0)
        return {};
    const bool isCarrier = !demodulator_.tuning().isTrace;
    const State& quiet = levels.areTwo() ? levels.low : levels.all;
    const double height = levels.high.median - quiet.floorMean;
    // Noise of less than a step of the converter has no spread, but shows as single steps.
    const bool isFlat = quiet.floorDeviation < 1e-3 * levels.range.size();
    const double spike = highestSpikeOf(traces, quiet.floorMean + 0.35 * height);
    const double rounding = roundingOf(demodulator_.tuning()) / std::sqrt(traces.front().step);
    const double deviation =
        std::max({quiet.floorDeviation, spike / (isFlat ? 4 : 8), rounding, 1e-4 * levels.range.size()});
    // The envelope of noise has a long upper tail, which smoothing takes away with most of its spread.
    const double tail = isCarrier ? 1 + 1.5 * std::min(deviation / quiet.floorMean, 0.5) : 1;
    const double count = double(demodulator_.tuning().range.count()) / traces.front().step;
    double rise =
        std::max(1.1 * tail * deviation * std::sqrt(2 * std::log(1000 * count)), leastShare * height);
    // A narrow band leaves the pauses of a busy signal no time to settle.
    if (levels.separation > 3.8 && levels.highShare > 0.1 && height > 8 * rounding &&
        (!isCarrier || quiet.median < 0.6 * levels.high.median))
        rise = std::min(rise, 0.6 * height);
    return {quiet.floorMean, quiet.floorMean + rise, quiet.floorMean + 0.4 * rise,
            levels.areTwo() ? height / deviation : 0};
}

Smoothing Probe::neededSmoothing() const {
    constexpr double ampleContrast = 18;
    constexpr size_t leastMeans = 64;
    Smoothing best{cell_};
    // Noise alone may reach this.
    double bestContrast = 10;
    for (const Smoothing smoothing : smoothings(leastMeans)) {
        if (const double contrast = gateOf(smoothed(smoothing), 0).contrast; contrast > bestContrast) {
            best = smoothing;
            bestContrast = contrast;
        }
        if (bestContrast > ampleContrast)
            break;
    }
    return best;
}

} // namespace sidelobe
