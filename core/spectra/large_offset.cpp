#include "core/spectra/large_offset.h"

#include "core/dsp/window_response.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {

SampleRange offsetBins(const Resolution& resolution, int64_t more) {
    const int64_t reach = int64_t(std::ceil(lobeBins(resolution.window))) - 1 + more;
    const FrequencyAxis& axis = resolution.axis;
    return {std::max<int64_t>(axis.centerBin - reach, 0), std::min(axis.centerBin + reach + 1, axis.bins)};
}

double shareBesideOffset(std::span<const double> levels, Scale scale, SampleRange offsetRows) {
    double offset = 0;
    double rest = 0;
    for (int64_t row = 0; row < std::ssize(levels); ++row)
        if (const double level = levels[row]; std::isfinite(level))
            (row >= offsetRows.first && row < offsetRows.end ? offset : rest) +=
                isRoot(scale) ? level * level : level;
    return offset > 0 && offsetRows.count() < std::ssize(levels) ? rest / offset : HUGE_VAL;
}

double shareBesideOffset(const Resolution& resolution, Scale scale, std::span<const double> levels,
                         int64_t rows) {
    const SampleRange bins = offsetBins(resolution);
    const SampleRange offsetRows{bins.first * rows / resolution.axis.bins,
                                 (bins.end * rows - 1) / resolution.axis.bins + 1};
    double least = HUGE_VAL;
    for (size_t first = 0; first < levels.size(); first += rows)
        least = std::min(least, shareBesideOffset(levels.subspan(first, rows), scale, offsetRows));
    return least;
}

bool hasLargeOffset(const Spectrum& spectrum) {
    return shareBesideOffset(spectrum.levels, spectrum.scale, offsetBins(spectrum.resolution)) <
           largeOffsetShare;
}

Spectrum computeCleanSpectrum(Backend& backend, const Channel& channel, SampleRange range,
                              AnalysisSettings settings, const Control& control) {
    Spectrum spectrum = computeSpectrum(backend, channel, range, settings, control);
    if (settings.precision == Precision::Double || !hasLargeOffset(spectrum))
        return spectrum;
    settings.precision = Precision::Double;
    return computeSpectrum(backend, channel, range, settings, control);
}

} // namespace sidelobe
