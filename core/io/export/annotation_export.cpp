#include "core/io/export/annotation_export.h"

#include "core/base/platform/file.h"
#include "core/io/description.h"
#include "core/io/export/output_path.h"
#include "core/io/export/signal_headers.h"
#include "core/io/support/input.h"
#include "core/signal/slices.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

NumberType storedType(const SampleSource& source) {
    return source.widenedFrom.value_or(source.encoding.type);
}

/// The bytes from its first sample to where one more would begin. None unless they are one run.
std::optional<SampleRange> bytesIn(const SampleSource& source) {
    std::optional<SampleRange> run;
    for (const Extent& extent : source.extents) {
        if (extent.isGap())
            continue;
        if (run && run->end != extent.byteOffset)
            return std::nullopt;
        run = {run ? run->first : extent.byteOffset,
               extent.byteOffset + extent.sampleCount * source.strideBytes};
    }
    return run;
}

/// The first channels, if they fill the rows of one of the recording's own files as SigMF has them.
std::span<const Channel> plainChannels(const Recording& recording) {
    const Channel& lead = recording.channels.front();
    const SampleSource& source = lead.source;
    const int64_t numberBytes = bytesOf(storedType(source));
    const int64_t sampleBytes = source.parts() * numberBytes;
    const std::optional<SampleRange> run = bytesIn(source);
    const auto isItsFile = [&](const Path& file) { return absolutePath(file) == source.path; };
    const bool known = isFloat(storedType(source)) || (numberBytes != 3 && numberBytes != 8);
    const auto count = size_t(source.strideBytes / sampleBytes);
    if (source.supplier || !run || !known || std::ranges::none_of(recording.files, isItsFile) ||
        source.strideBytes % sampleBytes != 0 || count == 0 || count > recording.channels.size() ||
        (source.complex && source.quadratureBytes != numberBytes))
        return {};
    for (size_t index = 1; index < count; ++index) {
        const Channel& other = recording.channels[index];
        const int64_t later = int64_t(index) * sampleBytes;
        if (bytesIn(other.source) != SampleRange{run->first + later, run->end + later} ||
            other.source.encoding != source.encoding || other.source.complex != source.complex ||
            other.rateHz != lead.rateHz || other.centerHz != lead.centerHz)
            return {};
    }
    return std::span(recording.channels).first(count);
}

/// Whether a reader of SigMF would give the same values.
bool hasPlainScale(const Channel& channel) {
    Channel plain{.source = withoutScaling(channel.source)};
    plain.source.encoding.type = storedType(channel.source);
    io::scaleToUnity(plain);
    return plain.source.zero == channel.source.zero && plain.source.gain == channel.source.gain;
}

/// In the samples of `lead`.
Annotation carried(Annotation annotation, const Channel& from, const Channel& lead) {
    const double ratio = lead.rateOrOne() / from.rateOrOne();
    annotation.firstSample = std::llround(double(annotation.firstSample) * ratio +
                                          startsAfter(from, lead).value_or(0) * lead.rateOrOne());
    annotation.sampleCount = std::llround(double(annotation.sampleCount) * ratio);
    return annotation;
}

/// SigMF has its edges in hertz, as they were on the air. A channel that was retuned shows only offsets.
Annotation onTheAir(Annotation annotation, const Channel& from, const Json& captures) {
    double centerHz = 0;
    for (const Json& capture : captures.itemsOrNone())
        if (!from.centerHz && from.source.complex &&
            capture["core:sample_start"].integerOr(0) <= annotation.firstSample + annotation.sampleCount / 2)
            centerHz = io::numberFrom(capture["core:frequency"]).value_or(0);
    for (std::optional<double>* edgeHz : {&annotation.lowHz, &annotation.highHz})
        *edgeHz = *edgeHz && from.rateHz ? std::optional(**edgeHz + centerHz) : std::nullopt;
    return annotation;
}

} // namespace

std::vector<std::string> exportAnnotations(const Path& path, const Recording& recording,
                                           const Channel& channel, std::span<const Annotation> own) {
    requireExtension(path, {"sigmf-meta"});
    refuseToOverwrite(path, recording.files);
    if (std::error_code missing; std::filesystem::exists(Path(path).replace_extension("sigmf-data"), missing))
        throw fileError(
            path, "belongs to the samples of that name, which would no longer open. Choose another name.");
    const std::span<const Channel> plain = plainChannels(recording);
    const std::span<const Channel> channels = plain.empty() ? std::span(&channel, 1) : plain;
    const Channel& lead = channels.front();
    const SampleRange whole{0, lead.sampleCount()};
    SignalHeader header = headerOf(path, recording, channels, whole);
    const Json captures = io::objectFrom(header.otherMetadata)["captures"];
    std::vector<Annotation> added(own.size());
    std::ranges::transform(own, added.begin(), [&](const Annotation& each) {
        return onTheAir(carried(each, channel, lead), channel, captures);
    });
    std::ranges::copy(annotationsWithin(added, whole), std::back_inserter(header.annotations));

    std::vector<std::string> warnings;
    Dataset dataset;
    // Gaps at the ends are stored nowhere, so the places of the annotations would be off.
    if (plain.empty() || header.gaps != gapsOf(lead.source)) {
        header.type = NumberType::F32;
        warnings.push_back(fmt::format("SigMF cannot point to the samples in {}, so this file has only the "
                                       "annotations. An export of the selection as SigMF has both.",
                                       toUtf8(recording.path.filename())));
    } else {
        const SampleRange bytes = bytesIn(lead.source).value();
        const Path& data = lead.source.path;
        header.type = storedType(lead.source);
        dataset = {toUtf8(data.filename()), lead.source.encoding.bigEndian, bytes.first,
                   InputFile(data).size() - bytes.end};
        if (absolutePath(path).parent_path() != data.parent_path())
            warnings.push_back(fmt::format("It opens only in one folder with {}.", dataset.name));
        if (!std::ranges::all_of(channels, hasPlainScale)) {
            for (SignalColumn& column : header.channels)
                column = {.name = column.name, .complex = column.complex, .start = column.start};
            warnings.emplace_back(
                "It describes the numbers as they are stored, without their scale or unit.");
        }
    }
    OutputFile file(path);
    file.write(sigmfMetadata(header, dataset));
    file.commit();
    return warnings;
}

} // namespace sidelobe
