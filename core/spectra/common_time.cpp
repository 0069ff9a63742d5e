#include "core/spectra/common_time.h"

#include "core/dsp/fir.h"
#include "core/signal/block_reader.h"
#include "core/signal/slices.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

/// For readers that have no back end.
class ShiftedSupplier final : public Supplier {
public:
    explicit ShiftedSupplier(std::shared_ptr<const Recipe> recipe) : recipe_(std::move(recipe)) {}

    void read(int64_t first, std::span<double> out) const override {
        const auto& step = std::get<ConvolveStep>(recipe_->step);
        const SampleSource& input = recipe_->inputs[0];
        const int64_t parts = input.parts();
        const int64_t total = input.sampleCount();
        const int64_t count = std::ssize(out) / parts;
        if (count == 0)
            return;
        const IndexRange needed =
            mirroredRange({first + step.delay - step.tapCount() + 1, first + step.delay + count}, total);
        std::vector<double> values(size_t((needed.end - needed.first) * parts));
        BlockReader(input).readValues(needed.first, values);
        for (int64_t at = 0; at < std::ssize(out); ++at) {
            double sum = 0;
            for (int64_t sample = first + at / parts + step.delay; const double tap : step.taps)
                sum += tap * values[size_t((mirrored(sample--, total) - needed.first) * parts + at % parts)];
            out[size_t(at)] = sum;
        }
    }

private:
    std::shared_ptr<const Recipe> recipe_;
};

} // namespace

std::optional<double> samplesAfter(const Channel& channel, const Channel& lead) {
    const std::optional<double> seconds = startsAfter(channel, lead);
    if (!seconds || !lead.rateHz)
        return std::nullopt;
    const double samples = std::clamp(*seconds * *lead.rateHz, -1e18, 1e18);
    // Less comes from the digits with which times are written, and turns no phase by more than 0.2 degrees.
    constexpr double negligible = 1e-3;
    return std::abs(samples - std::round(samples)) < negligible ? std::round(samples) : samples;
}

SampleRange coveredBy(const Channel& channel, double offset) {
    return {std::llround(offset), std::llround(offset) + channel.sampleCount()};
}

Channel atTimesOf(Channel channel, double offset, SampleRange range) {
    const int64_t first = range.first - std::llround(offset);
    const double shift = double(range.first) - offset;
    const SampleSource& source = channel.source;
    if (shift == 0 || (shift == double(first) && !source.recipe && !source.supplier))
        return sliced(std::move(channel), {first, first + range.count()});
    channel.source = recipeSource({designShift(shift), {source}}, source.complex, range.count());
    channel.source.supplier = std::make_shared<ShiftedSupplier>(channel.source.recipe);
    channel.overloads = rangesWithin(channel.overloads, {first, first + range.count()});
    if (channel.start)
        channel.start->seconds += shift / channel.rateOrOne();
    return channel;
}

std::string noOverlapText(const Channel& one, const Channel& other) {
    const bool inOrder = startsAfter(other, one) > 0;
    const Channel& earlier = inOrder ? one : other;
    const Channel& later = inOrder ? other : one;
    return fmt::format(
        "\"{}\" and \"{}\" do not overlap in time: the first lasts {:.6g} s, and the second starts "
        "{:.6g} s after its start. --keep-rows ignores start times.",
        earlier.name, later.name, double(earlier.sampleCount()) / earlier.rateOrOne(),
        startsAfter(later, earlier).value_or(0));
}

} // namespace sidelobe
