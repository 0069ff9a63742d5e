#pragma once

#include "core/dsp/receiver/quality.h"

#include <memory>
#include <optional>

namespace sidelobe::receiver {

struct Settings {
    Constellation constellation;
    double rolloff = 0.35;
    double span = 256; ///< see follow()
    bool equalizes = false;

    /// The symbols over which a cut in the signal rings in the matched filter.
    double guard() const { return std::min(std::max(std::ceil(2 / rolloff), 4.0), 40.0); }
    /// In a row, for a lock.
    double leastSymbols() const { return std::max(32.0, 0.4 * double(constellation.size())); }
    /// The symbols that the filters must see on either side of those that count.
    double context() const { return 64 + 4 * guard(); }
};

/// Samples, and what the matched filter made of them at the tuning that held before.
struct Capture {
    Fourier fourier;
    std::span<const std::complex<float>> samples; ///< the first is at time 0
    std::shared_ptr<const Waveform> waveform;
};

/// Where symbols are sought.
struct Search {
    Interval times;
    bool opens = false;  ///< whether the signal may begin there
    bool closes = false; ///< whether it may end there
    Tuning tuning;
    Interval rates;         ///< that the symbols may have
    bool isSettled = false; ///< whether that tuning has given a lock
    /// The time of the symbol before, and the carrier's phase there, so that the constellation does not turn.
    std::optional<std::pair<double, double>> before;
    std::vector<Complex> taps; ///< of the equaliser at that symbol
};

struct Demodulation {
    Quality quality;
    std::shared_ptr<const Waveform> waveform;
    Track track;
    std::vector<Complex> taps;

    bool isLocked() const { return quality.fault == Fault::None; }
    /// Of the carrier in the input.
    double phaseAt(const Symbol& symbol) const;
};

/// How far the symbol rate may be from one that is known.
inline constexpr double usualRateTolerance = 0.02;

inline Interval ratesAbout(double rate, double tolerance) {
    return {rate / (1 + tolerance), rate / (1 - std::min(tolerance, 0.25))};
}

/// Takes that time as one run of symbols on one carrier.
Demodulation demodulate(const Capture& capture, const Settings& settings, const Search& search);

} // namespace sidelobe::receiver
