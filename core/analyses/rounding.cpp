#include "core/analyses/rounding.h"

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
    if (resolution.precision == Precision::Double)
        return;
    const double share = shareBesideOffset(resolution, scale, levels, rows);
    if (share < 1e-10)
        meetRounding(measuring);
    else if (share < largeOffsetShare)
        preferDouble(measuring);
}

void checkOffset(Measuring& measuring, const Spectrum& spectrum) {
    checkOffset(measuring, spectrum.resolution, spectrum.scale, spectrum.levels, std::ssize(spectrum.levels));
}

} // namespace sidelobe
