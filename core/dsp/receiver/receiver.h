#pragma once

// A receiver for measurements. It has no loops that must settle: it takes some thousand symbols at a time,
// cuts them where the power steps, and fits a clock and a carrier to each part as a whole.

#include "core/dsp/receiver/demodulation.h"

#include <functional>

namespace sidelobe::receiver {

/// A part of the signal, with or without a lock.
struct Reception {
    const Demodulation& demodulation;
    double origin = 0;      ///< the input sample from which its times count
    double symbols = 0;     ///< for which it has room
    double power = 0;       ///< after the matched filter
    bool continues = false; ///< whether its first symbol follows the last one that was locked
    Complex offset;         ///< at the carrier, against the constellation
};

class Receiver {
public:
    using Sink = std::function<void(const Reception&)>;

    /// The carrier may be off by a tenth of the symbol rate or so, and that by the share `rateTolerance`.
    Receiver(const Fourier& fourier, Settings settings, Tuning tuning, double rateTolerance, Sink sink);

    void push(std::span<const Complex> samples);
    /// Takes what is left. The next sample starts anew, and has the number 0.
    void finish();

private:
    struct Part {
        Interval times;
        bool opens = false;
        bool closes = false;
    };

    size_t captureSize() const;
    void takeCapture(bool isLast);
    std::vector<std::complex<float>> normalized(size_t count);
    void take(const Capture& capture, Part part);
    void deliver(const Capture& capture, Interval times, bool continues, const Demodulation& result);

    Fourier fourier_;
    Settings settings_;
    Search next_; ///< but for its times
    Sink sink_;
    std::vector<Complex> waiting_;
    double origin_ = 0;   ///< the number of the first of those
    double done_ = 0;     ///< the time up to which they were taken
    bool isCut_ = false;  ///< whether a part goes on there
    Complex removedMean_; ///< from the capture, on its scale
    double scale_ = 1;    ///< of the capture
};

} // namespace sidelobe::receiver
