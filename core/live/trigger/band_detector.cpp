#include "core/base/divided.h"
#include "core/base/si.h"
#include "core/dsp/window.h"
#include "core/live/trigger/detector.h"
#include "core/live/trigger/offset.h"
#include "core/signal/block_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace sidelobe {
namespace {

/// Fewer would blur the band's edges, and more would blur a short burst.
constexpr double leastBins = 16;
/// Between the band and the offset at 0 Hz, which reaches one bin far.
constexpr double binsFromZero = 3;
/// A frame is made no longer than this, before rounding up, to get those bins.
constexpr double longestSeconds = 1;
constexpr int64_t largestSize = 1 << 22;
/// With so many frames over each sample, a click reads within 0.4 dB wherever it falls.
constexpr int64_t overlapping = 8;

class WithoutOffset final : public Supplier {
public:
    WithoutOffset(SampleSource source, std::array<double, 2> offset)
        : source_(std::move(source)), offset_(offset) {}

    void read(int64_t first, std::span<double> out) const override {
        BlockReader(source_).readValues(first, out);
        const size_t mask = source_.complex ? 1 : 0;
        for (size_t at = 0; at < out.size(); ++at)
            out[at] -= offset_[at & mask];
    }

private:
    const SampleSource source_;
    const std::array<double, 2> offset_;
};

bool hasSample(const BlockReader& reader, int parts, int64_t frame) {
    std::array<double, 2> values{};
    reader.readValues(frame, std::span(values).first(parts));
    return std::isfinite(values[0] + values[1]);
}

class BandDetector final : public Detector {
public:
    BandDetector(const Channel& channel, std::vector<Threshold> thresholds, Interval bandHz, Backend& backend)
        : thresholds_(std::move(thresholds)), bandHz_(bandHz), backend_(backend) {
        const double rateHz = channel.rateOrOne();
        const bool complex = channel.source.complex;
        const Interval recorded{channel.offsetHz() - (complex ? rateHz / 2 : 0),
                                channel.offsetHz() + rateHz / 2};
        if (!recorded.contains(bandHz.low) || !recorded.contains(bandHz.high))
            throw Error(ErrorKind::Usage,
                        fmt::format("--trigger-band must lie within what is recorded, {}:{}.", recorded.low,
                                    recorded.high));
        const double needed = leastBins * rateHz / bandHz.size();
        if (needed > largestSize)
            throw Error(ErrorKind::Usage,
                        fmt::format("At this rate, --trigger-band must be at least {} wide.",
                                    quantityText(leastBins * rateHz / largestSize, "Hz")));
        const double fromZeroHz = std::max(bandHz.low - channel.offsetHz(), channel.offsetHz() - bandHz.high);
        const double apart =
            fromZeroHz > 0
                ? std::min({binsFromZero * rateHz / fromZeroHz, longestSeconds * rateHz, double(largestSize)})
                : 0;
        const auto size = int64_t(std::bit_ceil(uint64_t(std::max({64.0, needed, apart}))));
        // A frame's own mean would take the slowest waves with it, and a carrier near the centre.
        if (fromZeroHz * double(size) <= rateHz)
            offsets_.assign(thresholds_.size(), Offset(channel));
        const std::vector<double> window = makeWindow({}, size);
        const double scale = 1 / (double(size) * sumsOf(window).sumOfSquares);
        const auto binOf = [&](double frequencyHz) {
            return (frequencyHz - recorded.low) / rateHz * double(size);
        };
        const int64_t endBin = std::min(int64_t(binOf(bandHz.high)) + 1, complex ? size : size / 2 + 1);
        job_ = {.window = window,
                .removeMean = offsets_.empty(),
                .powerScale = complex ? scale : 2 * scale,
                .edgePowerScale = scale,
                .outputs = {{.rowEdges = {int64_t(std::ceil(binOf(bandHz.low))), endBin}}}};
    }

    bool advance(const Snapshot& snapshot, std::vector<Hit>& hits) override {
        const int64_t size = job_.size();
        const int64_t hop = size / overlapping;
        tooShort_ = snapshot.frames < size ? snapshot.frames : 0;
        if (position_ + size > snapshot.frames)
            return false;
        int64_t count = std::min((snapshot.frames - size - position_) / hop + 1,
                                 std::clamp<int64_t>((1 << 22) / hop, 1, 1 << 14));
        if (!offsets_.empty()) {
            if (!snapshot.isLast && !offsets_.front().canStart(snapshot.frames))
                return false;
            count = std::min(count, dividedUp(offsets_.front().endOfCell(position_) - position_, hop));
        }
        job_.grid = {position_, hop, count};
        PooledOutput& output = job_.outputs.front();
        output.columnEdges = evenEdges(0, count, count);
        const auto bins = double(output.rowEdges.back() - output.rowEdges.front());
        int64_t mostUnjudged = 0;
        for (size_t index = 0; index < thresholds_.size(); ++index) {
            const Channel& channel = snapshot.recording->channels[thresholds_[index].channel];
            const double level = thresholds_[index].level;
            job_.source = channel.source;
            if (!offsets_.empty())
                job_.source = suppliedSource(
                    std::make_shared<WithoutOffset>(
                        channel.source, offsets_[index].at(channel.source, position_, snapshot.frames)),
                    channel.source.complex, channel.sampleCount());
            const BlockReader reader(channel.source);
            int64_t unjudged = 0;
            const FramesResult result = runFrames(backend_, job_);
            const size_t earlier = hits.size();
            for (int64_t frame = 0; frame < count; ++frame) {
                const double power = result.values(0)[frame] * bins;
                const int64_t middle = job_.grid.start(frame) + size / 2;
                // A frame that meets a gap is NaN.
                if (std::isnan(power) && hasSample(reader, channel.source.parts(), middle))
                    unjudged += hop;
                if (!(power >= level * level))
                    continue;
                if (hits.size() == earlier || middle > hits.back().range.end)
                    hits.push_back({{middle, middle}, "band", reasonOf(channel, level)});
                hits.back().range.end = middle + hop;
            }
            mostUnjudged = std::max(mostUnjudged, unjudged);
        }
        besideGaps_ += mostUnjudged;
        std::ranges::stable_sort(hits, {}, [](const Hit& hit) { return hit.range.first; });
        position_ += count * hop;
        return true;
    }

    int64_t settled() const override { return position_; }
    int64_t readsFrom() const override { return firstNeeded(offsets_, position_); }
    int64_t skipped() const override { return tooShort_ + besideGaps_; }

private:
    std::string reasonOf(const Channel& channel, double level) const {
        return fmt::format("\"{}\" reached {} RMS from {} to {}", channel.name,
                           quantityText(level, channel.unit), quantityText(bandHz_.low, "Hz", 9),
                           quantityText(bandHz_.high, "Hz", 9));
    }

    const std::vector<Threshold> thresholds_;
    const Interval bandHz_;
    Backend& backend_;
    FramesJob job_;
    std::vector<Offset> offsets_; ///< empty unless the band comes within a bin of 0 Hz
    int64_t position_ = 0;
    int64_t besideGaps_ = 0;
    int64_t tooShort_ = 0;
};

} // namespace

std::unique_ptr<Detector> bandDetector(const Recording& recording, std::vector<Threshold> thresholds,
                                       Interval bandHz, Backend& backend) {
    return std::make_unique<BandDetector>(recording.channels.front(), std::move(thresholds), bandHz, backend);
}

} // namespace sidelobe
