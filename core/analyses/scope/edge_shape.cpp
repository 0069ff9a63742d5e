#include "core/analyses/scope/edge_shape.h"

#include "core/dsp/timing/crossing.h"

#include <algorithm>
#include <numeric>

namespace sidelobe {
namespace {

constexpr int64_t greatestReach = 1 << 21;
constexpr double mostSamples = 1 << 23;

/// Reads the samples about an edge, as far as the edges beside it, as shares of its way.
class EdgeReader {
public:
    explicit EdgeReader(const Switching& signal) : signal_(signal), reader_(signal.source()) {}

    Floats shares;
    double middle = 0; ///< the edge's place among them

    /// Returns false if a greater reach would give no more.
    bool read(const PlacedEdge& edge, double before, double after) {
        const SampleRange wanted{int64_t(std::floor(std::max(edge.at - before, edge.between.low))),
                                 int64_t(std::ceil(std::min(edge.at + after, edge.between.high))) + 1};
        const std::span<const float> values = reader_.read(wanted);
        const Interval levels = signal_.levels();
        const auto from = float(edge.rises ? levels.low : levels.high);
        const auto scale = float((edge.rises ? 1 : -1) / levels.size());
        shares.clear();
        for (const SampleRange stretch : reader_.stretches()) {
            if (double(stretch.first) > edge.at || double(stretch.end - 1) < edge.at)
                continue;
            middle = edge.at - double(stretch.first);
            shares.resize(stretch.count());
            std::ranges::transform(values.subspan(stretch.first - wanted.first, stretch.count()),
                                   shares.begin(), [&](float value) { return (value - from) * scale; });
        }
        return !shares.empty() && (middle >= before || double(shares.size()) - middle >= after);
    }

    /// NaN if the edge does not reach both reference levels.
    double durationOf(const PlacedEdge& edge) {
        constexpr float low = 0.1F;
        constexpr float high = 0.9F;
        for (;; reach_ *= 4) {
            const bool couldGrow = read(edge, double(reach_), double(reach_)) && reach_ < greatestReach;
            if (shares.empty())
                return NAN;
            auto first = size_t(middle);
            while (first > 0 && shares[first] > low)
                --first;
            const size_t last = traceLoops().firstAtLeast(shares, size_t(middle), std::nextafter(high, 1.0F));
            const bool isWhole = shares[first] <= low && last < shares.size();
            if (couldGrow && (!isWhole || 2 * int64_t(last - first) > reach_))
                continue;
            if (!isWhole) {
                reach_ = leastReach;
                return NAN;
            }
            // Noise crosses a level early and again later. Ringing comes back later still, and must not
            // count.
            const size_t further = last - first < 8 ? 0 : (last - first) / 4;
            size_t earliest = first - std::min(first, further);
            size_t latest = std::min(last + further, shares.size() - 1);
            while (shares[earliest] > low)
                ++earliest;
            while (shares[latest] <= high)
                --latest;
            return crossingBetween(shares, first, latest, high) -
                   crossingBetween(shares, earliest, last, low);
        }
    }

    /// The mean over that width. A parabola keeps the crest of a fast ring, but would give a jump one.
    double shareAt(double time, double width, bool isSmooth) const {
        const double first = middle + time - width / 2;
        if (first < 1 || first + width + 2 >= double(shares.size()))
            return NAN;
        if (width >= 2) {
            const auto some = std::span(shares).subspan(size_t(std::ceil(first)), size_t(width));
            return std::reduce(some.begin(), some.end(), 0.0) / double(some.size());
        }
        const auto at = size_t(middle + time);
        const double share = middle + time - double(at);
        const double before = shares[at - 1] - 2 * shares[at] + shares[at + 1];
        const double after = shares[at] - 2 * shares[at + 1] + shares[at + 2];
        const double bend = isSmooth && before * after > 0 ? 2 * before * after / (before + after) : 0;
        return std::lerp<double>(shares[at], shares[at + 1], share) - bend * share * (1 - share) / 2;
    }

private:
    static constexpr int64_t leastReach = 32;

    const Switching& signal_;
    FloatReader reader_;
    int64_t reach_ = leastReach;
};

} // namespace

EdgeShape shapeOf(const Switching& signal, std::span<const PlacedEdge> edges, const Control& control) {
    constexpr int pointsInDuration = 16;
    constexpr int durationsBefore = 2;
    constexpr int durationsAfter = 6;
    EdgeReader reader(signal);
    const auto strideAfterRead = [&] {
        return size_t(double(reader.shares.size() * edges.size()) / mostSamples) + 1;
    };
    Tally durations;
    bool someFallShort = false;
    for (size_t at = 0; at < edges.size(); at += strideAfterRead()) {
        control.throwIfStopped();
        const double duration = reader.durationOf(edges[at]);
        durations.add(duration);
        someFallShort |= std::isnan(duration) && std::isfinite(edges[at].between.size());
    }
    EdgeShape shape{durations.mean()};
    if (durations.count() == 0)
        return shape;
    shape.someFallShort = someFallShort;

    const double step = std::min(std::max(shape.duration, 2.0), double(greatestReach) / 4) / pointsInDuration;
    for (int point = -durationsBefore * pointsInDuration; point <= durationsAfter * pointsInDuration; ++point)
        shape.times.push_back(point * step);
    std::vector<double> counts(shape.times.size());
    shape.shares.resize(counts.size());
    Tally settled;
    for (size_t at = 0; at < edges.size(); at += strideAfterRead()) {
        control.throwIfStopped();
        reader.read(edges[at], step + 3 - shape.times.front(), step + 3 + shape.times.back());
        const double stay = edges[at].between.high - edges[at].at;
        if (std::isfinite(stay))
            settled.add(reader.shareAt(std::min(stay / 2, shape.times.back()), step, shape.duration > 2));
        for (size_t point = 0; point < counts.size(); ++point) {
            if (const double share = reader.shareAt(shape.times[point], step, shape.duration > 2);
                !std::isnan(share)) {
                shape.shares[point] += share;
                counts[point] += 1;
            }
        }
    }
    shape.levelSpread = settled.deviation();
    // Where few edges reach, their noise would pass for overshoot.
    const double leastCount = std::ranges::max(counts) / 4;
    for (size_t point = 0; point < counts.size(); ++point) {
        shape.shares[point] = counts[point] > leastCount ? shape.shares[point] / counts[point] : NAN;
        if (shape.times[point] > shape.duration / 2 && !std::isnan(shape.shares[point]))
            shape.overshoot = std::fmax(shape.overshoot, std::max(shape.shares[point] - 1, 0.0));
    }
    return shape;
}

} // namespace sidelobe
