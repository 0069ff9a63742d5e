#include "core/analyses/rounding.h"

#include "core/analyses/spectral/bins.h"
#include "core/spectra/large_offset.h"

namespace sidelobe {
namespace {

bool isSingle(const Measuring& measuring) {
    return measuring.result.origin.settings.precision == Precision::Single;
}

} // namespace

void preferDouble(const Measuring& measuring) {
    if (isSingle(measuring) && !measuring.given.has("precision"))
        throw NeedsDouble();
}

void meetRounding(Measuring& measuring, std::vector<std::string> keys) {
    preferDouble(measuring);
    if (isSingle(measuring))
        measuring.doubt(DoubtKind::Band,
                        "The rounding of single precision shows at this depth. Use --precision double.",
                        std::move(keys));
}

void checkOffset(Measuring& measuring, const Resolution& resolution, Scale scale,
                 std::span<const double> levels, int64_t rows) {
    const FrequencyAxis& axis = resolution.axis;
    const auto reach = int64_t(std::ceil(lobeBins(resolution.window))) - 1;
    const int64_t firstRow = std::max<int64_t>(axis.centerBin - reach, 0) * rows / axis.bins;
    const int64_t lastRow = ((axis.centerBin + reach + 1) * rows - 1) / axis.bins;
    const bool partsOffsetFromRest = firstRow > 0 || lastRow + 1 < rows;
    if (!isSingle(measuring) || !partsOffsetFromRest)
        return;
    double offset = 0;
    double rest = 0;
    for (size_t first = 0; first < levels.size(); first += rows)
        for (int64_t row = 0; row < rows; ++row)
            if (const double level = levels[first + row]; std::isfinite(level))
                (row >= firstRow && row <= lastRow ? offset : rest) += isRoot(scale) ? level * level : level;
    if (rest < 1e-10 * offset)
        meetRounding(measuring);
    else if (rest < largeOffsetShare * offset)
        preferDouble(measuring);
}

void checkOffset(Measuring& measuring) {
    if (!measuring.result.spectrum)
        return;
    const Spectrum& spectrum = measuring.result.spectrum->spectrum;
    checkOffset(measuring, spectrum.resolution, spectrum.scale, spectrum.levels, std::ssize(spectrum.levels));
}

} // namespace sidelobe
