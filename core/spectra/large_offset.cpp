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

double shareBesideOffset(const Resolution& resolution, Scale scale, std::span<const double> levels,
                         int64_t rows) {
    const SampleRange bins = offsetBins(resolution);
    const int64_t firstRow = bins.first * rows / resolution.axis.bins;
    const int64_t lastRow = (bins.end * rows - 1) / resolution.axis.bins;
    if (firstRow == 0 && lastRow + 1 == rows)
        return HUGE_VAL;
    double offset = 0;
    double rest = 0;
    for (size_t first = 0; first < levels.size(); first += rows)
        for (int64_t row = 0; row < rows; ++row)
            if (const double level = levels[first + row]; std::isfinite(level))
                (row >= firstRow && row <= lastRow ? offset : rest) += isRoot(scale) ? level * level : level;
    return offset > 0 ? rest / offset : HUGE_VAL;
}

Spectrum computeCleanSpectrum(Backend& backend, const Channel& channel, SampleRange range,
                              AnalysisSettings settings, const Control& control) {
    Spectrum spectrum = computeSpectrum(backend, channel, range, settings, control);
    if (settings.precision == Precision::Double ||
        shareBesideOffset(spectrum.resolution, spectrum.scale, spectrum.levels,
                          std::ssize(spectrum.levels)) >= largeOffsetShare)
        return spectrum;
    settings.precision = Precision::Double;
    return computeSpectrum(backend, channel, range, settings, control);
}

} // namespace sidelobe
