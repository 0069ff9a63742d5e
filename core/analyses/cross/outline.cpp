#include "core/analyses/cross/outline.h"

#include "core/analyses/cross/rest_level.h"
#include "core/base/median.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

constexpr int64_t mostBlocks = 1 << 18;

double medianOfPresent(std::vector<double> values) {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    return values.empty() ? 0 : medianOf(values);
}

/// For each block. Medians keep the hits out of it.
double driftOf(std::span<const double> middles) {
    constexpr int64_t parts = 32;
    constexpr int64_t apart = 8;
    const int64_t count = std::ssize(middles);
    if (count < 4 * parts)
        return 0;
    const auto levelIn = [&](SampleRange blocks) {
        return medianOfPresent({middles.begin() + blocks.first, middles.begin() + blocks.end});
    };
    const auto levelOf = [&](int64_t index) { return levelIn(partOf({0, count}, index, parts)); };
    std::vector<double> rises;
    for (int64_t index = apart; index < parts; ++index)
        rises.push_back(levelOf(index) - levelOf(index - apart));
    return driftIn(medianOf(rises) * parts / apart, levelOf(parts - 1) - levelIn({0, 3})) / double(count);
}

} // namespace

Outline::Outline(Backend& backend, const Channel& channel, SampleRange range, JobReport& report,
                 const Control& control)
    : firstSample(range.first), blockSamples(std::max(std::clamp<int64_t>(range.count() / 512, 1, 16),
                                                      (range.count() - 1) / mostBlocks + 1)) {
    FramesJob job{.source = channel.source};
    for (int64_t first = range.first; first < range.end; first += blockSamples)
        job.envelopeEdges.push_back(first);
    job.envelopeEdges.push_back(range.end);
    const FramesResult result = runFrames(backend, job, control);
    report.add(result.report);

    const size_t parts = channel.source.parts();
    levels.resize(job.envelopeColumns());
    std::vector<double> middles(levels.size());
    for (size_t part = 0; part < parts; ++part) {
        const auto extremes = [&](size_t block) {
            return result.envelope().subspan(2 * (block * parts + part), 2);
        };
        for (size_t block = 0; block < levels.size(); ++block)
            middles[block] = extremes(block)[0] / 2 + extremes(block)[1] / 2;
        const double drift = driftOf(middles);
        for (size_t block = 0; block < levels.size(); ++block)
            middles[block] -= drift * double(block);
        const double offset = medianOfPresent(middles);
        for (size_t block = 0; block < levels.size(); ++block) {
            const double rest = offset + drift * double(block);
            levels[block] =
                std::hypot(levels[block], std::max(rest - extremes(block)[0], extremes(block)[1] - rest));
        }
    }
}

void Outline::keepOnly(std::span<const SampleRange> stretches) {
    for (size_t next = 1; next < stretches.size(); ++next) {
        const int64_t first = std::max<int64_t>(stretches[next - 1].end - firstSample, 0) / blockSamples;
        for (int64_t block = first; block < count() && sampleAt(block) < stretches[next].first; ++block)
            levels[block] = NAN;
    }
}

void Outline::advance(int64_t blocks) {
    const std::vector<double> before = levels;
    for (int64_t block = 0; block < count(); ++block)
        levels[block] = block + blocks < 0 ? 0 : block + blocks < count() ? before[block + blocks] : NAN;
}

std::span<const double> Outline::within(SampleRange blocks) const {
    const int64_t first = std::clamp<int64_t>(blocks.first, 0, count());
    return std::span(levels).subspan(first, std::clamp(blocks.end, first, count()) - first);
}

double Outline::highest(SampleRange blocks) const {
    double most = 0;
    for (const double level : within(blocks))
        most = std::fmax(most, level);
    return most;
}

int64_t Outline::top() const {
    return std::ranges::find(levels, highest(whole())) - levels.begin();
}

double Outline::mean(SampleRange blocks) const {
    double sum = 0;
    double present = 0;
    for (const double level : within(blocks)) {
        sum += std::isnan(level) ? 0 : level;
        present += std::isnan(level) ? 0 : 1;
    }
    return sum / std::max(present, 1.0);
}

double Outline::median() const {
    return medianOfPresent(levels);
}

double Outline::floor() const {
    constexpr int64_t parts = 32;
    double least = highest(whole());
    for (int64_t index = 0; index < parts; ++index) {
        const SampleRange part = partOf(whole(), index, parts);
        if (!std::isnan(levels[part.first]))
            least = std::min(least, mean(part));
    }
    return least;
}

SampleRange partOf(SampleRange blocks, int64_t index, int64_t parts) {
    const int64_t first = blocks.first + blocks.count() * index / parts;
    return {first, std::max(first + 1, blocks.first + blocks.count() * (index + 1) / parts)};
}

} // namespace sidelobe
