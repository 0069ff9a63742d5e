#include "core/base/si.h"
#include "core/live/trigger/detector.h"
#include "core/signal/block_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <numeric>

namespace sidelobe {
namespace {

constexpr int64_t stepFrames = 1 << 15;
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

/// The level about which a channel has lately moved, for I and Q.
class Offset {
public:
    bool isKnown() const { return !cells_[0].empty(); }
    const std::array<double, 2>& value() const { return value_; }

    /// Reads at most 16 pieces of the cell.
    void learn(const SampleSource& source, SampleRange cell) {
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

private:
    std::array<std::deque<double>, 2> cells_;
    std::array<double, 2> value_{};
};

class LevelDetector final : public Detector {
public:
    LevelDetector(double rateHz, std::vector<Threshold> thresholds, bool withOffset)
        : thresholds_(std::move(thresholds)), offsets_(withOffset ? 0 : thresholds_.size()),
          cellFrames_(std::max<int64_t>(16, std::llround(rateHz))), apartFrames_(cellFrames_ / 100) {}

    bool advance(const Snapshot& snapshot, std::vector<Hit>& hits) override {
        const SampleRange cell{readsFrom(), std::min(readsFrom() + cellFrames_, snapshot.frames)};
        const bool whole = cell.count() == cellFrames_;
        if (position_ >= cell.end || (!whole && !snapshot.isLast && !offsets_.empty() && cell.first == 0))
            return false;
        const SampleRange step{position_, std::min(position_ + stepFrames, cell.end)};
        for (size_t index = 0; index < thresholds_.size(); ++index) {
            const Channel& channel = snapshot.recording->channels[thresholds_[index].channel];
            Offset* const offset = offsets_.empty() ? nullptr : &offsets_[index];
            // The first cell has no past, and is measured against itself.
            if (offset != nullptr && !offset->isKnown())
                offset->learn(channel.source, cell);
            examine(channel, step, thresholds_[index].level, offset ? offset->value() : std::array{0.0, 0.0},
                    hits);
            if (offset != nullptr && whole && step.end == cell.end && cell.first > 0)
                offset->learn(channel.source, cell);
        }
        std::ranges::stable_sort(hits, {}, [](const Hit& hit) { return hit.range.first; });
        position_ = step.end;
        return true;
    }

    int64_t settled() const override { return position_; }
    int64_t readsFrom() const override { return position_ - position_ % cellFrames_; }

private:
    void examine(const Channel& channel, SampleRange step, double level, std::array<double, 2> offset,
                 std::vector<Hit>& hits) {
        const bool complex = channel.source.complex;
        values_.resize(step.count() * channel.source.parts());
        BlockReader(channel.source).readValues(step.first, values_);
        const size_t earlier = hits.size();
        for (int64_t at = 0; at < step.count(); ++at) {
            const double real = values_[complex ? 2 * at : at] - offset[0];
            const double imaginary = complex ? values_[2 * at + 1] - offset[1] : 0;
            const double power = real * real + imaginary * imaginary;
            if (!(power >= level * level) || std::isinf(real) || std::isinf(imaginary))
                continue;
            const int64_t frame = step.first + at;
            if (hits.size() == earlier || frame > hits.back().range.end + apartFrames_)
                hits.push_back(
                    {{frame, frame},
                     "level",
                     fmt::format("\"{}\" reached {}", channel.name, quantityText(level, channel.unit))});
            hits.back().range.end = frame + 1;
        }
    }

    const std::vector<Threshold> thresholds_;
    std::vector<Offset> offsets_;
    const int64_t cellFrames_;
    const int64_t apartFrames_;
    int64_t position_ = 0;
    std::vector<double> values_;
};

} // namespace

std::unique_ptr<Detector> levelDetector(const Recording& recording, std::vector<Threshold> thresholds,
                                        bool withOffset) {
    return std::make_unique<LevelDetector>(recording.channels.front().rateOrOne(), std::move(thresholds),
                                           withOffset);
}

} // namespace sidelobe
