#pragma once

#include "core/base/figure.h"
#include "core/dsp/receiver/receiver.h"

#include <map>

namespace sidelobe {

/// Sums over symbols that were locked.
struct SymbolSums {
    double symbols = 0;
    double error = 0;
    double seconds = 0;      ///< from the first symbol to the last, of each part
    double steps = 0;        ///< from symbol to symbol in that time
    double carrierTurns = 0; ///< in that time, against the channel's centre

    void add(const SymbolSums& other);
    double meanError() const { return error / symbols; }
};

struct SymbolBurst {
    Interval seconds;
    SymbolSums sums;
};

/// How a receiver's samples lie in the channel.
struct Placement {
    double startSeconds = 0;
    double rateHz = 1;
    double centerHz = 0; ///< against the channel's centre
};

/// What had the power of a signal, and no lock.
struct Unlocked {
    double symbols = 0;
    receiver::Fault fault = receiver::Fault::None; ///< of most of them
};

/// All that is kept of a reception, in memory that does not grow past its caps.
struct SymbolLog {
    static constexpr size_t mostSymbols = 1 << 20;
    static constexpr size_t mostBursts = 10000;
    static constexpr size_t eyeSymbols = 1 << 14;

    struct Kept {
        double seconds = 0;
        std::complex<float> value;
        uint8_t point = 0;
    };
    struct Cell {
        double symbols = 0;
        double error = 0;
        double peak = 0;
    };

    SymbolLog(const receiver::Constellation& ideal, Interval selected, double symbolRateHz);

    void add(const receiver::Reception& reception, const Placement& placement);
    Unlocked unlocked() const;
    /// The power of the offset and of the image against the constellation's, without that of their scatter.
    double offsetPower() const { return unbiased(offsets); }
    double imagePower() const { return unbiased(images); }

    receiver::Constellation constellation;
    Interval seconds;
    SymbolSums whole;
    // These six are sums over the symbols too.
    double wrong = 0;
    double power = 0;
    double radialError = 0;
    double offsets = 0;
    double images = 0;
    /// Squared, since a quarter turn of the constellation changes its sign.
    receiver::Complex squaredImages;
    double peakError = 0;
    double spoilt = 0;  ///< symbols that were dropped at the ends of bursts, where no ramp explains so many
    double misfits = 0; ///< symbols with a clock that are not of this constellation

    size_t burstCount = 0;
    std::vector<SymbolBurst> bursts;
    std::vector<Kept> symbols;
    std::vector<Cell> history; ///< in equal steps over `seconds`
    PlotImage density;         ///< counts of all symbols, by I and Q
    PlotImage eye;             ///< counts of I, by the time from a symbol

private:
    void addSymbols(const receiver::Reception& reception, const Placement& placement);
    void addToEye(const receiver::Demodulation& demodulation);
    double unbiased(double sum) const;

    double parts_ = 0;
    double weakest_ = HUGE_VAL; ///< the power of a part that was locked
    double scatter_ = 0;        ///< what noise adds to `offsets` and to `images`
    /// The symbols without a lock, by their power in decibels and their fault.
    std::map<std::pair<int, receiver::Fault>, double> missed_;
};

} // namespace sidelobe
