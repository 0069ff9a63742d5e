#include "core/dsp/rotation/pulse_train.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace sidelobe {
namespace {

constexpr size_t edgesAtOnce = 1 << 16;
/// These are counted again with the next edges, so that the runs meet.
constexpr size_t sharedEdges = 256;
constexpr double mostPointsPerTurn = 32;
constexpr size_t mostNotches = 1024;

/// Pulses may fade with the speed. What is left when they end at once is hum.
bool heightLeapsAt(std::span<const double> heights, size_t edge) {
    if (edge < 4 || edge + 3 > heights.size())
        return false;
    const auto before = std::ranges::minmax(heights.subspan(edge - 4, 3));
    const auto after = std::ranges::minmax(heights.subspan(edge, 3));
    return before.min > 4 * after.max || after.min > 4 * before.max;
}

} // namespace

PulseTrain::PulseTrain(double pulsesPerTurn)
    : pulsesPerTurn_(pulsesPerTurn), pulsesPerPoint_(int64_t(std::ceil(pulsesPerTurn / mostPointsPerTurn))) {}

void PulseTrain::add(double edgeSample, double height) {
    edges_.push_back(edgeSample);
    heights_.push_back(height);
    if (edges_.size() < edgesAtOnce)
        return;
    countEdges();
    for (std::vector<double>* values : {&edges_, &heights_})
        values->erase(values->begin(), values->end() - sharedEdges);
}

void PulseTrain::countEdges() {
    for (size_t first = 0, end = 1; end <= edges_.size(); ++end) {
        if (end < edges_.size() && !heightLeapsAt(heights_, end))
            continue;
        for (const std::vector<TachoPulse>& run :
             pulseRunsIn(std::span(edges_).subspan(first, end - first), pulsesPerTurn_))
            addRun(run);
        first = end;
    }
}

void PulseTrain::addRun(std::span<const TachoPulse> run) {
    const double countedTo = tracks_.empty() ? -HUGE_VAL : tracks_.back().samples.high;
    const auto fresh = std::ranges::upper_bound(run, countedTo, {}, &TachoPulse::sample);
    for (auto pulse = fresh; pulse != run.end(); ++pulse) {
        const bool meets = pulse != run.begin() && pulse[-1].sample == countedTo;
        const double period =
            meets ? (pulse->sample - countedTo) / double(pulse->number - pulse[-1].number) : 0;
        // Noise may meet the first pulse after a standstill, but at another pace.
        const bool goesOn = pulse != fresh || (period > lastPeriod_ / 2.5 && period < lastPeriod_ * 2.5);
        if (!goesOn) {
            closePoint();
            tracks_.push_back({.samples = {pulse->sample, pulse->sample}});
            lastAfterLack_ = 0;
        }
        append(*pulse, goesOn ? pulse->number - pulse[-1].number : 0);
    }
}

void PulseTrain::append(const TachoPulse& pulse, int64_t stride) {
    Track& track = tracks_.back();
    track.lastNumber += stride;
    ++track.pulses;
    track.extras += pulse.extras;
    track.doubtfulSamples += (pulse.sample - track.samples.high) * (pulse.error + (stride > 1 ? 0.25 : 0));
    lastPeriod_ = (pulse.sample - track.samples.high) / double(std::max<int64_t>(stride, 1));
    track.samples.high = pulse.sample;
    if (stride > 1) {
        const Notch lack{track.lastNumber - std::exchange(lastAfterLack_, track.lastNumber), stride - 1};
        if (std::exchange(lastLack_, lack) == lack &&
            (repeats_.size() < mostNotches || repeats_.contains(lack))) {
            ++repeats_[lack];
            track.afterNotch = track.lastNumber;
        }
    }
    sum_ = {sum_.sample + pulse.sample, sum_.count + double(track.lastNumber)};
    if (++summed_ >= pulsesPerPoint_)
        closePoint();
}

void PulseTrain::closePoint() {
    if (summed_ == 0)
        return;
    tracks_.back().points.push_back({sum_.sample / double(summed_), sum_.count / double(summed_)});
    sum_ = {};
    summed_ = 0;
    if (++points_ >= mostPoints_)
        thin();
}

void PulseTrain::thin() {
    constexpr size_t leastThinned = 16;
    points_ = 0;
    for (Track& track : tracks_) {
        std::vector<CountedTime>& points = track.points;
        if (points.size() >= leastThinned) {
            std::vector<CountedTime> fewer;
            for (size_t at = 0; at < points.size(); at += 2) {
                const CountedTime& next = points[std::min(at + 1, points.size() - 1)];
                fewer.push_back({std::midpoint(points[at].sample, next.sample),
                                 std::midpoint(points[at].count, next.count)});
            }
            points = std::move(fewer);
        }
        points_ += points.size();
    }
    pulsesPerPoint_ *= 2;
    mostPoints_ = std::max(mostKnots, 2 * points_);
}

std::vector<Track> PulseTrain::finish() {
    countEdges();
    closePoint();
    std::erase_if(tracks_, [](const Track& track) { return track.points.size() < leastFittedPoints; });
    return std::move(tracks_);
}

std::optional<Notch> PulseTrain::notchOf(std::span<const Track> tracks) const {
    int64_t counted = 0;
    for (const Track& track : tracks)
        counted += track.lastNumber;
    for (const auto& [notch, repeats] : repeats_)
        if (2 * (repeats + 1) * notch.period > counted)
            return notch;
    return std::nullopt;
}

} // namespace sidelobe
