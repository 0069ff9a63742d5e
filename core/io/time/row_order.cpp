#include "core/io/time/row_order.h"

#include "core/base/median.h"
#include "core/io/support/limits.h"
#include "core/io/support/sources.h"
#include "core/signal/block_reader.h"
#include "core/signal/slices.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sidelobe::io {
namespace {

std::vector<double> valuesOf(const BlockReader& reader, SampleRange range) {
    std::vector<double> values(size_t(range.count() * reader.source().parts()));
    reader.readValues(range.first, values);
    return values;
}

SampleSource finished(ValueWriter& writer, const SampleSource& like) {
    const FileRange range = writer.finish();
    return interleavedSource(range.path, {NumberType::F64}, like.complex, range.offset, like.sampleCount());
}

/// A row without a stamp stays behind the one before it. So does one whose stamp is far outside all others.
void keepStraysInPlace(std::vector<double>& seconds, double stepSeconds) {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    const double far = 32 * stepSeconds;
    for (size_t row = 1; row < seconds.size(); ++row) {
        if (std::abs(seconds[row] - seconds[row - 1]) <= far) {
            least = std::min(least, seconds[row]);
            most = std::max(most, seconds[row]);
        }
    }
    double latest = least;
    for (double& stamp : seconds)
        latest = stamp = stamp >= least - far && stamp <= most + far ? stamp : latest + stepSeconds;
}

} // namespace

void reverse(Input& input, Channel& channel) {
    constexpr int64_t blockRows = 1 << 16;
    const BlockReader reader(channel.source);
    const auto parts = size_t(channel.source.parts());
    const int64_t total = channel.sampleCount();
    ValueWriter writer(input);
    for (int64_t end = total; end > 0; end -= blockRows) {
        const std::vector<double> values = valuesOf(reader, {std::max<int64_t>(0, end - blockRows), end});
        for (size_t at = values.size(); at > 0; at -= parts)
            for (size_t part = 0; part < parts; ++part)
                writer.add(values[at - parts + part]);
    }
    channel.source = finished(writer, channel.source);
    std::ranges::reverse(channel.overloads);
    for (SampleRange& range : channel.overloads)
        range = {total - range.end, total - range.first};
}

std::optional<RowOrder> sortedRows(const Stamps& stamps) {
    if (stamps.count() > limits::sortedRows)
        return std::nullopt;
    std::vector<double> seconds = valuesOf(BlockReader(stamps.seconds), {0, stamps.count()});
    keepStraysInPlace(seconds, stamps.stepSeconds);
    RowOrder order{std::vector<uint32_t>(seconds.size())};
    std::iota(order.rows.begin(), order.rows.end(), 0);
    std::ranges::stable_sort(order.rows, {}, [&](uint32_t row) { return seconds[row]; });

    std::vector<double> steps;
    for (size_t at = 1; at < seconds.size(); ++at)
        steps.push_back(seconds[order.rows[at]] - seconds[order.rows[at - 1]]);
    const double median = medianOf(steps);
    int64_t crowded = std::ranges::count_if(steps, [&](double step) { return step <= median / 4; });
    for (size_t row = 1; row < seconds.size(); ++row)
        crowded -= std::abs(seconds[row] - seconds[row - 1]) <= median / 4;
    const auto isUsual = [&](double step) { return std::abs(step - median) < median / 100; };
    order.exact = 4 * std::ranges::count_if(steps, isUsual) >= 3 * std::ssize(steps);
    return crowded <= 0 && median > 0 ? std::optional(std::move(order)) : std::nullopt;
}

void reorder(Input& input, const RowOrder& order, Channel& channel) {
    const std::vector<double> values = valuesOf(BlockReader(channel.source), {0, channel.sampleCount()});
    const auto parts = size_t(channel.source.parts());
    std::vector<bool> overloaded(order.rows.size());
    for (const SampleRange& range : channel.overloads)
        std::fill_n(overloaded.begin() + range.first, range.count(), true);
    channel.overloads.clear();
    ValueWriter writer(input);
    for (int64_t at = 0; const uint32_t row : order.rows) {
        for (size_t part = 0; part < parts; ++part)
            writer.add(values[row * parts + part]);
        if (overloaded[row])
            addRange(channel.overloads, {at, at + 1});
        ++at;
    }
    channel.source = finished(writer, channel.source);
}

} // namespace sidelobe::io
