#include "core/dsp/timing/state_levels.h"

#include "core/dsp/timing/trace_loops.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

constexpr size_t binCount = 8192;

struct Bins {
    size_t first = 0;
    size_t end = 0;
};

/// Its values count from the least one.
class Histogram {
public:
    Histogram(std::span<const std::span<const float>> stretches, Interval range)
        : step_(range.size() / (binCount - 1)), counts_(binCount + 1), sums_(binCount + 1) {
        const double scale = 1 / step_;
        for (const std::span<const float> values : stretches) {
            for (const float value : values) {
                const double above = value - range.low;
                const auto bin = size_t(int32_t(above * scale)) + 1;
                counts_[bin] += 1;
                sums_[bin] += above;
                squares_ += above * above;
            }
        }
        for (size_t bin = 1; bin <= binCount; ++bin) {
            counts_[bin] += counts_[bin - 1];
            sums_[bin] += sums_[bin - 1];
        }
    }

    double count(Bins bins) const { return counts_[bins.end] - counts_[bins.first]; }
    double mean(Bins bins) const { return (sums_[bins.end] - sums_[bins.first]) / count(bins); }

    Parting partingAt(size_t bin) const {
        const Bins all{0, binCount};
        if (counts_[bin] == 0 || counts_[bin] == count(all))
            return {};
        return {mean({0, bin}), mean({bin, binCount}), 1 - counts_[bin] / count(all),
                squares_ / count(all) - mean(all) * mean(all)};
    }

    State stateOf(Bins bins, double offset) const {
        const double deviation = (quantile(bins, 0.3) - quantile(bins, 0.1)) / 0.757;
        return {offset + quantile(bins, 0.5), offset + modeOf(bins),
                offset + quantile(bins, 0.3) + 0.524 * deviation, deviation};
    }

private:
    size_t binOf(Bins bins, double share) const {
        const double before = counts_[bins.first] + share * (count(bins) - 1);
        return size_t(std::ranges::upper_bound(counts_, before) - counts_.begin() - 1);
    }

    double quantile(Bins bins, double share) const {
        const size_t bin = binOf(bins, share);
        return mean({bin, bin + 1});
    }

    /// The fewest bins in a row that hold this share of the values.
    Bins shortest(Bins bins, double share) const {
        Bins best = bins;
        for (Bins own{bins.first, bins.first}; own.first < bins.end; ++own.first) {
            while (own.end < bins.end && count(own) < share * count(bins))
                ++own.end;
            const auto width = int64_t(own.end - own.first) - int64_t(best.end - best.first);
            if (count(own) >= share * count(bins) && (width < 0 || (width == 0 && count(own) > count(best))))
                best = own;
        }
        return best;
    }

    double modeOf(Bins bins) const {
        // Values that lie evenly have evenly spaced percentiles, which point to their end.
        const double spread = quantile(bins, 0.9) - quantile(bins, 0.1);
        const auto isEvenAt = [&](double share) {
            return std::abs(quantile(bins, share) - quantile(bins, 0.1) - spread * (share - 0.1) / 0.8) <
                   0.07 * spread;
        };
        if (spread > 0.3 * binCount * step_ && isEvenAt(0.3) && isEvenAt(0.5) && isEvenAt(0.7))
            return bins.first == 0 ? quantile(bins, 0.1) - spread / 8 : quantile(bins, 0.9) + spread / 8;
        // Few values give no densest place unless more of them count.
        const double share = std::clamp(200 / count(bins), 0.1, 0.5);
        const Bins densest = shortest(bins, share);
        const double width = double(densest.end - densest.first) * step_ / share;
        const auto binAt = [&](double value) {
            return size_t(std::clamp(value / step_, double(bins.first), double(bins.end - 1)));
        };
        const double outer = quantile(bins, bins.first == 0 ? 0.04 : 0.96);
        double middle = mean(densest);
        for (int round = 0; round < 4; ++round) {
            // Noise reaches as far inwards as outwards. Edges reach further in, and ringing further out.
            const double reach =
                std::min(std::abs(middle - outer), std::max(width, 0.015 * binCount * step_));
            if (const Bins about{binAt(middle - reach), binAt(middle + reach) + 1}; count(about) > 0)
                middle = mean(about);
        }
        return middle;
    }

    double step_;
    std::vector<double> counts_; ///< of the bins before each
    std::vector<double> sums_;
    double squares_ = 0;
};

} // namespace

StateLevels stateLevelsOf(std::span<const std::span<const float>> stretches) {
    Interval range{HUGE_VAL, -HUGE_VAL};
    for (const std::span<const float> values : stretches) {
        if (values.empty())
            continue;
        const auto [least, greatest] = traceLoops().extremes(values);
        range = {std::min<double>(range.low, least), std::max<double>(range.high, greatest)};
    }
    if (!(range.size() > 0)) {
        const double only = range.size() == 0 ? range.low : 0;
        const State state{only, only, only};
        return {state, state, state, {only, only}};
    }

    const Histogram histogram(stretches, range);
    size_t split = binCount / 2;
    double greatest = 0;
    for (size_t bin = 1; bin < binCount; ++bin) {
        if (const double between = histogram.partingAt(bin).varianceBetween(); between > greatest) {
            greatest = between;
            split = bin;
        }
    }
    if (!StateLevels{.separation = histogram.partingAt(split).separation()}.areTwo())
        split = binCount / 2;
    const Parting parting = histogram.partingAt(split);
    return {histogram.stateOf({0, split}, range.low),
            histogram.stateOf({split, binCount}, range.low),
            histogram.stateOf({0, binCount}, range.low),
            range,
            parting.highShare,
            (parting.highMean - parting.lowMean) / parting.separation(),
            parting.separation()};
}

} // namespace sidelobe
