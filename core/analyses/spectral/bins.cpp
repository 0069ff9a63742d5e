#include "core/analyses/spectral/bins.h"

#include "core/spectra/large_offset.h"

#include <algorithm>
#include <numeric>

namespace sidelobe {
namespace {

/// From a bin's level, squared if it is a root, to its part of the mean square.
double powerFactor(const Spectrum& spectrum, int64_t bin) {
    const Resolution& resolution = spectrum.resolution;
    const bool hasMirror = !resolution.complex && bin > 0 && 2 * bin != resolution.size;
    return resolution.axis.stepHz / (isDensity(spectrum.scale) ? 1 : resolution.rbwHz) /
           (spectrum.scale == Scale::Amplitude && hasMirror ? 2 : 1);
}

} // namespace

Bins::Bins(const Spectrum& spectrum) : resolution(spectrum.resolution), powers(spectrum.levels) {
    for (int64_t bin = 0; bin < count(); ++bin)
        powers[bin] *= (isRoot(spectrum.scale) ? powers[bin] : 1) * powerFactor(spectrum, bin);
}

int64_t Bins::binAt(double frequencyHz) const {
    return std::llround(std::clamp(resolution.axis.binAt(frequencyHz), 0.0, double(count() - 1)));
}

double Bins::power(Interval bandHz) const {
    const int64_t first = binAt(bandHz.low);
    const int64_t last = binAt(bandHz.high);
    const double lowest = powers[first] * shareOf(resolution, first, bandHz);
    if (last <= first)
        return lowest;
    return lowest + std::reduce(powers.begin() + first + 1, powers.begin() + last) +
           powers[last] * shareOf(resolution, last, bandHz);
}

double Bins::total() const {
    return std::reduce(powers.begin(), powers.end());
}

void Bins::dropDc() {
    const SampleRange dc = offsetBins(resolution);
    std::fill(powers.begin() + dc.first, powers.begin() + dc.end, 0);
}

void Bins::writeTo(Spectrum& spectrum) const {
    for (int64_t bin = 0; bin < count(); ++bin)
        spectrum.levels[bin] = powers[bin] / powerFactor(spectrum, bin);
    powersToLevels(spectrum.levels, spectrum.scale);
}

double shareOf(const Resolution& resolution, int64_t bin, Interval bandHz) {
    const FrequencyAxis& axis = resolution.axis;
    // The bins at the ends of the axis reach only that far.
    const double half = double(resolution.size) / 2;
    const double low = std::max(double(bin) - 0.5, resolution.complex ? double(axis.centerBin) - half : 0);
    const double high = std::min(double(bin) + 0.5, double(axis.centerBin) + half);
    const double inside = std::min(high, axis.binAt(bandHz.high)) - std::max(low, axis.binAt(bandHz.low));
    return std::clamp(inside / (high - low), 0.0, 1.0);
}

} // namespace sidelobe
