#include "core/io/export/selection_export.h"

#include "core/io/export/output_path.h"
#include "core/io/export/signal_file.h"
#include "core/signal/block_reader.h"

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

std::vector<Annotation> annotationsWithin(const Recording& recording, int64_t firstSample,
                                          int64_t sampleCount) {
    std::vector<Annotation> kept;
    for (Annotation annotation : recording.annotations) {
        const int64_t first = annotation.firstSample - firstSample;
        if (first >= sampleCount || first + std::max<int64_t>(annotation.sampleCount, 1) <= 0)
            continue;
        annotation.firstSample = std::max<int64_t>(first, 0);
        annotation.sampleCount =
            std::min(first + annotation.sampleCount, sampleCount) - annotation.firstSample;
        kept.push_back(std::move(annotation));
    }
    return kept;
}

SignalHeader headerOf(const Recording& recording, std::span<const Channel> channels, int64_t firstSample,
                      int64_t sampleCount) {
    const Channel& lead = channels.front();
    SignalHeader header{.sampleCount = sampleCount,
                        .rateHz = lead.rateHz,
                        .centerHz = lead.centerHz,
                        .type = faithfulType(lead.source),
                        .firstSample = firstSample,
                        .description = fmt::format("{} samples of {} from sample {} on", sampleCount,
                                                   toUtf8(recording.path.filename()), firstSample),
                        .annotations = annotationsWithin(recording, firstSample, sampleCount)};
    for (const Channel& channel : channels) {
        if (channel.rateHz != lead.rateHz || channel.centerHz != lead.centerHz ||
            channel.sampleCount() < firstSample + sampleCount)
            throw Error(
                ErrorKind::Usage,
                fmt::format("Channels \"{}\" and \"{}\" differ in rate, centre frequency or length, so "
                            "they cannot share a file. Export them one at a time.",
                            lead.name, channel.name));
        header.channels.push_back({channel.name, channel.unit, channel.source.complex});
        if (faithfulType(channel.source) != header.type)
            header.type = NumberType::F64;
    }
    return header;
}

} // namespace

std::vector<std::string> exportSelection(const Path& path, const Recording& recording,
                                         std::span<const Channel> channels, int64_t firstSample,
                                         int64_t sampleCount, const Control& control) {
    if (channels.empty() || sampleCount <= 0)
        throw Error(ErrorKind::Usage, "Nothing is selected to export.");
    refuseToOverwrite(path, recording.files);
    const SignalHeader header = headerOf(recording, channels, firstSample, sampleCount);
    std::deque<BlockReader> readers;
    for (const Channel& channel : channels)
        readers.emplace_back(channel.source);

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

    if (const Channel& lead = channels.front(); !lead.source.complex && lead.offsetHz() != 0)
        warnings.push_back(
            fmt::format("The frequencies of a real signal count from 0 once it is in a file. Add "
                        "{:.12g} Hz to them.",
                        lead.offsetHz()));
    const std::optional<NumberType> rawType = rawTypeOf(path);
    const NumberType stored = channels.front().source.encoding.type;
    if (rawType && rawType != stored && rawType != header.type && bytesOf(*rawType) <= bytesOf(stored))
        warnings.push_back(fmt::format("The values were rounded to fit a .{} file.", extensionOf(path)));
    return warnings;
}

} // namespace sidelobe
