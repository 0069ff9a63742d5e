#include "core/dsp/receiver/demodulation.h"

#include "core/dsp/receiver/equalizer.h"

#include <algorithm>
#include <numbers>

namespace sidelobe::receiver {
namespace {

using std::numbers::pi;

/// Whether a filter for the one matches the other to about -65 dB.
bool isNear(Tuning one, Tuning other) {
    const double most = 2e-4 * one.symbolRate;
    return std::abs(one.carrier - other.carrier) < most && std::abs(one.symbolRate - other.symbolRate) < most;
}

class Demodulator {
public:
    Demodulator(const Capture& capture, const Settings& settings, const Search& search)
        : capture_(capture), settings_(settings), search_(search) {}

    /// `tuning` is the first guess, and becomes what was found.
    Demodulation attempt(Tuning& tuning) {
        Demodulation result{.taps = search_.taps};
        Clock clock;
        Carrier carrier;
        std::vector<double> ticks;
        // The filter needs the carrier and the rate, and they are found through the filter.
        for (int round = 0; round < 4; ++round) {
            const bool isKept = !settings_.equalizes && isNear(tuning, capture_.waveform->tuning);
            result.waveform = isKept ? capture_.waveform : filtered(tuning, result.taps);
            const Waveform& waveform = *result.waveform;
            clock = findClock(capture_.fourier, waveform, search_.times, search_.rates);
            // A clock that is lost once the filter has moved tells of a wrong carrier.
            if (!isClock(clock))
                return {{round == 0 ? Fault::NoClock : Fault::Scattered}};
            ticks = clock.ticksIn(search_.times);
            if (double(ticks.size()) < settings_.leastSymbols())
                return {{Fault::TooShort}};
            carrier = findCarrier(capture_.fourier, waveform, ticks, settings_.constellation);
            tuning.symbolRate = clock.rate;
            if (carrier.prominence > 8)
                tuning.carrier = waveform.shift + carrier.turnsPerSymbol * clock.rate;
            if (isNear(tuning, waveform.tuning))
                break;
        }
        start(result, ticks, carrier);
        if (search_.opens && search_.closes)
            restart(result, ticks, carrier, clock);
        double taps = 0;
        if (settings_.equalizes)
            taps = equalize(result, ticks, clock);
        for (int round = 0; round < 3 && trim(result.track, search_.opens, search_.closes); ++round)
            refit(result);
        // Only the taps within the signal's band have any effect.
        result.track.freedom += taps * (1 + settings_.rolloff);
        result.quality = judge(result.track, settings_.constellation, clock);
        return result;
    }

private:
    std::shared_ptr<const Waveform> filtered(Tuning tuning, std::span<const Complex> taps = {}) {
        if (!piece_) {
            const double context = settings_.context() / search_.tuning.symbolRate;
            const auto first = size_t(std::max(0.0, search_.times.low - context));
            const size_t end = std::min(size_t(search_.times.high + context), capture_.samples.size());
            piece_.emplace(capture_.fourier, capture_.samples.subspan(first, end - first), double(first),
                           context);
        }
        return std::make_shared<Waveform>(piece_->filtered(tuning, settings_.rolloff, taps));
    }

    /// The line grows with the symbols and the roll-off. Where it must be faint, the decisions have to tell.
    bool isClock(const Clock& clock) const {
        const double evidence = search_.times.size() * clock.rate * settings_.rolloff;
        return clock.prominence > std::min(evidence / 32, 16.0) && clock.depth > settings_.rolloff / 200;
    }

    void refit(Demodulation& result) const {
        follow(result.track, *result.waveform, settings_.constellation, settings_.span);
    }

    void start(Demodulation& result, std::span<const double> ticks, Carrier carrier) const {
        if (search_.before) {
            const auto [time, phase] = *search_.before;
            const double expected = phase + 2 * pi * search_.tuning.carrier * (ticks.front() - time);
            const double turn = 2 * pi / settings_.constellation.symmetry();
            carrier.phase +=
                turn *
                std::round(std::remainder(expected - result.phaseAt({ticks.front(), carrier.phase}), 2 * pi) /
                           turn);
        }
        result.track = startTrack(*result.waveform, ticks, carrier);
        refit(result);
    }

    /// A short burst of QAM shows its phase and gain so vaguely that the decisions may settle beside the
    /// truth.
    void restart(Demodulation& result, std::span<const double> ticks, const Carrier& carrier,
                 const Clock& clock) const {
        const auto count = double(ticks.size());
        if (!settings_.constellation.isQam() || count > 4 * double(settings_.constellation.size()))
            return;
        // The best of many trials fits anything somewhat, so only a clear lock counts.
        const auto isClear = [&](const Demodulation& one) {
            const Quality quality = judge(one.track, settings_.constellation, clock);
            return quality.fault == Fault::None && quality.wrongShare < 0.03;
        };
        const double step = 0.5 / std::sqrt(count);
        for (int trial = 0; trial < 27 && !isClear(result); ++trial) {
            const int turn = trial % 3 - 1;
            const int slope = trial / 3 % 3 - 1;
            const int gain = trial / 9 - 1;
            Demodulation other = result;
            start(other, ticks,
                  {carrier.turnsPerSymbol + 4 * slope * step / count / (2 * pi),
                   carrier.phase + (turn - 2 * slope) * step, carrier.gain * (1 + gain * step)});
            if (isClear(other))
                result = std::move(other);
        }
    }

    /// Gives the number of taps that were fitted.
    double equalize(Demodulation& result, std::span<const double> ticks, const Clock& clock) {
        const Constellation& constellation = settings_.constellation;
        const Tuning tuning = result.waveform->tuning;
        const bool isOpen = judge(result.track, constellation, clock).fault == Fault::None;
        Equalizer equalizer(result.taps.empty() ? *result.waveform : *filtered(tuning), ticks, result.taps);
        if (!isOpen) {
            equalizer.open(constellation);
            result.waveform = filtered(tuning, equalizer.taps());
            start(result, ticks, findCarrier(capture_.fourier, *result.waveform, ticks, constellation));
        }
        double last = HUGE_VAL;
        for (int round = 0; round < 16 && result.track.misfit < 0.997 * last; ++round) {
            last = result.track.misfit;
            equalizer.refine(result.track);
            result.waveform = filtered(tuning, equalizer.taps());
            refit(result);
        }
        result.taps = equalizer.taps();
        return double(equalizer.fitted());
    }

    const Capture& capture_;
    const Settings& settings_;
    const Search& search_;
    std::optional<Piece> piece_;
};

} // namespace

double Demodulation::phaseAt(const Symbol& symbol) const {
    return symbol.phase + 2 * pi * waveform->shift * (symbol.time - waveform->origin);
}

Demodulation demodulate(const Capture& capture, const Settings& settings, const Search& search) {
    if (search.times.size() * search.tuning.symbolRate < settings.leastSymbols())
        return {{Fault::TooShort}};
    Demodulator demodulator(capture, settings, search);
    Tuning found = search.tuning;
    Demodulation best = demodulator.attempt(found);
    const auto distanceOf = [&](Tuning tuning) {
        return std::abs(tuning.carrier - search.tuning.carrier) / found.symbolRate;
    };
    if (best.quality.fault == Fault::NoClock || (search.isSettled && distanceOf(found) < 0.01))
        return best;
    // A carrier that is off by one rotation of the constellation in each symbol locks too, but worse.
    const double turn = 1.0 / settings.constellation.symmetry();
    for (const double way : {-1.0, 1.0}) {
        Tuning other{found.carrier + way * turn * found.symbolRate, found.symbolRate};
        if (distanceOf(other) > std::max(0.2, 0.65 * turn))
            continue;
        Demodulation rival = demodulator.attempt(other);
        const double ratio = rival.quality.error / best.quality.error;
        // If neither is better though there is little noise, the true carrier lies between them.
        if (best.isLocked() && turn > 0.2 && best.quality.error < 0.4 * turn * turn && ratio > 0.75 &&
            ratio < 1.33)
            return {{Fault::Turning}};
        if (ratio < 0.98)
            best = std::move(rival);
    }
    return best;
}

} // namespace sidelobe::receiver
