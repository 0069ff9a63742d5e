#pragma once

#include "core/base/interval.h"
#include "core/base/median.h"
#include "core/dsp/window_response.h"
#include "core/spectra/spectrum.h"

namespace sidelobe {

/// A spectrum as each bin's part of the mean square, so that the power of a band is a sum.
struct Bins {
    Resolution resolution;
    std::vector<double> powers;

    explicit Bins(const Spectrum& spectrum);

    int64_t count() const { return std::ssize(powers); }
    double frequencyAt(int64_t bin) const { return resolution.axis.at(double(bin)); }
    /// The nearest bin, of those that there are.
    int64_t binAt(double frequencyHz) const;
    /// A bin at an edge of the band counts by the part of it that lies inside.
    double power(Interval bandHz) const;
    double total() const;
    /// Sets to zero the bins that DC reaches.
    void dropDc();
    /// Puts these powers into a spectrum of the same resolution, on its own scale.
    void writeTo(Spectrum& spectrum) const;
};

/// How much of a bin lies inside a band, from 0 to 1.
double shareOf(const Resolution& resolution, int64_t bin, Interval bandHz);

} // namespace sidelobe
