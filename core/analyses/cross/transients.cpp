// All ranges here are in the blocks of the outlines, until the frames are made.

#include "core/analyses/cross/transients.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace sidelobe {
namespace {

constexpr int64_t maxSize = 1 << 22;
constexpr int64_t leastSize = 256;
/// A hit rises this far over the input's usual level, and to this share of the strongest.
constexpr double leastCrest = 10;
constexpr double activeShare = 1.0 / 8;
/// Cutting off a response at this share of its peak puts a resonance off by about as much.
constexpr double restingShare = 0.01;
/// An input that lasts longer than these samples, and far longer than the system rings, is better averaged.
constexpr int64_t longestKnock = 4096;
constexpr size_t ampleFrames = 8;

struct Side {
    const Outline& outline;
    double floor = outline.floor();
};

/// The share of a response that a steady decay has yet to bring after these blocks. A resonance is as high as
/// its amplitude times its duration, so a faint one counts if it is slow.
double shareToCome(const Outline& outline, SampleRange blocks) {
    const auto mean = [&](int64_t eighth) { return outline.mean(partOf(blocks, eighth, 8)); };
    // Noise would pass for a decay in fewer.
    if (blocks.count() < 128)
        return 0;
    for (int64_t eighth = 3; eighth < 7; ++eighth)
        if (!(mean(eighth) > 1.03 * mean(eighth + 1)))
            return 0;
    // What falls ever more slowly is sinking into the background.
    const double fall = std::log(mean(5) / mean(7)) / 2;
    if (!(fall > std::log(mean(3) / mean(5)) / 3))
        return 0;
    const double toCome = mean(7) / std::expm1(fall);
    return toCome / (toCome + 8 * outline.mean(blocks));
}

/// How much is cut off at the end of some blocks, as a share, or 0 if that is only noise or hum.
double ringingIn(const Side& side, SampleRange blocks, double peak) {
    const auto mean = [&](int64_t index, int64_t parts) {
        return side.outline.mean(partOf(blocks, index, parts));
    };
    const double last = mean(7, 8);
    const bool falls = mean(2, 4) > 1.1 * mean(3, 4) && mean(6, 8) > 1.05 * last;
    const bool rings = last > restingShare * peak && (falls || last > 2 * side.floor || 3 * last > peak);
    // The mean of a sine's magnitude, or of its crests, is near enough to its amplitude.
    if (rings)
        return last / peak;
    const double toCome = side.outline.highest(blocks) >= peak ? shareToCome(side.outline, blocks) : 0;
    return toCome > restingShare ? toCome : 0;
}

struct Decay {
    int64_t seen = 0; ///< until it sinks into the background
    int64_t gone = 0; ///< until it is, going on like that, far below anything that matters
};

Decay decayIn(const Outline& outline, SampleRange blocks) {
    const double peak = outline.highest(blocks);
    double background = peak;
    for (int64_t index = 0; index < 8; ++index)
        background = std::min(background, outline.highest(partOf(blocks, index, 8)));
    const double threshold = std::max(2 * background, 1e-4 * peak);
    if (peak <= threshold)
        return peak > 0 ? Decay{0, 4 * blocks.count()} : Decay{};
    int64_t seen = blocks.count();
    while (!(outline.levels[blocks.first + seen - 1] > threshold))
        --seen;
    const double factor = std::max(3.0, 16 / std::max(std::log(peak / threshold), 0.5));
    return {seen, int64_t(double(seen) * factor)};
}

/// One hit, or several between which the system does not come to rest.
struct Group {
    SampleRange hits; ///< from the start of the first to the end of the last
    int64_t lastHit = 0;
    int64_t longestHit = 0;
    SampleRange room; ///< what the frame may take
    /// How strongly it rings at the start and at the end of that, against its peak.
    double ringsBefore = 0;
    double ringsAfter = 0;

    double cutOff() const { return std::max(ringsBefore, ringsAfter); }
};

class Finder {
public:
    Finder(const Outline& input, const Outline& output, int64_t lead)
        : sides_{{{input}, {output}}}, lead_(lead),
          threshold_(std::max(activeShare * input.highest(input.whole()), leastCrest / 2 * input.median())) {}

    /// A spike in a steady input is no hit: it holds little of the energy, and hardly shows in the output.
    bool hitsMatter() const {
        const Outline& input = sides_[0].outline;
        const Outline& output = sides_[1].outline;
        const double peak = input.highest(input.whole());
        if (!(peak > leastCrest * input.median()))
            return false;
        double excess = 0;
        for (const double level : input.levels)
            if (!std::isnan(level))
                excess += (level > threshold_ ? 1 : -1) * (level / peak) * (level / peak);
        const double crest = output.highest(output.whole()) / sides_[1].floor;
        const int64_t after = output.top() - input.top();
        const bool follows = after >= -lead_ && after <= input.count() / 64;
        return excess > 0 || crest > (follows ? leastCrest / 3 : leastCrest);
    }

    std::vector<Group> groups() const {
        std::vector<Group> found;
        const int64_t count = sides_[0].outline.count();
        for (int64_t first = 0, end = 0; first < count; first = ++end) {
            while (end < count && !std::isnan(sides_[0].outline.levels[end] + sides_[1].outline.levels[end]))
                ++end;
            addGroups({first, end}, found);
        }
        return found;
    }

private:
    std::vector<SampleRange> hitsIn(SampleRange run) const {
        std::vector<SampleRange> hits;
        for (int64_t block = run.first; block < run.end; ++block) {
            if (sides_[0].outline.levels[block] <= threshold_)
                continue;
            if (hits.empty() || block - hits.back().end > std::max<int64_t>(8, hits.back().count()))
                hits.push_back({block, block});
            hits.back().end = block + 1;
        }
        return hits;
    }

    /// A hit begins a little before it is strong.
    int64_t onsetOf(SampleRange hit, int64_t earliest) const {
        const int64_t pause = hit.first - earliest;
        return hit.first - std::min(pause / 2, pause / 16 + lead_);
    }

    double ringing(SampleRange blocks, SampleRange transient) const {
        return std::max(ringingIn(sides_[0], blocks, sides_[0].outline.highest(transient)),
                        ringingIn(sides_[1], blocks, sides_[1].outline.highest(transient)));
    }

    /// For a run of blocks between gaps.
    void addGroups(SampleRange run, std::vector<Group>& found) const {
        const std::vector<SampleRange> hits = hitsIn(run);
        int64_t from = run.first;
        bool open = false;
        for (size_t index = 0; index < hits.size(); ++index) {
            const SampleRange hit = hits[index];
            const bool last = index + 1 == hits.size();
            const SampleRange response{hit.first, last ? run.end : onsetOf(hits[index + 1], hit.end)};
            if (!open)
                found.push_back({.hits = hit, .room = {from, from}});
            Group& group = found.back();
            const SampleRange before{run.first, onsetOf(hit, run.first)};
            if (index == 0 && before.count() >= 16)
                group.ringsBefore = ringing(before, response);
            group.hits.end = hit.end;
            group.lastHit = hit.first;
            group.longestHit = std::max(group.longestHit, hit.count());
            group.room.end = from = response.end;
            group.ringsAfter = ringing(response, response);
            open = group.ringsAfter > 0;
        }
    }

    std::array<Side, 2> sides_;
    int64_t lead_;
    double threshold_;
};

/// Whether the output is near its highest so many blocks after the input is.
bool bearsOut(const Outline& input, const Outline& output, int64_t blocks) {
    const int64_t top = input.top();
    return 3 * output.highest({top + blocks - 2, top + blocks + 3}) > output.highest(output.whole());
}

/// Leaves out the groups that are cut off, unless all are.
std::optional<std::string> keepWhole(std::vector<Group>& groups) {
    const auto isCutOff = [](const Group& group) { return group.cutOff() > 0; };
    if (std::ranges::all_of(groups, isCutOff))
        return fmt::format(
            "The response is cut off while it still rings, with about {:.0f} % to come. A decay is continued "
            "by prediction, but close resonances may be off by as much. Record from before the hit until it "
            "has died away.",
            100 * std::ranges::max(groups, {}, &Group::cutOff).cutOff());
    const size_t count = groups.size();
    if (std::erase_if(groups, isCutOff) == 0)
        return std::nullopt;
    return fmt::format("{} of {} transients were left out, since a gap or an end cuts off the response.",
                       count - groups.size(), count);
}

} // namespace

std::optional<Transients> findTransients(const Outline& input, Outline output, int64_t delay) {
    const int64_t block = input.blockSamples;
    Transients result{.size = leastSize, .delay = bearsOut(input, output, delay / block) ? delay : 0};
    output.advance(result.delay / block);
    // The correlation of a resonance peaks some time after the response has begun.
    const int64_t lead = std::abs(result.delay) / block + 2;
    const Finder finder(input, output, lead);
    std::vector<Group> groups = finder.hitsMatter() ? finder.groups() : std::vector<Group>();
    if (groups.empty())
        return std::nullopt;
    if (const std::optional<std::string> warning = keepWhole(groups))
        result.warnings.push_back(*warning);

    for (const Group& group : groups) {
        const Decay in = decayIn(input, {group.lastHit, group.room.end});
        const Decay out = decayIn(output, {group.lastHit, group.room.end});
        const int64_t rings = group.lastHit + std::max(in.seen, out.seen) - group.hits.end;
        // A train of hits that is already under way at the start is a steady input.
        const int64_t excited = group.ringsBefore > 0 ? group.hits.count() : group.longestHit;
        if (groups.size() < ampleFrames && excited * block > longestKnock && excited > 16 * rings)
            return std::nullopt;
        const int64_t reach =
            std::max({in.gone, out.gone, group.hits.end - group.lastHit, leastSize / 2 / block});
        // Before the selection, a frame holds only an output that comes sooner than the delay says.
        const int64_t earliest = group.room.first == 0 ? -lead : group.room.first;
        const int64_t first = input.sampleAt(std::max(earliest, group.hits.first - lead - reach / 8));
        if (input.sampleAt(group.hits.end + rings) - first > maxSize)
            return std::nullopt;
        const bool continued = group.ringsAfter > 0;
        const int64_t end = continued ? group.room.end : std::min(group.room.end, group.lastHit + reach);
        Transient frame{{first, std::min(input.sampleAt(end), first + maxSize)},
                        input.sampleAt(group.hits.first - lead)};
        if (continued)
            frame.freeFrom = input.sampleAt(group.lastHit + (end - group.lastHit) / 8);
        result.frames.push_back(frame);
        const int64_t count = frame.samples.count();
        const int64_t roomy = continued ? std::max(2 * count, 16 * (end - group.lastHit) * block)
                                        : std::min(reach * block, 4 * count);
        result.size = std::max({result.size, count, roomy});
    }
    result.size = std::min(int64_t(std::bit_ceil(uint64_t(result.size))), maxSize);
    return result;
}

} // namespace sidelobe
