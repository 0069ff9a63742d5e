#include "core/live/trigger/offset.h"

#include "core/signal/block_reader.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sidelobe {
namespace {

/// The offset is that of so many cells of a second each.
constexpr size_t rememberedCells = 10;

/// The mean of the middle half. Unlike the mean it ignores a transient, and unlike the median it finds the
/// middle of a square wave.
double middleMean(std::vector<double> values) {
    const auto first = values.begin() + std::ssize(values) / 4;
    const auto last = values.end() - std::ssize(values) / 4;
    std::nth_element(values.begin(), first, values.end());
    std::nth_element(first, last - 1, values.end());
    return std::accumulate(first, last, 0.0) / double(last - first);
}

} // namespace

Offset::Offset(const Channel& channel)
    : cellFrames_(std::max<int64_t>(16, std::llround(channel.rateOrOne()))) {}

std::array<double, 2> Offset::at(const SampleSource& source, int64_t position, int64_t frames) {
    for (; learntTo_ + cellFrames_ <= position; learntTo_ += cellFrames_)
        learn(source, {learntTo_, learntTo_ + cellFrames_});
    if (cells_[0].empty()) {
        learn(source, {learntTo_, std::min(learntTo_ + cellFrames_, frames)});
        if (!cells_[0].empty())
            learntTo_ += cellFrames_;
    }
    return value_;
}

void Offset::learn(const SampleSource& source, SampleRange cell) {
    constexpr int64_t pieces = 16;
    const BlockReader reader(source);
    const auto parts = size_t(source.parts());
    std::array<std::vector<double>, 2> finite;
    std::vector<double> values;
    for (int64_t piece = 0; piece < pieces; ++piece) {
        const int64_t first = cell.first + cell.count() * piece / pieces;
        const int64_t end = cell.first + cell.count() * (piece + 1) / pieces;
        values.resize(size_t(std::min<int64_t>(end - first, 4096)) * parts);
        reader.readValues(first, values);
        for (size_t at = 0; at < values.size(); ++at)
            if (std::isfinite(values[at]))
                finite[at % parts].push_back(values[at]);
    }
    for (size_t part = 0; part < parts && !finite[part].empty(); ++part) {
        cells_[part].push_back(middleMean(std::move(finite[part])));
        if (cells_[part].size() > rememberedCells)
            cells_[part].pop_front();
        value_[part] = middleMean({cells_[part].begin(), cells_[part].end()});
    }
}

int64_t firstNeeded(std::span<const Offset> offsets, int64_t position) {
    for (const Offset& offset : offsets)
        position = std::min(position, offset.readsFrom());
    return position;
}

} // namespace sidelobe
