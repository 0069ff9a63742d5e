#include "core/view/survey.h"

#include "core/compute/growth.h"
#include "core/compute/pass.h"

#include <algorithm>
#include <bit>

namespace sidelobe {
namespace {

/// The greatest power of two that is no more than the samples under a pixel, and at least 1.
int64_t stepWithin(std::span<const double> pixelEdges, double share = 1) {
    // The nudge keeps a pan, which changes the length by a rounding error, from changing the step.
    const double perPixel =
        (pixelEdges.back() - pixelEdges.front()) / double(pixelEdges.size() - 1) * (1 + 1e-6);
    return int64_t(std::bit_floor(uint64_t(std::max(1.0, perPixel * share))));
}

SampleRange samplesIn(Interval positions, int64_t sampleCount) {
    const auto within = [&](double position) {
        return int64_t(std::clamp(position, 0.0, double(sampleCount)));
    };
    return {within(positions.low), within(positions.high + 2)};
}

} // namespace

LevelTally::LevelTally(SampleSource source, SampleRange range)
    : source_(std::move(source)), range_(range), next_(range.first) {
    summary::clear(sums_.data());
}

LevelTally::LevelTally(const LevelTally& earlier, const SampleSource& longer)
    : LevelTally(longer, {0, longer.sampleCount()}) {
    if (!continues(source_, earlier.source_) || settledSamples(earlier.source_) < earlier.range_.end)
        return;
    sums_ = earlier.sums_;
    next_ = seen_ = earlier.seen_;
}

void LevelTally::advance(Backend& backend, int64_t samples, const Control& control) {
    const SamplesJob job{
        .source = source_, .first = next_, .count = std::min(samples, range_.end - next_), .summarise = true};
    if (job.count == 0)
        return;
    std::array<double, summary::Fields> later{};
    backend.samples(job, later, control);
    const std::scoped_lock lock(mutex_);
    summary::join(sums_.data(), later.data());
    seen_ += job.count;
    next_ += job.count;
}

double LevelTally::rms() const {
    const std::scoped_lock lock(mutex_);
    return std::sqrt(sums_[summary::SumOfSquares] / sums_[summary::Count]);
}

double LevelTally::deviation() const {
    const std::scoped_lock lock(mutex_);
    const double count = sums_[summary::Count];
    const double mean = std::hypot(sums_[summary::SumI], sums_[summary::SumQ]) / count;
    const double variance = sums_[summary::SumOfSquares] / count - mean * mean;
    return variance >= 1e-12 * mean * mean ? std::sqrt(variance) : NAN;
}

int64_t LevelTally::missing() const {
    const std::scoped_lock lock(mutex_);
    return seen_ - int64_t(sums_[summary::Count]);
}

void advanceTogether(Backend& backend, std::span<const std::shared_ptr<Scan>> scans,
                     std::span<const std::shared_ptr<LevelTally>> tallies, int64_t samplesEach,
                     const Control& control) {
    std::vector<PassTask> tasks;
    tasks.reserve(scans.size() + tallies.size());
    for (const std::shared_ptr<Scan>& scan : scans)
        tasks.push_back({{scan->channel().source}, [&](Pass& pass, const Control& own) {
                             scan->advance(pass.through(backend), samplesEach, own);
                         }});
    for (const std::shared_ptr<LevelTally>& tally : tallies)
        tasks.push_back({{tally->source()}, [&](Pass& pass, const Control& own) {
                             tally->advance(pass.through(backend), samplesEach, own);
                         }});
    runPass(tasks, 0, control);
}

int64_t envelopeColumnsAmong(size_t channels) {
    return std::clamp<int64_t>((1 << 20) / std::max<int64_t>(1, int64_t(channels)), 4096, 1 << 16);
}

bool willResolve(const Envelope& envelope, int64_t sampleCount, std::span<const double> pixelEdges) {
    const SampleRange samples = samplesIn({pixelEdges.front(), pixelEdges.back()}, sampleCount);
    return samples.count() == 0 ||
           (envelope.range.first <= samples.first && envelope.range.end >= samples.end &&
            envelope.samplesPerColumn <= stepWithin(pixelEdges));
}

bool resolves(const Envelope& envelope, int64_t sampleCount, std::span<const double> pixelEdges) {
    const SampleRange samples = samplesIn({pixelEdges.front(), pixelEdges.back()}, sampleCount);
    return willResolve(envelope, sampleCount, pixelEdges) &&
           (samples.count() == 0 || envelope.edge(envelope.readyColumns) >= samples.end);
}

std::shared_ptr<Envelope> envelopeFor(const SampleSource& source, std::span<const double> pixelEdges,
                                      size_t channels) {
    constexpr double quickSamples = 1 << 25;
    const Interval inView{pixelEdges.front(), pixelEdges.back()};
    SampleRange range =
        samplesIn(zoomed(inView, inView.size() * double(channels) < quickSamples ? 2 : 1.01, 0.5),
                  source.sampleCount());
    // Columns are anchored at sample 0, so that a pan does not change what they hold.
    const int64_t step = stepWithin(pixelEdges, 0.5);
    range.first -= range.first % step;
    return std::make_shared<Envelope>(range, step, source.parts());
}

void copySettled(Envelope& envelope, const SampleSource& source, const Envelope& earlier,
                 const SampleSource& earlierSource) {
    const int64_t step = earlier.samplesPerColumn;
    const int64_t dropped = envelope.range.first - earlier.range.first;
    if (!continues(source, earlierSource) || envelope.samplesPerColumn % step != 0 || dropped < 0 ||
        dropped % step != 0)
        return;
    const int64_t end = std::min({settledSamples(earlierSource), earlier.range.end, envelope.range.end - 1});
    const int64_t columns = std::max<int64_t>(0, end - envelope.range.first) / envelope.samplesPerColumn;
    for (int64_t sample = envelope.range.first; sample < envelope.edge(columns); sample += step)
        envelope.join(sample, earlier.extremesAt((sample - earlier.range.first) / step));
    envelope.readyColumns = columns;
}

JobReport fillEnvelopes(Backend& backend, std::span<const SampleSource> sources,
                        std::span<const std::shared_ptr<Envelope>> envelopes, const Control& control) {
    std::vector<PassTask> tasks;
    tasks.reserve(sources.size());
    std::vector<JobReport> reports(sources.size());
    for (size_t index = 0; index < sources.size(); ++index) {
        tasks.push_back({{sources[index]}, [&, index](Pass& pass, const Control& own) {
                             Envelope& envelope = *envelopes[index];
                             FramesJob job{.source = sources[index]};
                             for (int64_t column = envelope.readyColumns; column <= envelope.columns();
                                  ++column)
                                 job.envelopeEdges.push_back(envelope.edge(column));
                             const FramesResult result = runFrames(pass.through(backend), job, own);
                             std::ranges::copy_backward(result.envelope(), envelope.values.end());
                             envelope.readyColumns = envelope.columns();
                             reports[index] = result.report;
                         }});
    }
    runPass(tasks, 0, control);
    JobReport all;
    for (const JobReport& report : reports)
        all.add(report);
    return all;
}

} // namespace sidelobe
