#include "core/analyses/cross/excitation.h"

#include "core/spectra/statistics.h"

#include <algorithm>
#include <bit>

namespace sidelobe {
namespace {

/// The blocks from the first to the last in which a channel is near its highest level.
SampleRange activeSpan(const Outline& outline) {
    const auto isActive = [least = outline.highest(outline.whole()) / 8](double level) {
        return level >= least;
    };
    const std::vector<double>& levels = outline.levels;
    return {std::ranges::find_if(levels, isActive) - levels.begin(),
            levels.rend() - std::find_if(levels.rbegin(), levels.rend(), isActive)};
}

/// Whether the strongest frequency moves one way from the start of the span to its end.
bool isSweep(Backend& backend, const Channel& channel, SampleRange span, const AnalysisSettings& settings,
             JobReport& report, const Control& control) {
    constexpr int64_t looks = 16;
    const int64_t hop = span.count() / looks;
    if (hop < 16)
        return false;
    const auto size = int64_t(std::bit_floor(uint64_t(std::min<int64_t>(hop, 1 << 16))));
    FramesJob job{.source = channel.source,
                  .window = makeWindow({}, size),
                  .grid = {span.first + (hop - size) / 2, hop, looks},
                  .removeMean = true,
                  .forceCufft = settings.forceCufft,
                  .forceFftw = settings.forceFftw};
    job.outputs = {{Pool::Mean, evenEdges(0, looks, looks), job.everyBin()}};
    const FramesResult result = runFrames(backend, job, {control.stop});
    report.add(result.report);
    std::optional<int64_t> last;
    int64_t rises = 0;
    int64_t falls = 0;
    for (int64_t look = 0; look < looks; ++look) {
        if (result.frameCounts(0)[look] == 0)
            continue;
        const std::span<const double> powers = result.values(0).subspan(look * job.bins(), job.bins());
        const int64_t strongest = std::ranges::max_element(powers) - powers.begin();
        rises += strongest > last.value_or(strongest) ? 1 : 0;
        falls += strongest < last.value_or(strongest) ? 1 : 0;
        last = strongest;
    }
    return std::max(rises, falls) >= looks / 2 && std::min(rises, falls) <= 1;
}

} // namespace

std::optional<Rest> restAboutStep(const ChannelPair& pair, SampleRange range, const Outline& input,
                                  const Outline& output, const Control& control) {
    const int64_t lead = std::max<int64_t>(range.count() / 512, 32);
    if (range.count() < 4 * lead)
        return std::nullopt;
    const SampleRange head{range.first, range.first + lead};
    const SampleRange tail{range.end - std::max(range.count() / 32, lead), range.end};
    const Statistics before = computeStatistics(pair.input, head, {control.stop});
    const Statistics after = computeStatistics(pair.input, tail, {control.stop});
    const double height = std::abs(after.mean - before.mean);
    const double ripple = std::max(before.max - before.min, after.max - after.min);
    if (!(height > std::max(4 * ripple, input.highest(input.whole()) / 2)))
        return std::nullopt;
    const Statistics response = computeStatistics(pair.output, head, {control.stop});
    if (!(4 * (response.max - response.min) < output.highest(output.whole())))
        return std::nullopt;
    return Rest{{before.mean, response.mean},
                {after.mean, computeStatistics(pair.output, tail, {control.stop}).mean}};
}

std::optional<Rest> restAboutSweep(Backend& backend, const ChannelPair& pair, SampleRange range,
                                   const Outline& input, const AnalysisSettings& settings, JobReport& report,
                                   const Control& control) {
    const SampleRange active = activeSpan(input);
    const SampleRange span{input.sampleAt(active.first), std::min(input.sampleAt(active.end), range.end)};
    if (!isSweep(backend, pair.input, span, settings, report, control))
        return std::nullopt;
    const std::array means{computeStatistics(pair.input, range, {control.stop}).mean,
                           computeStatistics(pair.output, range, {control.stop}).mean};
    return Rest{means, means};
}

} // namespace sidelobe
