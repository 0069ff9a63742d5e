#include "core/analyses/rounding.h"

#include "core/analyses/spectral/bins.h"

namespace sidelobe {

void meetRounding(Measuring& measuring, std::vector<std::string> keys) {
    if (measuring.result.origin.settings.precision != Precision::Single)
        return;
    if (!measuring.given.has("precision"))
        throw NeedsDouble();
    measuring.doubt(DoubtKind::Band,
                    "The rounding of single precision shows at this depth. Use --precision double.",
                    std::move(keys));
}

void checkOffset(Measuring& measuring) {
    if (!measuring.result.spectrum)
        return;
    Bins bins(measuring.result.spectrum->spectrum);
    const double withOffset = bins.total();
    bins.dropDc();
    if (bins.total() < 1e-10 * withOffset)
        meetRounding(measuring);
}

} // namespace sidelobe
