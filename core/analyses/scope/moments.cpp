#include "core/analyses/scope/moments.h"

#include "core/base/parallel.h"
#include "core/base/platform/system.h"
#include "core/base/stopwatch.h"
#include "core/signal/block_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>

namespace sidelobe {
namespace {

constexpr int64_t blockSamples = 8192;
constexpr int64_t leastPartSamples = 1 << 19;
constexpr int64_t maxParts = 1024;

/// Sums of powers about the mean. Long double holds the fourth power of any double.
struct Sums {
    long double count = 0;
    long double mean = 0;
    long double second = 0;
    long double third = 0;
    long double fourth = 0;
    double min = HUGE_VAL;
    double max = -HUGE_VAL;

    /// The sums about another point.
    Sums about(long double point) const {
        const long double shift = mean - point;
        const long double square = shift * shift;
        return {count, point, second + count * square, third + 3 * shift * second + count * square * shift,
                fourth + 4 * shift * third + 6 * square * second + count * square * square};
    }

    void add(const Sums& other) {
        if (other.count == 0)
            return;
        const long double total = count + other.count;
        const long double joint = mean + (other.mean - mean) * (other.count / total);
        const Sums own = about(joint);
        const Sums added = other.about(joint);
        *this = {total,
                 joint,
                 own.second + added.second,
                 own.third + added.third,
                 own.fourth + added.fourth,
                 std::min(min, other.min),
                 std::max(max, other.max)};
    }
};

Sums sumsOf(std::vector<double>& values) {
    Sums sums;
    double sum = 0;
    for (const double value : values) {
        sum += value;
        sums.min = std::min(sums.min, value);
        sums.max = std::max(sums.max, value);
    }
    if (!std::isfinite(sum) && std::erase_if(values, [](double value) { return !std::isfinite(value); }) > 0)
        return sumsOf(values);
    if (values.empty())
        return {};
    const double mean = std::clamp(sum / double(values.size()), sums.min, sums.max);
    const double range = sums.max > sums.min ? sums.max - sums.min : 1;
    const double inverse = 1 / range;
    std::array<double, 3> powers{};
    for (const double value : values) {
        const double scaled = (value - mean) * inverse;
        const double square = scaled * scaled;
        powers = {powers[0] + square, powers[1] + square * scaled, powers[2] + square * square};
    }
    const long double square = static_cast<long double>(range) * range;
    return {static_cast<long double>(values.size()),
            mean,
            powers[0] * square,
            powers[1] * square * range,
            powers[2] * square * square,
            sums.min,
            sums.max};
}

Sums sumsOfPart(const BlockReader& reader, SampleRange part, const Control& control) {
    Sums sums;
    std::vector<double> values;
    for (int64_t first = part.first; first < part.end; first += blockSamples) {
        control.throwIfStopped();
        const int64_t count = std::min(blockSamples, part.end - first);
        values.resize(count * reader.source().parts());
        reader.readValues(first, values);
        for (int64_t at = 0; at < count && reader.source().complex; ++at)
            values[at] = std::sqrt(values[2 * at] * values[2 * at] + values[2 * at + 1] * values[2 * at + 1]);
        values.resize(count);
        sums.add(sumsOf(values));
    }
    return sums;
}

} // namespace

Moments takeMoments(Measuring& measuring) {
    const Stopwatch watch;
    const SampleRange range = measuring.range();
    const BlockReader reader(measuring.channel().source);
    const int64_t partCount = std::clamp<int64_t>(range.count() / leastPartSamples, 1, maxParts);
    const std::vector<int64_t> edges = evenEdges(range.first, range.end, partCount);
    std::vector<Sums> parts(partCount);
    std::atomic<int64_t> next = 0;
    // An earlier job tells how many threads the user allows.
    JobReport& report = measuring.result.report;
    runOnThreads(int(std::min<int64_t>(report.threads > 0 ? report.threads : coreCount(), partCount)),
                 [&](int) {
                     for (int64_t part = next++; part < partCount; part = next++)
                         parts[part] = sumsOfPart(reader, {edges[part], edges[part + 1]}, measuring.control);
                 });
    Sums whole;
    for (const Sums& part : parts)
        whole.add(part);
    report.add({.backend = "cpu", .timing = {.compute = watch.seconds(), .total = watch.seconds()}});

    if (whole.count == 0)
        throw measuring.noAnswer("has no finite sample in the selection.");
    if (int64_t(whole.count) < range.count()) {
        measuring.warn(fmt::format("{} samples of channel \"{}\" are NaN or infinite, and were left out.",
                                   range.count() - int64_t(whole.count), measuring.channel().name));
        measuring.checkMissing(findMissing(reader.source(), range, blockSamples, measuring.control));
    }
    return {whole.min, whole.max, double(whole.mean), double(std::sqrt(whole.second / whole.count)),
            double(whole.fourth * whole.count / (whole.second * whole.second))};
}

} // namespace sidelobe
