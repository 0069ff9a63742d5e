#include "core/analyses/structures/hits.h"

#include "core/analyses/cross/outline.h"
#include "core/analyses/structures/overload.h"
#include "core/analyses/structures/samples_in.h"
#include "core/base/median.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

constexpr size_t mostHits = 10000;
constexpr int64_t longestHit = 1 << 20;
/// A hit rises to this share of the strongest.
constexpr double leastShare = 0.03;
/// A bounce rises to this share of its own hit.
constexpr double bounceShare = 0.05;

/// The stretches of samples in which the force is over a threshold.
std::vector<SampleRange> pulsesIn(const Outline& outline, SampleRange blocks, double threshold) {
    std::vector<SampleRange> pulses;
    for (int64_t block = blocks.first; block < blocks.end; ++block) {
        if (!(outline.levels[block] > threshold))
            continue;
        if (pulses.empty() || outline.sampleAt(block) > pulses.back().end)
            pulses.push_back({outline.sampleAt(block)});
        pulses.back().end = outline.sampleAt(block + 1);
    }
    return pulses;
}

/// The pause that half of the time is spent in.
int64_t usualPause(std::span<const SampleRange> pulses, int64_t end) {
    constexpr size_t mostBounces = 5;
    std::vector<int64_t> pauses;
    for (size_t next = 1; next < pulses.size(); ++next)
        pauses.push_back(pulses[next].first - pulses[next - 1].end);
    // After a quick series, a long wait for the end says nothing.
    if (pulses.size() <= mostBounces)
        pauses.push_back(end - pulses.back().end);
    std::ranges::sort(pauses);
    int64_t left = 0;
    for (const int64_t pause : pauses)
        left += pause;
    left /= 2;
    return *std::ranges::find_if(pauses, [&](int64_t pause) { return (left -= pause) <= 0; });
}

/// Joins each pulse with those that follow it within `soon`, or within a few of its lengths.
std::vector<SampleRange> withBounces(std::span<const SampleRange> pulses, int64_t soon,
                                     int64_t blockSamples) {
    std::vector<SampleRange> blows;
    int64_t width = 0;
    for (const SampleRange pulse : pulses) {
        if (blows.empty() ||
            pulse.first - blows.back().end > std::max(soon, 4 * (width - 2 * blockSamples) + 8)) {
            blows.push_back(pulse);
            width = pulse.count();
        }
        blows.back().end = pulse.end;
    }
    return blows;
}

SampleRange blocksOf(const Outline& outline, SampleRange samples) {
    const auto blockAt = [&](int64_t sample) {
        return std::clamp<int64_t>((sample - outline.firstSample) / outline.blockSamples, 0, outline.count());
    };
    return {blockAt(samples.first), blockAt(samples.end)};
}

/// Widens a blow to the pulses about it that are too faint to be hits.
SampleRange withFaintBounces(const Outline& outline, SampleRange blow, SampleRange about, double least) {
    SampleRange whole = blow;
    for (const SampleRange pulse : pulsesIn(outline, blocksOf(outline, about), least)) {
        // One that reaches an end is the foot of a neighbour, or a level that has not settled.
        if (pulse.end < blow.first && pulse.first > about.first)
            whole.first = std::min(whole.first, pulse.first);
        if (pulse.first > blow.end && pulse.end + outline.blockSamples <= about.end)
            whole.end = pulse.end;
    }
    return whole;
}

/// Whether a crest follows a like swing below zero, as in the ringing of a sensor or a filter. It lies past
/// `top`.
template <typename Iterator>
bool isRinging(const Iterator& top, const Iterator& crest) {
    Iterator start = crest;
    while (start != top && *start > 0)
        --start;
    const auto reach = std::min(3 * (crest - start) + 3, start - top);
    return -*std::min_element(start - reach, start + 1) > *crest / 2;
}

/// Whether a second crest rises out of a valley on the way from the highest, which comes first. `end` can be
/// read.
template <typename Iterator>
bool hasSecondCrest(const Iterator& top, const Iterator& end, double least) {
    double valley = *top;
    for (Iterator at = top + 1; at != end; ++at) {
        valley = std::min(valley, *at);
        const bool isCrest = *at >= at[-1] && !(*at < at[1]);
        if (isCrest && *at - std::max(valley, 0.0) > least && *at > 2 * valley && !isRinging(top, at))
            return true;
    }
    return false;
}

/// Overloads are judged later, by the reaches.
HammerHit hitIn(Measuring& force, SampleRange blow, double threshold, double noise,
                std::vector<Reach>& reaches) {
    const int64_t margin = std::min(2 * blow.count(), longestHit) + 64;
    const SampleRange around{blow.first - margin, std::min(blow.end, blow.first + longestHit) + margin};
    std::vector<double> values = samplesIn(force, around);
    const std::span<const double> own = std::span(values).subspan(margin, values.size() - 2 * margin);
    reaches.push_back(reachOf(force.channel(), around.first, values));
    std::vector<double> present = values;
    std::erase_if(present, [](double value) { return std::isnan(value); });
    const double rest = present.empty() ? 0 : medianOf(present);
    const auto distance = [&](double value) { return std::isnan(value) ? 0 : std::abs(value - rest); };
    const int64_t top = margin + (std::ranges::max_element(own, {}, distance) - own.begin());
    HammerHit hit{.pulses = blow, .peakSample = around.first + top, .peak = values[top] - rest};

    const double height = std::abs(hit.peak);
    double sum = 0;
    double magnitudes = 0;
    int64_t first = top;
    int64_t last = top;
    for (int64_t at = 0; at < std::ssize(values); ++at) {
        const double value = values[at] = (values[at] - rest) * (hit.peak < 0 ? -1 : 1);
        if (at < margin || at >= margin + std::ssize(own))
            continue;
        if (std::abs(value) > std::min(threshold, height / 2)) {
            first = std::min(first, at);
            last = std::max(last, at);
        }
        sum += std::abs(value) > height / 10 ? value : 0;
        magnitudes += std::abs(value) > height / 10 ? std::abs(value) : 0;
    }
    hit.pulses = {around.first + first, around.first + last + 1};
    const int64_t lead = std::max<int64_t>(16, std::min(hit.pulses.count(), 2 * (top - first)));
    hit.room.first = std::max(hit.pulses.first - lead, force.range().first);

    const auto from = values.begin() + first;
    const auto to = values.begin() + last + 1;
    const double least = std::max(bounceShare * height, noise);
    // A hole on the pulse cannot be bridged.
    const SampleRange strong{std::max(hit.pulses.first - 1, force.range().first),
                             std::min(hit.pulses.end + 1, force.range().end)};
    if (findMissing(force.channel().source, strong, 1, {force.control.stop}).count() > 0)
        hit.flaw = Flaw::Missing;
    else if ((std::isnan(from[-1]) && *from > height / 2) || std::isnan(*to))
        hit.flaw = Flaw::CutOff;
    else if (blow.count() > longestHit || !(sum > magnitudes / 4))
        hit.flaw = Flaw::NoPulse;
    else if (hasSecondCrest(values.begin() + top, to, least) ||
             hasSecondCrest(std::reverse_iterator(values.begin() + top + 1), std::reverse_iterator(from),
                            least))
        hit.flaw = Flaw::DoubleHit;
    return hit;
}

PlotTrace traceOf(const Outline& outline, double rateHz) {
    constexpr int64_t mostPoints = 1 << 13;
    const int64_t size = (outline.count() - 1) / mostPoints + 1;
    PlotTrace trace;
    for (int64_t block = 0; block < outline.count(); block += size) {
        trace.x.push_back((double(outline.sampleAt(block)) + double(size * outline.blockSamples - 1) / 2) /
                          rateHz);
        trace.y.push_back(outline.highest({block, block + size}));
    }
    return trace;
}

} // namespace

const char* nameOf(Flaw flaw) {
    constexpr std::array names{"accepted", "double hit", "force overload", "response overload",
                               "no pulse", "cut off",    "missing samples"};
    return names.at(size_t(flaw));
}

Hits findHits(Measuring& force, const Control& control) {
    const Outline outline(force.backend, force.channel(), force.range(), force.result.report, control);
    // The extremes of longer blocks scatter less.
    const double noise = (outline.blockSamples < 8 ? 8 : 5) * outline.median();
    const double threshold = std::max(noise, leastShare * outline.highest(outline.whole()));
    const std::vector<SampleRange> pulses = pulsesIn(outline, outline.whole(), threshold);
    if (pulses.empty())
        throw force.noAnswer(
            "holds no hit that rises out of the rest. Name the hammer's force with --input.");
    // A bounce follows sooner than a hand strikes again.
    constexpr double longestBounceSeconds = 0.3;
    const int64_t soon =
        std::min(usualPause(pulses, force.range().end) / 2, int64_t(longestBounceSeconds * force.rateHz()));
    const std::vector<SampleRange> blows = withBounces(pulses, soon, outline.blockSamples);
    if (blows.size() > mostHits)
        throw force.noAnswer(
            fmt::format("holds more than {} hits. Select fewer with --start and --end.", mostHits));

    std::vector<HammerHit> hits;
    std::vector<Reach> reaches;
    for (size_t index = 0; index < blows.size(); ++index) {
        const SampleRange blow = blows[index];
        const SampleRange about{
            std::max(blow.first - soon, hits.empty() ? force.range().first : hits.back().pulses.end),
            std::min(blow.end + soon, index + 1 < blows.size() ? blows[index + 1].first : force.range().end)};
        // Beside a hit there are few places for noise to pass for a pulse.
        const double faint = 0.7 * noise;
        const double least =
            std::min(threshold, std::max(faint, bounceShare * outline.highest(blocksOf(outline, blow))));
        const SampleRange whole = withFaintBounces(outline, blow, about, least);
        HammerHit hit = hitIn(force, whole, whole.count() > blow.count() ? least : threshold, faint, reaches);
        hit.quietFrom = hits.empty() ? force.range().first : hits.back().pulses.end;
        hit.room = {std::max(hit.room.first, hit.quietFrom), force.range().end};
        if (!hits.empty())
            hits.back().room.end = hit.room.first;
        hits.push_back(hit);
    }
    const std::vector<bool> overloads = overloadsAmong(reaches);
    for (size_t index = 0; index < hits.size(); ++index)
        hits[index].flaw = overloads[index] ? Flaw::ForceOverload : hits[index].flaw;
    // A gap may hide a hit.
    for (const SampleRange gap : findMissing(force.channel().source, force.range(), 1, {control.stop}).gaps) {
        for (HammerHit& hit : hits) {
            if (gap.first >= hit.peakSample) {
                hit.room.end = std::min(hit.room.end, gap.first);
            } else {
                hit.quietFrom = std::max(hit.quietFrom, gap.end);
                hit.room.first = std::max(hit.room.first, gap.end);
            }
        }
    }
    return {std::move(hits), traceOf(outline, force.rateHz())};
}

} // namespace sidelobe
