#include "core/analyses/radio/bursts.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace sidelobe {
namespace {

/// A cell belongs to a burst at this many times the floor, or if the bins about it average the lower ratio.
/// Noise does either about once in 10^5 cells.
constexpr double cellRatio = 12;
constexpr double wideRatio = 3.6;
constexpr int64_t wideBins = 16;
/// A valley parts two bursts if it is this far below both, and longer than these.
constexpr double valleyRatio = 100;
constexpr int64_t bridgedFrames = 2;
constexpr int64_t bridgedBins = 8;

struct Span {
    int64_t first = 0;
    int64_t end = 0;
};

/// Leaves in each cell its power above the floor if it belongs to a burst, and else zero.
void keepRaised(std::span<double> frame, const NoiseFloor& floor, std::vector<double>& ratios) {
    const int64_t bins = std::ssize(frame);
    if (std::isnan(frame[0]))
        std::ranges::fill(frame, 0);
    // Capped, so that one strong bin does not carry its neighbours.
    for (int64_t bin = 0; bin < bins; ++bin)
        ratios[bin] = std::min(frame[bin] / floor.powers[bin], cellRatio);
    double sum = std::reduce(ratios.begin(), ratios.begin() + std::min(wideBins - 1, bins));
    int64_t raisedUntil = 0;
    double highestFloor = 0;
    for (int64_t bin = 0; bin < bins; ++bin) {
        if (bin + wideBins <= bins) {
            sum += ratios[bin + wideBins - 1];
            if (sum > wideRatio * wideBins) {
                raisedUntil = bin + wideBins;
                // What rises over the noise does not make the edge of a carrier beside it part of a burst.
                highestFloor = cellRatio * std::ranges::min(std::span(floor.powers).subspan(bin, wideBins));
            }
            sum -= ratios[bin];
        }
        const bool raised = ratios[bin] >= cellRatio ||
                            (bin < raisedUntil && ratios[bin] > 1 && floor.powers[bin] < highestFloor);
        frame[bin] = raised ? frame[bin] - floor.powers[bin] : 0;
    }
}

/// The parts of a profile between its valleys, without zeros at their ends. `levels` is the profile, but may
/// bridge some of its zeros.
std::vector<Span> partsOf(std::span<const double> profile, std::span<const double> levels, int64_t bridged) {
    const int64_t count = std::ssize(profile);
    std::vector<Span> parts;
    int64_t first = 0;
    const auto cutAt = [&](int64_t end) {
        Span part{std::exchange(first, end), end};
        while (part.first < part.end && profile[part.first] == 0)
            ++part.first;
        while (part.first < part.end && profile[part.end - 1] == 0)
            --part.end;
        if (part.first < part.end)
            parts.push_back(part);
    };
    double peak = 0;
    double valley = 0;
    int64_t valleyAt = 0;
    for (int64_t at = 0; at < count; ++at) {
        const double level = std::ranges::max(levels.subspan(at, std::min(bridged + 1, count - at)));
        const bool parted = valley * valleyRatio < std::min(peak, level);
        if (parted)
            cutAt(valleyAt + bridged / 2);
        if (parted || level > peak)
            peak = valley = level;
        if (level < valley) {
            valley = level;
            valleyAt = at;
        }
    }
    cutAt(count);
    return parts;
}

/// How far into a burst's frames it begins, where the first reaches from 0 to 1. A frame at its edge holds
/// only a part of the power of a full one, and stands for that part of its time.
double onsetIn(std::span<const double> powers) {
    constexpr size_t mostEdgeFrames = 5;
    size_t full = 0;
    double before = 0;
    while (full < mostEdgeFrames && full + 1 < powers.size() &&
           1.5 * powers[full] <
               std::ranges::max(powers.subspan(full + 1, std::min<size_t>(3, powers.size() - full - 1))))
        before += powers[full++];
    return before < powers[full] * double(full) ? double(full) - before / powers[full] : 0;
}

/// Cuts a block along time and along frequency in turn, until no valley is left.
class Cutter {
public:
    Cutter(std::span<const double> cells, int64_t firstFrame, const NoiseFloor& floor, double threshold)
        : cells_(cells), bins_(std::ssize(floor.powers)), firstFrame_(firstFrame), floor_(floor),
          threshold_(threshold) {}

    std::vector<Burst> bursts() const {
        std::vector<Burst> found;
        std::vector<std::pair<Span, Span>> waiting{{{0, std::ssize(cells_) / bins_}, {0, bins_}}};
        while (!waiting.empty()) {
            const auto [frames, bins] = waiting.back();
            waiting.pop_back();
            Patch patch = patchOf(frames, bins);
            if (patch.burst.peakRatio < threshold_)
                continue;
            const std::vector<Span> inTime = partsOf(patch.byFrame, patch.byFrame, bridgedFrames);
            std::vector<Span> inFrequency =
                partsOf(patch.byBin, overCarriers(patch.byBin, bins), bridgedBins);
            if (inFrequency.size() == 1 && inTime.size() == 1)
                inFrequency =
                    partsOf(patch.byBin, overCarriers(withoutEdges(patch, frames, bins), bins), bridgedBins);
            if (inFrequency.size() > 1 && inTime.size() == 1)
                for (const Span part : inFrequency)
                    waiting.emplace_back(frames, Span{bins.first + part.first, bins.first + part.end});
            else if (inTime.size() > 1 || inTime[0].end - inTime[0].first < frames.end - frames.first)
                for (const Span part : inTime)
                    waiting.emplace_back(Span{frames.first + part.first, frames.first + part.end}, bins);
            else
                found.push_back(describe(patch, frames, bins));
        }
        return found;
    }

private:
    struct Patch {
        std::vector<double> byFrame;
        std::vector<double> byBin;
        Burst burst;
    };

    Patch patchOf(Span frames, Span bins) const {
        Patch patch{std::vector<double>(frames.end - frames.first),
                    std::vector<double>(bins.end - bins.first)};
        std::vector<double> highest(patch.byBin.size());
        for (int64_t frame = frames.first; frame < frames.end; ++frame) {
            const std::span<const double> row = cells_.subspan(frame * bins_ + bins.first, highest.size());
            patch.byFrame[frame - frames.first] = std::reduce(row.begin(), row.end());
            if (patch.byFrame[frame - frames.first] == 0)
                continue;
            for (size_t at = 0; at < row.size(); ++at) {
                patch.byBin[at] += row[at];
                highest[at] = std::max(highest[at], row[at]);
            }
        }
        Burst& burst = patch.burst;
        for (int64_t bin = bins.first; bin < bins.end; ++bin) {
            const double cell = highest[bin - bins.first];
            burst.peakRatio = std::max(burst.peakRatio, 1 + cell / floor_.powers[bin]);
            burst.peakBin = cell > burst.peakCell ? bin : burst.peakBin;
            burst.peakCell = std::max(burst.peakCell, cell);
        }
        return patch;
    }

    /// The energy by bin without the frames in which a strong burst starts or stops, whose splatter fills the
    /// valleys. It is all zeros if too few frames are left to show one.
    std::vector<double> withoutEdges(const Patch& patch, Span frames, Span bins) const {
        constexpr int64_t edgeFrames = 2;
        constexpr int64_t leastFrames = 4;
        std::vector<double> byBin(patch.byBin.size());
        int64_t counted = 0;
        for (int64_t at = edgeFrames; at + edgeFrames < std::ssize(patch.byFrame); ++at) {
            const auto [least, most] =
                std::ranges::minmax(std::span(patch.byFrame).subspan(at - edgeFrames, 2 * edgeFrames + 1));
            if (most > valleyRatio * least)
                continue;
            const std::span<const double> row =
                cells_.subspan((frames.first + at) * bins_ + bins.first, byBin.size());
            std::ranges::transform(byBin, row, byBin.begin(), std::plus());
            ++counted;
        }
        // Without noise, the spurs of rounding would pass for bursts.
        const double rounding = 1e-11 * std::ranges::max(byBin);
        for (double& energy : byBin)
            energy = counted < leastFrames ? 0 : std::max(energy, rounding);
        return byBin;
    }

    /// A carrier hides a wide burst in its own bins, but does not part it.
    std::vector<double> overCarriers(std::vector<double> byBin, Span bins) const {
        for (int64_t at = 1; at < std::ssize(byBin); ++at)
            if (floor_.carriers[bins.first + at])
                byBin[at] = std::max(byBin[at], byBin[at - 1]);
        return byBin;
    }

    Burst describe(Patch& patch, Span frames, Span bins) const {
        Burst burst = patch.burst;
        burst.block = firstFrame_;
        burst.energy = std::reduce(patch.byFrame.begin(), patch.byFrame.end());
        burst.peakPower = std::ranges::max(patch.byFrame);
        burst.frames.low = double(firstFrame_ + frames.first) - 0.5 + onsetIn(patch.byFrame);
        std::ranges::reverse(patch.byFrame);
        burst.frames.high = double(firstFrame_ + frames.end) - 0.5 - onsetIn(patch.byFrame);
        if (burst.frames.size() < 1)
            burst.frames = {burst.frames.center() - 0.5, burst.frames.center() + 0.5};
        const auto isInBand = [least = std::ranges::max(patch.byBin) / 100](double energy) {
            return energy >= least;
        };
        const std::vector<double>& byBin = patch.byBin;
        burst.bins = {
            double(bins.first + (std::ranges::find_if(byBin, isInBand) - byBin.begin())) - 0.5,
            double(bins.end - (std::find_if(byBin.rbegin(), byBin.rend(), isInBand) - byBin.rbegin())) - 0.5};
        return burst;
    }

    std::span<const double> cells_;
    int64_t bins_;
    int64_t firstFrame_;
    const NoiseFloor& floor_;
    double threshold_;
};

/// A burst that starts or stops at once spreads over all frequencies for a frame or two, falling as the
/// square of the distance.
bool isSplatterOf(const Burst& weak, const Burst& strong) {
    const double width = strong.bins.size();
    const auto bin = double(weak.peakBin);
    const double distance = std::max({strong.bins.low - bin, bin - strong.bins.high, 1.0});
    const double share = 2 * std::max(width, width * width / 100) / (distance * distance);
    return weak.peakCell < strong.peakCell * std::min(share, 0.1);
}

void dropSplatter(std::vector<Burst>& bursts) {
    constexpr double longestFrames = 3.5;
    constexpr double reachFrames = 2.5;
    std::vector<std::pair<double, Burst>> edges;
    for (const Burst& burst : bursts)
        edges.insert(edges.end(), {{burst.frames.low, burst}, {burst.frames.high, burst}});
    std::ranges::sort(edges, {}, &std::pair<double, Burst>::first);
    std::erase_if(bursts, [&](const Burst& burst) {
        const double at = burst.frames.low + 0.5;
        auto edge = std::ranges::lower_bound(edges, at - reachFrames, {}, &std::pair<double, Burst>::first);
        for (; edge != edges.end() && edge->first <= at + reachFrames; ++edge) {
            // The splatter of both ends of a short burst falls into one patch.
            const double otherFrames = edge->second.frames.size();
            const double mostFrames = longestFrames + (otherFrames < 2 * longestFrames ? otherFrames : 0);
            if (burst.frames.size() <= mostFrames && isSplatterOf(burst, edge->second))
                return true;
        }
        return false;
    });
}

/// Whether both are wide, and one ends in a carrier's bins where the other begins.
bool meetAtCarrier(const Burst& one, const Burst& other, const NoiseFloor& floor) {
    const double lowerTop = std::min(one.bins.high, other.bins.high);
    const double upperBottom = std::max(one.bins.low, other.bins.low);
    return std::min(one.bins.size(), other.bins.size()) > wideBins &&
           std::abs(upperBottom - lowerTop) < bridgedBins &&
           floor.carriers[size_t((lowerTop + upperBottom) / 2)];
}

void absorb(Burst& burst, const Burst& later) {
    // A scrap of an edge has the width of its splatter.
    const Interval united{std::min(burst.bins.low, later.bins.low),
                          std::max(burst.bins.high, later.bins.high)};
    const bool hasScrap =
        std::min(burst.frames.size(), later.frames.size()) < 3 && burst.block != later.block;
    burst.bins = !hasScrap ? united : later.energy > burst.energy ? later.bins : burst.bins;
    burst.frames.high = std::max(burst.frames.high, later.frames.high);
    burst.energy += later.energy;
    burst.peakPower = std::max(burst.peakPower, later.peakPower);
    burst.peakRatio = std::max(burst.peakRatio, later.peakRatio);
    burst.peakBin = later.peakCell > burst.peakCell ? later.peakBin : burst.peakBin;
    burst.peakCell = std::max(burst.peakCell, later.peakCell);
    burst.block = later.block;
}

} // namespace

std::vector<Burst> findBursts(std::span<double> powers, int64_t firstFrame, const NoiseFloor& floor,
                              double threshold) {
    const size_t bins = floor.powers.size();
    std::vector<double> ratios(bins);
    for (size_t at = 0; at < powers.size(); at += bins)
        keepRaised(powers.subspan(at, bins), floor, ratios);
    std::vector<Burst> bursts = Cutter(powers, firstFrame, floor, threshold).bursts();
    dropSplatter(bursts);
    return bursts;
}

std::vector<Burst> joinBursts(std::vector<Burst> bursts, const NoiseFloor& floor, double gapFrames) {
    constexpr double faintRatio = 100;
    constexpr double faintGapFrames = 32;
    constexpr double blockGapFrames = 4;
    std::ranges::sort(bursts, {},
                      [](const Burst& burst) { return std::pair(burst.frames.low, burst.bins.low); });
    std::vector<Burst> joined;
    std::vector<size_t> open;
    for (const Burst& burst : bursts) {
        const auto gapAfter = [&](size_t index) { return burst.frames.low - joined[index].frames.high; };
        std::erase_if(open,
                      [&](size_t index) { return gapAfter(index) > std::max(gapFrames, faintGapFrames); });
        const auto earlier = std::find_if(open.rbegin(), open.rend(), [&](size_t index) {
            const Burst& other = joined[index];
            if (gapAfter(index) > -blockGapFrames && gapAfter(index) <= faintGapFrames &&
                meetAtCarrier(other, burst, floor))
                return true;
            const bool faint = std::max(other.peakRatio, burst.peakRatio) < faintRatio;
            const double bridged = faint                        ? faintGapFrames
                                   : other.block != burst.block ? blockGapFrames
                                                                : -HUGE_VAL;
            return burst.bins.low <= other.bins.high + 1 && other.bins.low <= burst.bins.high + 1 &&
                   (gapAfter(index) <= bridged || (gapFrames > 0 && gapAfter(index) <= gapFrames));
        });
        if (earlier != open.rend()) {
            absorb(joined[*earlier], burst);
        } else {
            open.push_back(joined.size());
            joined.push_back(burst);
        }
    }
    return joined;
}

} // namespace sidelobe
