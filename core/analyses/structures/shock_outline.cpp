#include "core/analyses/structures/shock_outline.h"

#include "core/analyses/clipping.h"
#include "core/analyses/cross/rest_level.h"
#include "core/analyses/sample_blocks.h"
#include "core/analyses/structures/overload.h"
#include "core/analyses/structures/samples_in.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

/// Some samples in a row.
struct Cell {
    int64_t first = 0;
    double least = HUGE_VAL;
    double greatest = -HUGE_VAL;
    double sum = 0;
    double count = 0;

    double mean() const { return sum / count; }
    double farthestFrom(double level) const { return greatest - level > level - least ? greatest : least; }
    double distanceFrom(double level) const { return std::abs(farthestFrom(level) - level); }
};

/// Gaps have none.
std::vector<Cell> cellsOf(Measuring& measuring, const Control& control) {
    constexpr int64_t mostCells = 1 << 14;
    const int64_t size = (measuring.range().count() - 1) / mostCells + 1;
    std::vector<Cell> cells;
    for (SampleBlocks blocks(measuring, {.control = control}); const auto block = blocks.next();) {
        int64_t sample = block->range.first;
        for (const double value : block->values) {
            if (cells.empty() || sample - cells.back().first >= size)
                cells.push_back({sample});
            Cell& cell = cells.back();
            cell.least = std::min(cell.least, value);
            cell.greatest = std::max(cell.greatest, value);
            cell.sum += value;
            ++cell.count;
            ++sample;
        }
    }
    return cells;
}

const Cell& peakOf(std::span<const Cell> cells, double level) {
    return *std::ranges::max_element(cells, {}, [&](const Cell& cell) { return cell.distanceFrom(level); });
}

void subtract(std::span<Cell> cells, const RestLine& line) {
    for (Cell& cell : cells) {
        const double level = line.at(cell.first);
        cell.least -= level;
        cell.greatest -= level;
        cell.sum -= level * cell.count;
    }
}

/// The line through the cells before or after the shock.
struct Quiet {
    RestLine line;
    double rise = 0;  ///< from one half of them to the other
    double error = 0; ///< of the level, by their noise

    /// The mean of noise is no offset, and taking it out would add a step.
    double offset() const {
        return std::abs(line.level) > std::max(3 * error, 2 * std::abs(rise)) ? line.level : 0;
    }
};

RestLine meanOf(std::span<const Cell> cells) {
    RestLine mean{.sample = double(cells.front().first + cells.back().first) / 2};
    for (const Cell& cell : cells)
        mean.level += cell.mean() / double(cells.size());
    return mean;
}

double slopeBetween(const RestLine& one, const RestLine& other) {
    return (other.level - one.level) / (other.sample - one.sample);
}

std::optional<Quiet> quietAt(std::span<const Cell> cells, bool atStart) {
    const double outermost = (atStart ? cells.front() : cells.back()).mean();
    const double strong = peakOf(cells, outermost).distanceFrom(outermost) / 10;
    const auto isStrong = [&](const Cell& cell) { return cell.distanceFrom(outermost) > strong; };
    // The inner half may hold the foot of the shock.
    const size_t count =
        size_t(atStart ? std::ranges::find_if(cells, isStrong) - cells.begin()
                       : std::find_if(cells.rbegin(), cells.rend(), isStrong) - cells.rbegin()) /
        2;
    if (count < 4)
        return std::nullopt;
    const std::span<const Cell> own = atStart ? cells.first(count) : cells.last(count);
    const RestLine early = meanOf(own.first(count / 2));
    const RestLine late = meanOf(own.last(count / 2));
    Quiet quiet{meanOf(own), late.level - early.level};
    quiet.line.driftPerSample = slopeBetween(early, late);
    double squares = 0;
    for (const Cell& cell : own)
        squares += std::pow(cell.mean() - quiet.line.at(cell.first), 2);
    quiet.error = std::sqrt(squares) / double(count - 2);
    return quiet;
}

RestLine restOf(std::span<const Cell> cells) {
    const double start = cells.front().mean();
    const Cell& top = peakOf(cells, start);
    const double peak = top.distanceFrom(start);
    std::optional<Quiet> lead = quietAt(cells, true);
    std::optional<Quiet> tail = quietAt(cells, false);
    if (lead && tail && std::abs(lead->rise) > 6 * lead->error) {
        RestLine across = lead->line;
        across.driftPerSample = slopeBetween(lead->line, tail->line);
        if (driftIn(across.driftPerSample, lead->line.driftPerSample) != 0 &&
            driftIn(across.driftPerSample, tail->line.driftPerSample) != 0)
            return {double(top.first), across.at(top.first), across.driftPerSample};
    }
    for (std::optional<Quiet>* quiet : {&lead, &tail})
        if (*quiet && std::abs((*quiet)->rise) > std::max(peak / 300, 6 * (*quiet)->error))
            quiet->reset();
    const double after = tail ? tail->offset() : 0;
    // A selection may start on the flat top of a pulse.
    const bool startsHigh =
        tail && std::abs(start - after) > peak / 2 && std::abs(after) < std::abs(start) / 2;
    if (lead && !startsHigh)
        return {double(top.first), lead->offset()};
    return {double(top.first), std::abs(start - after) < std::abs(start) ? after : 0};
}

// These take cells from which the level at rest is gone.

void checkEnds(Measuring& measuring, std::span<const Cell> cells, const RestLine& rest) {
    const double strong = peakOf(cells, 0).distanceFrom(0) / 10;
    SampleRange burst;
    for (int64_t index = 0; index < std::ssize(cells); ++index) {
        if (cells[index].distanceFrom(0) <= strong)
            continue;
        if (burst.count() == 0 || index - burst.end > 4 * burst.count())
            burst.first = index;
        burst.end = index + 1;
    }
    const auto isStrongAt = [&](int64_t sample) {
        return std::abs(samplesIn(measuring, {sample, sample + 1})[0] - rest.at(sample)) > strong;
    };
    if (isStrongAt(measuring.range().first))
        measuring.doubt(
            DoubtKind::Missing,
            "The shock is under way at the start of the selection, and what came before is not known.");
    // A swing that goes on is weak for a moment as it crosses zero.
    if (isStrongAt(measuring.range().end - 1) || std::ssize(cells) - burst.end < burst.count() / 40)
        measuring.doubt(
            DoubtKind::Missing,
            "The shock has not died away at the end of the selection, and what came after is not known.");
}

/// Bridging may miss by as much as the samples bend beside a hole, over its length.
void checkHoles(Measuring& measuring, std::span<const Cell> cells, const RestLine& rest) {
    const double peak = peakOf(cells, 0).distanceFrom(0);
    for (const SampleRange hole :
         findMissing(measuring.channel().source, measuring.range(), 1, {measuring.control.stop}).holes) {
        const auto next = std::ranges::upper_bound(cells, hole.first, {}, &Cell::first);
        const std::span<const Cell> near(next - std::min<ptrdiff_t>(next - cells.begin(), 2),
                                         next + std::min<ptrdiff_t>(cells.end() - next, hole.count() + 1));
        if (peakOf(near, 0).distanceFrom(0) < peak / 10)
            continue;
        const std::vector<double> values = samplesIn(measuring, {hole.first - 2, hole.end + 2});
        const double reach = std::pow(double(hole.count() + 1), 2) / 8;
        for (size_t at = 2; at < values.size(); ++at) {
            if (std::abs(values[at] - rest.at(hole.first)) > peak / 10 &&
                reach * std::abs(values[at - 2] - 2 * values[at - 1] + values[at]) > peak / 50) {
                measuring.doubt(DoubtKind::Missing,
                                fmt::format("Samples are missing at {:g} s, where the shock changes too fast "
                                            "to bridge them.",
                                            double(hole.first) / measuring.rateHz()));
                return;
            }
        }
    }
}

void checkPeak(Measuring& measuring, const Cell& peak) {
    constexpr int64_t side = 256;
    checkExtremes(measuring);
    if (std::ranges::count(measuring.result.doubts, DoubtKind::Clipped, &Doubt::kind) == 0 &&
        isCutInNoise(samplesIn(measuring, {peak.first - side, peak.first + int64_t(peak.count) + side})))
        measuring.doubt(DoubtKind::Clipped,
                        fmt::format("Channel \"{}\" is clipped: the shock lies flat at its peak.",
                                    measuring.channel().name));
}

} // namespace

ShockOutline outlineShock(Measuring& measuring, std::optional<double> restLevel, const Control& control) {
    std::vector<Cell> cells = cellsOf(measuring, control);
    if (cells.empty() || peakOf(cells, cells[0].least).distanceFrom(cells[0].least) == 0)
        throw measuring.noAnswer("does not change in the selection, so it holds no shock.");
    ShockOutline outline{.rest = restLevel ? RestLine{.level = *restLevel} : restOf(cells)};
    subtract(cells, outline.rest);
    outline.peak = peakOf(cells, 0).distanceFrom(0);
    checkPeak(measuring, peakOf(cells, 0));
    checkEnds(measuring, cells, outline.rest);
    checkHoles(measuring, cells, outline.rest);
    for (const Cell& cell : cells) {
        outline.trace.x.push_back(double(cell.first) / measuring.rateHz());
        outline.trace.y.push_back(cell.farthestFrom(0));
    }
    return outline;
}

} // namespace sidelobe
