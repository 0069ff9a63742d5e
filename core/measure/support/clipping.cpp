#include "core/measure/support/clipping.h"

#include "core/signal/block_reader.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

constexpr int64_t examinedSamples = 8192;
constexpr int64_t maxStretches = 4096;

/// Whether the greatest value is far more frequent than the next below it. The top code of a clean sine is at
/// most 2.4 times as frequent as its neighbour.
bool pilesUpAtTop(const std::vector<double>& values) {
    const auto [least, greatest] = std::ranges::minmax(values);
    // The crests of a coherent tone differ by rounding.
    const double tolerance = 1e-6 * (greatest - least);
    double next = least;
    for (const double value : values)
        next = value < greatest - tolerance ? std::max(next, value) : next;
    const auto below = std::ranges::count_if(
        values, [&, top = greatest](double value) { return value < top && value >= next - tolerance; });
    // A signal of two levels is not clipped.
    return next > least && std::ranges::count(values, greatest) > 3 * below + 8;
}

/// For formats that do not say where they clip, and for clipping ahead of the converter.
bool hasFlatTops(const Channel& channel, SampleRange range) {
    std::vector<double> values(range.count() * channel.source.parts());
    BlockReader(channel.source).readValues(range.first, values);
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty())
        return false;
    // Silence between pulses is no limit.
    const auto isLimit = [&] { return std::ranges::max(values) != 0 && pilesUpAtTop(values); };
    if (isLimit())
        return true;
    std::ranges::transform(values, values.begin(), std::negate());
    return isLimit();
}

} // namespace

void Extremes::request(FramesJob& job, SampleRange range) {
    const int64_t stretches = std::min((range.count() - 1) / examinedSamples + 1, maxStretches);
    job.envelopeEdges = evenEdges(range.first, range.end, stretches);
}

void Extremes::add(const FramesJob& job, const FramesResult& result) {
    const std::span<const double> envelope = result.envelope();
    const size_t perColumn = envelope.size() / size_t(job.envelopeColumns());
    for (size_t at = 0; at < envelope.size(); ++at) {
        if (std::abs(envelope[at]) > magnitude_) {
            magnitude_ = std::abs(envelope[at]);
            firstSample_ = job.envelopeEdges[at / perColumn];
        }
    }
}

void Extremes::warnIfClipped(Measuring& measuring) const {
    const Channel& channel = measuring.channel();
    if (magnitude_ == 0)
        return;
    // The margin covers the rounding of a gain.
    if (channel.clipLevel && magnitude_ >= *channel.clipLevel * (1 - 1e-9))
        measuring.warn(
            fmt::format("Channel \"{}\" reaches the limit of its format, and may be clipped. Levels "
                        "would then read low, and distortion high.",
                        channel.name));
    else if (hasFlatTops(channel,
                         {firstSample_, std::min(firstSample_ + examinedSamples, measuring.range().end)}))
        measuring.warn(
            fmt::format("Channel \"{}\" has flat tops, and looks clipped. Levels would then read low, "
                        "and distortion high.",
                        channel.name));
}

void warnIfClipped(Measuring& measuring) {
    FramesJob job{.source = measuring.channel().source};
    Extremes::request(job, measuring.range());
    const FramesResult result = runFrames(measuring.backend, job, {measuring.control.stop});
    measuring.result.report.add(result.report);
    Extremes extremes;
    extremes.add(job, result);
    extremes.warnIfClipped(measuring);
}

} // namespace sidelobe
