#include "core/analyses/sound/room_response.h"

#include "core/analyses/clipping.h"
#include "core/analyses/sample_blocks.h"
#include "core/base/median.h"
#include "core/dsp/block_filter.h"
#include "core/dsp/decay_end.h"
#include "core/dsp/iir.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace sidelobe {
namespace {

/// Takes off the mean of a stretch's first tenth of a second, so that filters at rest do not ring on an
/// offset or a drift.
class OffsetRemover {
public:
    explicit OffsetRemover(double rateHz) : samples_(size_t(std::clamp(0.1 * rateHz, 1.0, 1e9))) {}

    void operator()(const SampleBlock& block) {
        if (block.opens) {
            const std::span<const double> head = block.values.first(std::min(samples_, block.values.size()));
            offset_ = std::reduce(head.begin(), head.end()) / double(head.size());
        }
        for (double& value : block.values)
            value -= offset_;
    }

private:
    size_t samples_;
    double offset_ = 0;
};

/// Leaves what a response is looked for in: the signal without offset, rumble and hum.
class RumbleRemover {
public:
    RumbleRemover(double rateHz, double lowestHz)
        : removeOffset_(rateHz),
          highpass_(butterworthHighpass(std::min({lowestHz, 90.0, rateHz / 8}) / rateHz, 4)) {}

    void operator()(const SampleBlock& block) {
        removeOffset_(block);
        if (block.opens)
            highpass_.reset();
        highpass_.filter(block.values);
    }

private:
    OffsetRemover removeOffset_;
    BlockFilter highpass_;
};

struct Survey {
    double peak = 0; ///< a square
    int64_t peakAt = 0;
    int64_t lastChange = -1;
};

/// Finds the peak of the sound that has the most energy in about 50 ms, which a click has not.
Survey surveyOf(Measuring& measuring, RumbleRemover removeRumble, const Control& control) {
    const double fade = std::exp(-1 / (0.05 * measuring.rateHz()));
    const double holdFade = std::exp(-1 / (0.2 * measuring.rateHz()));
    Survey survey;
    double last = NAN;
    double energy = 0;
    double mostEnergy = 0;
    double recentPeak = 0;
    int64_t recentPeakAt = 0;
    double held = 0; // the recent peak as it fades
    for (SampleBlocks blocks(measuring, {.control = control}); const auto block = blocks.next();) {
        last = std::isnan(last) ? block->values.front() : last;
        for (int64_t at = block->range.first; const double value : block->values) {
            survey.lastChange = value != std::exchange(last, value) ? at : survey.lastChange;
            ++at;
        }
        removeRumble(*block);
        for (int64_t at = block->range.first; const double value : block->values) {
            const double square = value * value;
            // Denormal numbers are slow.
            energy = fade * energy + square + 1e-280;
            held = holdFade * held + 1e-280;
            if (square > held) {
                held = recentPeak = square;
                recentPeakAt = at;
            }
            if (energy > mostEnergy) {
                mostEnergy = energy;
                survey.peak = recentPeak;
                survey.peakAt = recentPeakAt;
            }
            ++at;
        }
    }
    if (survey.lastChange < 0 || !(survey.peak > 0))
        throw measuring.noAnswer("is silent in the selection, so it holds no impulse response.");
    if (!std::isfinite(mostEnergy))
        throw measuring.noAnswer("has values that are too large to square.");
    return survey;
}

/// Where the response first comes within 20 dB of its peak (ISO 3382-1, A.3.4), and stands out of the noise
/// before it. What lies before a pause belongs to another.
int64_t onsetOf(Measuring& measuring, RumbleRemover removeRumble, const Survey& survey, int64_t earliest) {
    const double pauseSamples = 0.3 * measuring.rateHz();
    int64_t onset = -1;
    int64_t lastAbove = 0;
    double threshold = survey.peak / 100;
    double quietest = HUGE_VAL;
    double energy = 0;
    double count = 0;
    // The walk goes on past the peak, so that it finds the same offset as the survey.
    for (SampleBlocks blocks(measuring, {.range = SampleRange{survey.peakAt, survey.peakAt + 1},
                                        .before = survey.peakAt - earliest,
                                        .after = std::min(int64_t(std::min(pauseSamples, 1e9)),
                                                          measuring.range().end - survey.peakAt - 1),
                                        .control = Control{measuring.control.stop}});
         const auto block = blocks.next();) {
        removeRumble(*block);
        for (int64_t at = block->range.first; at < std::min(block->range.end, survey.peakAt + 1); ++at) {
            const double square = std::pow(block->values[at - block->range.first], 2);
            energy += square;
            if (++count >= 0.02 * measuring.rateHz()) {
                // Noise stays below six times its RMS value.
                quietest = std::min(quietest, energy / count);
                threshold = std::clamp(36 * quietest, survey.peak / 100, survey.peak / 4);
                energy = count = 0;
            }
            if (square < threshold)
                continue;
            onset = onset < 0 || double(at - lastAbove) > pauseSamples ? at : onset;
            lastAbove = at;
        }
    }
    return onset < 0 ? survey.peakAt : onset;
}

/// What most bands show has befallen all, though the narrow ones scatter too much to show it.
void dropDisturbedEnds(RoomResponse& response, std::span<const OctaveBand> bands, double rateHz) {
    std::vector<double> lengths;
    for (size_t band = 0; band < bands.size(); ++band) {
        std::vector<double>& own = response.energies[band];
        own.resize(
            undisturbedStepsOf(own, bands[band].edgesHz.size() * double(response.stepSamples) / rateHz));
        lengths.push_back(double(own.size()));
    }
    const auto common = size_t(medianOf(lengths));
    for (std::vector<double>& own : response.energies)
        own.resize(std::min(own.size(), common));
}

} // namespace

RoomResponse takeRoomResponse(Measuring& measuring, std::span<const OctaveBand> bands, FilterBank filters) {
    const auto samplesOfSeconds = [&](double seconds) {
        return int64_t(std::clamp(std::round(seconds * measuring.rateHz()), 1.0, 1e15));
    };
    const SampleRange range = measuring.range();
    const RumbleRemover removeRumble(measuring.rateHz(), bands.front().edgesHz.low);
    const Survey survey = surveyOf(measuring, removeRumble, measuring.control.part(0, 0.5));
    checkExtremes(measuring);
    RoomResponse response{
        onsetOf(measuring, removeRumble, survey, std::max(range.first, survey.peakAt - samplesOfSeconds(10))),
        samplesOfSeconds(1e-3), std::vector<std::vector<double>>(filters.size())};

    // The filters settle on what comes before the onset. What is missing was accounted for above.
    const int64_t onset = response.onset;
    const int64_t end =
        std::clamp(survey.lastChange + 1, onset + 1, onset + samplesOfSeconds(longestResponseSeconds));
    const Walk walk{.range = SampleRange{onset, onset},
                    .before = std::min(onset - range.first, samplesOfSeconds(0.5)),
                    .after = end - onset,
                    .control = measuring.control.part(0.5, 1)};
    std::vector<double> sums(filters.size());
    bool ended = false;
    OffsetRemover removeOffset(measuring.rateHz());
    for (SampleBlocks blocks(measuring, walk); const auto block = blocks.next();) {
        removeOffset(*block);
        for (int64_t first = block->range.first; first < block->range.end && !ended;) {
            const int64_t edge =
                first < onset ? onset : first + response.stepSamples - (first - onset) % response.stepSamples;
            const int64_t count = std::min(edge, block->range.end) - first;
            filters.addSquares(block->values.subspan(first - block->range.first, count), sums);
            first += count;
            if (first < edge)
                continue;
            for (size_t band = 0; band < sums.size() && first > onset; ++band)
                response.energies[band].push_back(sums[band]);
            std::ranges::fill(sums, 0);
        }
        ended |= block->closes && block->range.end > onset;
    }
    dropDisturbedEnds(response, bands, measuring.rateHz());
    return response;
}

} // namespace sidelobe
