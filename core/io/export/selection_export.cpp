#include "core/io/export/selection_export.h"

#include "core/compute/backend_samples.h"
#include "core/io/export/output_path.h"
#include "core/io/export/signal_headers.h"
#include "core/signal/block_reader.h"
#include "core/signal/slices.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>

namespace sidelobe {
namespace {

/// The narrowest type that keeps the values of a source.
NumberType faithfulType(const SampleSource& source) {
    const NumberType type = source.encoding.type;
    const int bytes = bytesOf(type);
    if (isFloat(type))
        return source.gain == 1 && source.zero == 0 ? type : NumberType::F64;

    const double half = std::ldexp(1.0, 8 * bytes - 1);
    const bool offset = type == NumberType::U8 || type == NumberType::U16 || type == NumberType::U32;
    if (bytes <= 4 && source.gain == 1 / half && source.zero == (offset ? half : 0))
        return std::array{NumberType::I8, NumberType::I16, NumberType::I24, NumberType::I32}[bytes - 1];
    // A float rounds a 16-bit number by less than 1/256 of its step.
    const bool floatWillDo = bytes <= 2 && std::abs(source.zero) <= 2 * half &&
                             std::abs(source.gain) > 1e-30 && std::abs(source.gain) < 1e30;
    return floatWillDo ? NumberType::F32 : NumberType::F64;
}

/// Those that all the channels have within the range, and that touch neither of its ends.
std::vector<SampleRange> sharedGaps(std::span<const Channel> channels, SampleRange range) {
    std::vector<SampleRange> gaps = rangesWithin(gapsOf(channels.front().source), range);
    for (const Channel& channel : channels)
        if (rangesWithin(gapsOf(channel.source), range) != gaps)
            return {};
    std::erase_if(gaps, [&](const SampleRange& gap) { return gap.first == 0 || gap.end == range.count(); });
    return gaps;
}

/// Integers stay integers unless a missing sample must be written.
NumberType faithfulType(SampleSource source, bool writesGaps) {
    const NumberType wide = source.encoding.type;
    source.encoding.type = source.widenedFrom.value_or(wide);
    const NumberType type = faithfulType(source);
    return source.widenedFrom && writesGaps && !isFloat(type) ? wide : type;
}

SignalColumn columnWithin(Channel channel, SampleRange range) {
    // Only its description is cut.
    channel.source = {.complex = channel.source.complex};
    if (!channel.start && range.first > 0)
        channel.start = StartTime();
    return columnOf(sliced(std::move(channel), range));
}

} // namespace

SignalHeader headerOf(const Path& path, const Recording& recording, std::span<const Channel> channels,
                      SampleRange range) {
    const Channel& lead = channels.front();
    // The file's annotations and captures count from the start of its first channel.
    const double seconds =
        recording.channels.empty() ? 0 : startsAfter(lead, recording.channels[0]).value_or(0);
    const auto offset = int64_t(std::clamp(std::round(seconds * lead.rateOrOne()), -1e18, 1e18));
    const SampleRange inFile{range.first + offset, range.end + offset};
    SignalHeader header{.sampleCount = range.count(),
                        .rateHz = lead.rateHz,
                        .centerHz = lead.centerHz,
                        .firstSample = range.first,
                        .description = fmt::format("{} samples of {} from sample {} on", range.count(),
                                                   toUtf8(recording.path.filename()), range.first),
                        .annotations = annotationsWithin(recording.annotations, inFile),
                        .otherMetadata = otherMetadataWithin(recording.otherMetadata, inFile),
                        .gaps = sharedGaps(channels, range)};
    const size_t leftOut = extensionOf(path).starts_with("sigmf-") ? header.gaps.size() : 0;
    for (const Channel& channel : channels) {
        if (channel.rateHz != lead.rateHz || channel.centerHz != lead.centerHz ||
            channel.sampleCount() < range.end)
            throw Error(
                ErrorKind::Usage,
                fmt::format("Channels \"{}\" and \"{}\" differ in rate, centre frequency or length, so "
                            "they cannot share a file. Export them one at a time.",
                            lead.name, channel.name));
        const NumberType type =
            faithfulType(channel.source, rangesWithin(gapsOf(channel.source), range).size() > leftOut);
        header.type = header.channels.empty() || type == header.type ? type : NumberType::F64;
        header.channels.push_back(columnWithin(channel, range));
    }
    return header;
}

std::vector<std::string> exportSelection(const Path& path, const Recording& recording,
                                         std::span<const Channel> channels, int64_t firstSample,
                                         int64_t sampleCount, const Control& control,
                                         std::span<const Annotation> own) {
    if (channels.empty() || sampleCount <= 0)
        throw Error(ErrorKind::Usage, "Nothing is selected to export.");
    refuseToOverwrite(path, recording.files);
    const SampleRange range{firstSample, firstSample + sampleCount};
    SignalHeader header = headerOf(path, recording, channels, range);
    std::ranges::copy(annotationsWithin(own, range), std::back_inserter(header.annotations));
    std::ranges::stable_sort(header.annotations, {}, &Annotation::firstSample);
    std::deque<BlockReader> readers;
    const auto derived =
        std::ranges::count_if(channels, [](const Channel& channel) { return bool(channel.source.recipe); });
    for (const Channel& channel : channels)
        readers.emplace_back(readInOrder(channel.source, range.end, control.stop, std::max(int(derived), 1)));

    const int64_t width = header.width();
    std::vector<double> values;
    const auto supply = [&](int64_t first, std::span<double> out) {
        const int64_t count = std::ssize(out) / width;
        int64_t column = 0;
        for (const BlockReader& reader : readers) {
            const int64_t parts = reader.source().parts();
            values.resize(count * parts);
            reader.readValues(firstSample + first, values);
            for (int64_t part = 0; part < parts; ++part, ++column)
                for (int64_t sample = 0; sample < count; ++sample)
                    out[sample * width + column] = values[sample * parts + part];
        }
    };
    std::vector<std::string> warnings = writeSignal(path, header, supply, control);

    const std::optional<NumberType> rawType = rawTypeOf(path);
    const NumberType stored = channels.front().source.encoding.type;
    if (rawType && rawType != stored && rawType != header.type && bytesOf(*rawType) <= bytesOf(stored))
        warnings.push_back(fmt::format("The values were rounded to fit a .{} file.", extensionOf(path)));
    return warnings;
}

} // namespace sidelobe
