#include "core/base/si.h"
#include "core/live/trigger/detector.h"
#include "core/live/trigger/offset.h"
#include "core/signal/block_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

constexpr int64_t stepFrames = 1 << 15;

Hit hitAt(int64_t frame, const Channel& channel, double level, bool reached) {
    return {{frame, frame},
            reached ? "level" : "inconclusive",
            fmt::format("\"{}\" {} {}", channel.name,
                        reached ? "reached" : "is clipped, and may have reached",
                        quantityText(level, channel.unit))};
}

class LevelDetector final : public Detector {
public:
    LevelDetector(const Channel& lead, std::vector<Threshold> thresholds, bool withOffset)
        : thresholds_(std::move(thresholds)), offsets_(withOffset ? 0 : thresholds_.size(), Offset(lead)),
          apartFrames_(std::llround(lead.rateOrOne()) / 100) {}

    bool advance(const Snapshot& snapshot, std::vector<Hit>& hits) override {
        SampleRange step{position_, std::min(position_ + stepFrames, snapshot.frames)};
        if (!offsets_.empty()) {
            if (!snapshot.isLast && !offsets_.front().canStart(snapshot.frames))
                return false;
            step.end = std::min(step.end, offsets_.front().endOfCell(position_));
        }
        if (step.count() <= 0)
            return false;
        for (size_t index = 0; index < thresholds_.size(); ++index) {
            const Channel& channel = snapshot.recording->channels[thresholds_[index].channel];
            examine(channel, step, thresholds_[index],
                    offsets_.empty() ? std::array{0.0, 0.0}
                                     : offsets_[index].at(channel.source, position_, snapshot.frames),
                    hits);
        }
        std::ranges::stable_sort(hits, {}, [](const Hit& hit) { return hit.range.first; });
        position_ = step.end;
        return true;
    }

    int64_t settled() const override { return position_; }
    int64_t readsFrom() const override { return firstNeeded(offsets_, position_); }

private:
    void examine(const Channel& channel, SampleRange step, const Threshold& threshold,
                 std::array<double, 2> offset, std::vector<Hit>& hits) {
        const double level = threshold.level;
        const Interval rail = threshold.rail;
        const bool complex = channel.source.complex;
        values_.resize(step.count() * channel.source.parts());
        BlockReader(channel.source).readValues(step.first, values_);
        // A channel may rest at a rail, as one with a single polarity does.
        const auto isClipped = [&](double value, double rest) {
            return rail.contains(std::abs(value)) && std::abs(value - rest) > 0.1 * rail.low;
        };
        const size_t earlier = hits.size();
        for (int64_t at = 0; at < step.count(); ++at) {
            const double real = values_[complex ? 2 * at : at];
            const double imaginary = complex ? values_[2 * at + 1] : 0;
            const double power =
                (real - offset[0]) * (real - offset[0]) + (imaginary - offset[1]) * (imaginary - offset[1]);
            const bool reached = power >= level * level;
            if (!reached && std::max(std::abs(real), std::abs(imaginary)) < rail.low)
                continue;
            if ((!reached && !isClipped(real, offset[0]) && !isClipped(imaginary, offset[1])) ||
                std::isinf(real) || std::isinf(imaginary))
                continue;
            const int64_t frame = step.first + at;
            if (hits.size() == earlier || frame > hits.back().range.end + apartFrames_)
                hits.push_back(hitAt(frame, channel, level, reached));
            hits.back().range.end = frame + 1;
        }
    }

    const std::vector<Threshold> thresholds_;
    std::vector<Offset> offsets_;
    const int64_t apartFrames_;
    int64_t position_ = 0;
    std::vector<double> values_;
};

} // namespace

std::unique_ptr<Detector> levelDetector(const Recording& recording, std::vector<Threshold> thresholds,
                                        bool withOffset) {
    return std::make_unique<LevelDetector>(recording.channels.front(), std::move(thresholds), withOffset);
}

} // namespace sidelobe
