#include "core/io/time/counts.h"

#include "core/io/support/sources.h"
#include "core/signal/block_reader.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::io {
namespace {

/// After how many numbers the count wraps, or 0 if it never does, or starts again at no fixed one.
double periodOf(const Input& input, const SampleSource& counts) {
    double least = HUGE_VAL;
    double top = -HUGE_VAL;
    double latest = NAN;
    int64_t falls = 0;
    int64_t fallsFromTop = 0;
    const BlockReader reader(counts);
    const int64_t total = counts.sampleCount();
    std::vector<double> block;
    for (int64_t done = 0; done < total; done += std::ssize(block)) {
        input.control.throwIfStopped();
        block.resize(size_t(std::min<int64_t>(1 << 16, total - done)));
        reader.readValues(done, block);
        for (const double count : block) {
            if (!std::isfinite(count))
                continue;
            falls += count < latest;
            fallsFromTop = count > top ? 0 : fallsFromTop + (count < latest && latest == top);
            least = std::min(least, count);
            top = std::max(top, count);
            latest = count;
        }
    }
    if (falls == 0)
        return 0;
    const double span = top - least + 1;
    if (fallsFromTop >= 3 && 2 * fallsFromTop > falls)
        return span;
    // The numbers at either end may never be seen. A count of so many bits or digits is then the likely one.
    for (const double base : {2.0, 10.0}) {
        const double period = std::pow(base, std::ceil(std::log(span - 0.5) / std::log(base)));
        if (period - span <= std::min(period / 8, 64.0))
            return period;
    }
    return 0;
}

} // namespace

SampleSource unwrapped(Input& input, const SampleSource& counts) {
    const double period = periodOf(input, counts);
    if (period == 0)
        return counts;
    double latest = NAN;
    double added = 0;
    return mapped(input, counts, [&](double count) {
        added += latest - count > period / 2 ? period : 0;
        latest = std::isfinite(count) ? count : latest;
        return count + added;
    });
}

} // namespace sidelobe::io
