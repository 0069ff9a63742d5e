#include "core/analyses/keying/wording.h"

#include "core/base/round_step.h"
#include "core/spectra/labels.h"

namespace sidelobe {

std::string listeningText(const Measuring& measuring, const Demodulator& demodulator) {
    const Tuning& tuning = demodulator.tuning();
    const std::string span = spanText(measuring.result.origin);
    if (tuning.isTrace)
        return span + (demodulator.inverts() ? ", as a trace that rests high" : ", as a trace");
    const Interval whole = tuning.givenHz.value_or(measuring.wholeBand());
    const Interval passed = demodulator.passedHz();
    return span + ", " +
           measuring.bandText({std::max(passed.low, whole.low), std::min(passed.high, whole.high)});
}

double decibelsOfAmplitude(const Measuring& measuring, const Demodulator& demodulator, double amplitude,
                           double floor) {
    const bool isTrace = demodulator.tuning().isTrace;
    const double value = demodulator.valueOf(amplitude) - (isTrace ? demodulator.valueOf(floor) : 0);
    return measuring.decibelsOf(value * value / (isTrace || measuring.complex() ? 1 : 2));
}

void checkCarrier(Measuring& measuring, const Tuning& tuning, double cycles) {
    if (!measuring.complex() && !tuning.isTrace && cycles < 0.95)
        measuring.doubt(DoubtKind::Band,
                        "The channel was taken for a carrier, but is keyed faster than that swings. If it is "
                        "a logic signal, give --signal trace.");
}

Quantity instant(const Measuring& measuring, const std::string& key, const std::string& label) {
    return {key, label, timeUnit(measuring.channel()), powerOfTenBelow(0.5 / measuring.rateHz())};
}

Quantity carrierFrequency(const Measuring& measuring, const std::string& key, const std::string& label) {
    return {key, label, frequencyUnit(measuring.channel()), powerOfTenBelow(1e-5 * measuring.rateHz())};
}

} // namespace sidelobe
