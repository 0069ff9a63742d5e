#include "core/spectra/color_range.h"

#include <algorithm>

namespace sidelobe {

Interval colorRangeOf(std::vector<float> someLevelsDb, double peakDb, double mostMarginDb) {
    constexpr double widestDb = 120;
    constexpr double narrowestDb = 15;
    double lowDb = peakDb - widestDb;
    if (!someLevelsDb.empty()) {
        const auto floor = someLevelsDb.begin() + std::ssize(someLevelsDb) / 4;
        std::ranges::nth_element(someLevelsDb, floor);
        // Where little rises above the noise, contrast counts for more than the margin.
        lowDb = std::max(lowDb, *floor - std::min(mostMarginDb, 0.1 * (peakDb - *floor)));
    }
    return {lowDb, std::max(peakDb, lowDb + narrowestDb)};
}

} // namespace sidelobe
