#include "core/io/support/limits.h"
#include "core/io/support/sources.h"
#include "core/io/tdms/objects.h"
#include "core/io/time/clock.h"
#include "core/io/time/placement.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::io::tdms {
namespace {

Property propertyOf(const Object& object, const std::string& name) {
    const auto found = object.properties.find(name);
    return found == object.properties.end() ? Property() : found->second;
}

/// A waveform that has samples and an increment.
struct Part {
    SampleRange samples;
    double incrementSeconds = 0;
    std::optional<StartTime> start;
    double evenSeconds = 0; ///< of its first sample, if there were no pauses
};

std::vector<Part> partsOf(const Object& object, int64_t sampleCount) {
    std::vector<Part> parts;
    for (const auto& [sample, waveform] : object.waveforms) {
        if (sample >= sampleCount || waveform.incrementSeconds == 0)
            continue;
        double evenSeconds = double(sample) * waveform.incrementSeconds;
        if (!parts.empty()) {
            Part& last = parts.back();
            last.samples.end = sample;
            evenSeconds = last.evenSeconds + double(last.samples.count()) * last.incrementSeconds;
        }
        parts.push_back({{sample, sampleCount}, waveform.incrementSeconds, waveform.start, evenSeconds});
    }
    return parts;
}

/// The time of each sample, with the pauses that `gaps` has on a grid of `stepSeconds`.
SampleSource stampsOf(Input& input, std::span<const Part> parts, const Gaps& gaps, double stepSeconds) {
    ValueWriter writer(input);
    for (const Part& part : parts) {
        input.control.throwIfStopped();
        const int64_t place = std::llround(part.evenSeconds / stepSeconds);
        const double first = part.evenSeconds + double(gaps.placeOf(place) - place) * stepSeconds;
        while (writer.count() < part.samples.end)
            writer.add(first + double(writer.count() - part.samples.first) * part.incrementSeconds);
    }
    const FileRange range = writer.finish();
    return interleavedSource(range.path, {NumberType::F64}, false, range.offset, writer.count());
}

} // namespace

void noteWaveform(Object& object, bool newStart) {
    const double increment = propertyOf(object, "wf_increment").number.value_or(0);
    Waveform waveform{.incrementSeconds = increment > 0 && std::isnormal(increment) ? increment : 0};
    if (newStart)
        waveform.start = later(propertyOf(object, "wf_start_time").date.value_or(StartTime()),
                               propertyOf(object, "wf_start_offset").number.value_or(0));
    if (!object.waveforms.empty()) {
        auto& [sample, latest] = *object.waveforms.rbegin();
        if (latest.incrementSeconds == 0)
            latest.incrementSeconds = waveform.incrementSeconds;
        if (sample == object.sampleCount && !newStart)
            waveform.start = latest.start;
        // A logger may give each of millions of segments its start. Those that follow on need not be kept.
        if (sample < object.sampleCount && latest.incrementSeconds == increment && latest.start &&
            waveform.start &&
            std::abs(waveform.start->after(*latest.start) / increment - double(object.sampleCount - sample)) <
                0.25)
            return;
    }
    if (std::ssize(object.waveforms) < limits::objects)
        object.waveforms[object.sampleCount] = waveform;
}

std::optional<double> placeWaveforms(Input& input, const Object& object, Channel& channel,
                                     Recording& recording) {
    const std::vector<Part> parts = partsOf(object, channel.sampleCount());
    if (parts.empty())
        return std::nullopt;
    const double finest = std::ranges::min(parts, {}, &Part::incrementSeconds).incrementSeconds;
    const double coarsest = std::ranges::max(parts, {}, &Part::incrementSeconds).incrementSeconds;
    // An increment that is worked out afresh for each segment differs in its last digits.
    const bool rateChanges = (coarsest / finest - 1) * double(channel.sampleCount()) > 0.01;
    const double step = rateChanges ? finest : parts.back().incrementSeconds;
    if (parts.back().evenSeconds / step >= 0x1p52 || coarsest / step >= 0x1p20)
        throw input.error("is damaged: the wf_increment of \"{}\" goes from {:.3g} to {:.3g}.", channel.name,
                          finest, coarsest);

    std::vector<Mark> marks;
    std::optional<StartTime> first;
    for (const Part& part : parts) {
        if (!part.start)
            continue;
        if (!first) {
            first = part.start;
            channel.start = later(first, -part.evenSeconds);
        }
        marks.push_back({std::llround(part.evenSeconds / step), part.start->after(*first) / step});
    }
    if (input.options.keepRows) {
        if (rateChanges)
            recording.warnings.push_back(fmt::format("The rate of \"{}\" changes within the file. With "
                                                     "--keep-rows, the last one is used for all its samples.",
                                                     channel.name));
        return parts.back().incrementSeconds;
    }
    const Gaps gaps(marks, toleranceOf(marks), recording);
    if (gaps.count() > 0)
        recording.warnings.push_back(gaps.describe("The segments' start times", 1 / step));
    if (!rateChanges) {
        gaps.insertInto(channel);
        return step;
    }
    const Stamps stamps{input, stampsOf(input, parts, gaps, step), coarsest};
    Placement(input, stamps, {.stepSeconds = coarsest, .finestSeconds = finest}, 1 / finest, recording)
        .apply(channel);
    recording.warnings.push_back(fmt::format("The rate of \"{}\" changes within the file, so its samples "
                                             "were interpolated at the highest, {:.9g} Hz.",
                                             channel.name, 1 / finest));
    return step;
}

} // namespace sidelobe::io::tdms
