#include "core/io/time/stamps.h"

#include "core/signal/block_reader.h"
#include "core/signal/slices.h"

#include <cmath>

namespace sidelobe::io {

int64_t Stamps::forEach(const std::function<void(double)>& use) const {
    constexpr int64_t blockRows = 1 << 16;
    const double far = 32 * stepSeconds;
    // Far past the limit on gaps, and still exact as a count of steps.
    const double longest = 0x1p36 * stepSeconds;
    const BlockReader reader(seconds);
    const int64_t total = count();
    std::vector<double> block;
    double origin = NAN;
    double latest = -stepSeconds;
    int64_t resets = 0;
    for (int64_t done = 0; done < total; done += blockRows) {
        input.control.throwIfStopped();
        block.resize(size_t(std::min(blockRows + 1, total - done)));
        reader.readValues(done, block);
        for (size_t row = 0; row < std::min<size_t>(blockRows, block.size()); ++row) {
            const double step = block[row] - origin - latest;
            const bool stray = std::abs(step) > far && row + 1 < block.size() &&
                               std::abs(block[row + 1] - origin - latest) <= far;
            if (!(std::abs(block[row]) < 1e100) || stray) {
                latest += stepSeconds;
            } else if (std::isnan(origin) || step < -resetSteps * stepSeconds || step > longest) {
                resets += step < 0;
                latest += step > longest ? longest : stepSeconds;
                origin = block[row] - latest;
            } else {
                latest = block[row] - origin;
            }
            use(latest);
        }
    }
    return resets;
}

Stamps Stamps::first(int64_t rows) const {
    return {input, sliced(seconds, {0, rows}), stepSeconds, resetSteps};
}

} // namespace sidelobe::io
