#pragma once

#include "core/dsp/window_response.h"
#include "core/spectra/spectrum.h"

namespace sidelobe {

/// A spectrum as the FFT leaves it: the power of a complex tone in each bin, with a real signal's mirror
/// half, and repeating beyond both ends. Bins count as on the spectrum's axis.
class PowerCircle {
public:
    explicit PowerCircle(const Spectrum& spectrum);

    int64_t size() const { return size_; }
    /// Relative to the strongest bin, so that squares of it stay in range.
    double operator[](int64_t bin) const {
        if (bin < 0 || bin >= size_)
            bin = (bin % size_ + size_) % size_;
        return powers_[bin < std::ssize(powers_) ? bin : size_ - bin];
    }

    /// Those of the spectrum's own bins.
    std::span<const double> ofBins() const { return powers_; }

    /// Whether it is the DC or Nyquist bin of a real signal, which has no mirror image.
    bool isEdge(int64_t bin) const { return !complex_ && (bin == 0 || 2 * bin == size_); }

    /// What a tone of that relative power reads on the spectrum's scale, and as an amplitude.
    double level(double power, bool edgeBin) const;
    double amplitude(double power, bool edgeBin) const;

private:
    int64_t size_;
    Scale scale_;
    bool complex_;
    PowerScale powerScale_;
    double strongest_ = 0;
    std::vector<double> powers_;
};

struct FittedTone {
    double position = 0; ///< in bins
    double power = 0;    ///< in the units of a PowerCircle
};

/// The tone, within a bin of `bin`, whose leakage best matches the bins about it.
FittedTone fitTone(const Spectrum& spectrum, const PowerCircle& powers, const WindowResponse& response,
                   int64_t bin);

} // namespace sidelobe
