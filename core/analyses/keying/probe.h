#pragma once

#include "core/analyses/keying/demodulator.h"
#include "core/analyses/keying/gate.h"

namespace sidelobe {

/// The traces of a short selection, or about the busiest places of a long one. What is learnt from them
/// holds for all of it.
class Probe {
public:
    /// The demodulator must outlive it.
    explicit Probe(const Demodulator& demodulator);
    /// One with cells that are 8 times as long, which reaches that much further.
    Probe widened() const { return {demodulator_, 8 * cell_, steady_}; }

    /// Cuts off the few highest amplitudes, so that a click does not pass for the strongest signal.
    void limitClicks();
    /// Leaves out the ends, if only they open that gate. A transient there must not pass for the strongest
    /// signal either.
    void dropLitEnds(const Gate& gate);

    const Demodulator& demodulator() const { return demodulator_; }
    int64_t cell() const { return cell_; }
    bool isWhole() const { return isWhole_; }
    bool isSteady() const { return steady_.has_value(); }
    /// The smoothings that leave at least so many means, from none on. Each is twice the one before.
    std::vector<Smoothing> smoothings(size_t leastMeans) const;
    std::vector<KeyedTrace> smoothed(Smoothing smoothing) const;
    /// The gate stays shut for anything below `leastShare` of the strongest signals.
    Gate gateOf(std::span<const KeyedTrace> traces, double leastShare) const;
    /// The least smoothing that lifts the signals well out of the noise.
    Smoothing neededSmoothing() const;

private:
    Probe(const Demodulator& demodulator, int64_t cell, std::optional<Gate> steady);

    const Demodulator& demodulator_;
    int64_t cell_;
    std::optional<Gate> steady_; ///< for a carrier that hardly ever pauses
    bool isWhole_ = false;
    std::vector<KeyedTrace> traces_;
};

} // namespace sidelobe
