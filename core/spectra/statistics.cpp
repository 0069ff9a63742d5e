#include "core/spectra/statistics.h"

#include "core/base/parallel.h"
#include "core/base/platform/system.h"
#include "core/compute/frames_job.h"
#include "core/signal/block_reader.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <mutex>

namespace sidelobe {
namespace {

constexpr int64_t blockSamples = 8192;
constexpr int64_t maxParts = 4096;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// Long double holds the square of any double.
struct Sums {
    double min = infinity;
    double max = -infinity;
    std::complex<long double> sum;
    long double squares = 0;
    int64_t finite = 0;
    int64_t clipped = 0;

    void add(const Sums& other) {
        min = std::min(min, other.min);
        max = std::max(max, other.max);
        sum += other.sum;
        squares += other.squares;
        finite += other.finite;
        clipped += other.clipped;
    }
};

template <int Parts>
Sums sumsOfBlock(std::span<const double> values, double clipLevel) {
    Sums sums;
    long double inPhase = 0;
    long double quadrature = 0;
    for (size_t at = 0; at < values.size(); at += Parts) {
        const double first = values[at];
        const double last = values[at + Parts - 1];
        if (!std::isfinite(first) || !std::isfinite(last))
            continue;
        sums.min = std::min({sums.min, first, last});
        sums.max = std::max({sums.max, first, last});
        inPhase += first;
        sums.squares += static_cast<long double>(first) * first;
        if constexpr (Parts == 2) {
            quadrature += last;
            sums.squares += static_cast<long double>(last) * last;
        }
        ++sums.finite;
        sums.clipped += std::max(std::abs(first), std::abs(last)) >= clipLevel ? 1 : 0;
    }
    sums.sum = {inPhase, quadrature};
    return sums;
}

Sums sumsOfPart(const BlockReader& reader, SampleRange part, double clipLevel, const Control& control) {
    const int parts = reader.source().parts();
    Sums sums;
    std::vector<double> values;
    for (int64_t first = part.first; first < part.end; first += blockSamples) {
        control.throwIfStopped();
        const int64_t count = std::min(blockSamples, part.end - first);
        if (reader.isGap({first, first + count}))
            continue;
        values.resize(count * parts);
        reader.readValues(first, values);
        sums.add(parts == 2 ? sumsOfBlock<2>(values, clipLevel) : sumsOfBlock<1>(values, clipLevel));
    }
    return sums;
}

} // namespace

Statistics computeStatistics(const Channel& channel, SampleRange range, const Control& control, int threads) {
    const BlockReader reader(channel.source);
    // The margin covers the rounding of a gain.
    const double clipLevel = channel.clipLevel.value_or(infinity) * (1 - 1e-14);
    const int64_t partCount = std::clamp<int64_t>(range.count() / blockSamples, 1, maxParts);
    const std::vector<int64_t> edges = evenEdges(range.first, range.end, partCount);

    std::vector<Sums> parts(partCount);
    std::atomic<int64_t> next = 0;
    std::mutex progressMutex;
    int64_t done = 0;
    runOnThreads(int(std::min<int64_t>(threads > 0 ? threads : coreCount(), partCount)), [&](int) {
        for (int64_t part = next++; part < partCount; part = next++) {
            parts[part] = sumsOfPart(reader, {edges[part], edges[part + 1]}, clipLevel, control);
            const std::lock_guard lock(progressMutex);
            control.advance(double(++done) / double(partCount));
        }
    });

    Sums whole;
    for (const Sums& part : parts)
        whole.add(part);
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    if (whole.finite == 0)
        return {nan, nan, {nan, nan}, nan, 0, range.count()};
    const auto count = static_cast<long double>(whole.finite);
    return {.min = whole.min,
            .max = whole.max,
            .mean = std::complex<double>(whole.sum / count),
            .rms = double(std::sqrt(whole.squares / count)),
            .finiteSamples = whole.finite,
            .nonFiniteSamples = range.count() - whole.finite,
            .clippedSamples = whole.clipped};
}

} // namespace sidelobe
