#include "core/io/radio/sigmf.h"

#include "core/base/text.h"
#include "core/io/description.h"
#include "core/io/radio/sample_type.h"
#include "core/io/radio/sigmf_captures.h"
#include "core/io/readers.h"
#include "core/io/support/limits.h"
#include "core/io/support/scalars.h"
#include "core/io/time/clock.h"
#include "core/signal/slices.h"

#include <algorithm>

namespace sidelobe::io {
namespace {

Json parseMetadata(const Input& input, const FileRange& metadata) {
    if (metadata.bytes > limits::metadataBytes)
        throw input.error("has more SigMF metadata than the limit of 64 MiB.");
    const std::string text = bytesAt(InputFile(metadata.path), metadata.offset, metadata.bytes);
    try {
        return Json::parse(text);
    } catch (const JsonError& error) {
        throw input.error("its SigMF metadata is not valid JSON: {}.", error.what());
    }
}

std::vector<Annotation> readAnnotations(const Input& input, const Json& list, int64_t firstIndex,
                                        int64_t sampleCount, std::span<const Capture> captures,
                                        const Gaps& gaps) {
    std::vector<Annotation> annotations;
    for (const Json& object : list.itemsOrNone()) {
        const int64_t first = countIn(input, object, "core:sample_start") - firstIndex;
        if (first < 0 || first >= sampleCount)
            continue;
        const int64_t rest = sampleCount - first;
        // One without a count ends with its capture.
        const auto next = std::ranges::upper_bound(captures, first, {}, &Capture::firstSample);
        const int64_t count = countIn(input, object, "core:sample_count",
                                      next == captures.end() ? rest : next->firstSample - first);
        const SampleRange range = gaps.placeOf({first, first + std::min(rest, count)});
        Annotation& annotation = annotations.emplace_back(annotationFrom(object));
        annotation.firstSample = range.first;
        annotation.sampleCount = range.count();
    }
    return annotations;
}

std::vector<Extent> extentsOf(std::span<const Capture> captures, int64_t frameBytes) {
    std::vector<Extent> extents;
    for (const Capture& capture : captures) {
        Extent* last = extents.empty() ? nullptr : &extents.back();
        if (last && last->byteOffset + last->sampleCount * frameBytes == capture.extent.byteOffset)
            last->sampleCount += capture.extent.sampleCount;
        else
            extents.push_back(capture.extent);
    }
    return extents;
}

/// The first capture at each new centre frequency or rate.
std::vector<const Capture*> tuningsOf(std::span<const Capture> captures) {
    std::vector<const Capture*> tunings;
    for (const Capture& capture : captures)
        if (tunings.empty() || capture.centerHz != tunings.back()->centerHz ||
            capture.rateHz != tunings.back()->rateHz)
            tunings.push_back(&capture);
    return tunings;
}

bool changes(std::span<const Capture> captures, std::optional<double> Capture::*what) {
    return std::ranges::adjacent_find(captures, std::ranges::not_equal_to(), what) != captures.end();
}

/// The whole recording lacks whichever of the two changes, and each stretch is a channel with its own.
void addStretches(std::span<const Capture* const> tunings, int64_t sampleCount, const Gaps& gaps, bool tuned,
                  Recording& recording) {
    const size_t channelCount = recording.channels.size();
    const bool listed = tunings.size() * channelCount <= 1024;
    const bool oneRate =
        std::ranges::count(tunings, tunings[0]->rateHz, &Capture::rateHz) == std::ssize(tunings);
    recording.warnings.push_back(
        fmt::format("The {} changes {} time(s), so the whole recording {}.{}",
                    oneRate ? "centre frequency" : "rate or the centre frequency", tunings.size() - 1,
                    oneRate ? "is shown as offsets from the centre" : "has no rate",
                    listed ? " Each stretch is also a channel, at its own frequency." : ""));
    for (Channel& channel : recording.channels)
        channel.start = channel.start.value_or(StartTime());
    for (size_t index = 0; listed && index < tunings.size(); ++index) {
        const SampleRange range =
            gaps.placeOf({tunings[index]->firstSample,
                          index + 1 < tunings.size() ? tunings[index + 1]->firstSample : sampleCount});
        for (size_t whole = 0; whole < channelCount; ++whole) {
            Channel channel = sliced(recording.channels[whole], range);
            channel.name += fmt::format(" from sample {}", range.first);
            channel.centerHz = tuned ? tunings[index]->centerHz : std::nullopt;
            channel.rateHz = tunings[index]->rateHz ? tunings[index]->rateHz : channel.rateHz;
            recording.channels.push_back(std::move(channel));
        }
    }
}

/// Without the keys that tell how this very file is laid out. Captures count samples with the gaps.
std::string otherMetadataOf(Json global, std::span<const Capture> captures, const Gaps& gaps,
                            int64_t discarded) {
    for (const char* key : {"core:datatype", "core:sample_rate", "core:num_channels", "core:sha512",
                            "core:offset", "core:dataset", "core:trailing_bytes", "core:metadata_only",
                            "sidelobe:description", "sidelobe:discarded"})
        global.take(key);
    Json list = Json::array();
    for (const Capture& capture : captures) {
        Json json = capture.json;
        json.take("core:header_bytes");
        json.take("core:datetime");
        json.take("sdrangel:sample_rate");
        json.set("core:sample_start", discarded + gaps.placeOf(capture.firstSample));
        if (capture.centerHz)
            json.set("core:frequency", numberJson(*capture.centerHz));
        list.push(std::move(json));
    }
    return textOf(Json::object({{"global", global}, {"captures", list}}));
}

/// A recorder that keeps only its last samples leaves their numbers and times as they were.
void prependDiscarded(int64_t count, Recording& recording) {
    for (Channel& channel : recording.channels) {
        SampleSource& source = channel.source;
        source.extents.insert(source.extents.begin(), {Extent::nowhere, count});
        widenForGaps(source);
        channel.start = later(channel.start, -double(count) / channel.rateOrOne());
        for (SampleRange& range : channel.overloads)
            range = {range.first + count, range.end + count};
    }
    for (Annotation& annotation : recording.annotations)
        annotation.firstSample += count;
    recording.notes.push_back(fmt::format(
        "The recorder discarded the first {} samples, which are a gap. --keep-rows leaves them out.", count));
}

/// The file of the pair with this extension, in the letter case of the one that was opened.
Path partner(const Input& input, const char* lower, const char* upper) {
    Path path = input.path;
    return path.replace_extension(toUtf8(path.extension()).starts_with(".SIGMF") ? upper : lower);
}

} // namespace

Recording describeSigmf(Input& input, const FileRange& metadata, const DatasetFinder& findDataset) {
    const Json root = parseMetadata(input, metadata);
    const Json global = root["global"];
    const std::string typeName = global["core:datatype"].textOr();
    const auto type = parseSampleType(lowerCase(typeName));
    if (!type)
        throw input.error("its core:datatype, \"{}\", is not a SigMF type such as cf32_le.", typeName);
    const int64_t channelCount = std::max<int64_t>(1, countIn(input, global, "core:num_channels"));
    input.checkChannelCount(channelCount);
    const int64_t frameBytes = channelCount * type->bytes();

    FileRange data;
    try {
        data = findDataset(global["core:dataset"].textOr());
    } catch (const Error&) {
        if (global["core:metadata_only"].booleanOr(false))
            throw input.error("is SigMF metadata that was published without its samples.");
        throw;
    }
    data.bytes = std::max<int64_t>(0, data.bytes - countIn(input, global, "core:trailing_bytes"));
    const std::vector<Json> captures = root["captures"].itemsOrNone();
    // Indices should start at core:offset, but some programs count from the file's own start.
    int64_t firstIndex = countIn(input, global, "core:offset");
    if (!captures.empty() && countIn(input, captures[0], "core:sample_start") < firstIndex)
        firstIndex = 0;

    Recording recording{.format = "SigMF, " + typeName};
    const std::vector<Capture> stored =
        layOutCaptures(input, captures, firstIndex, data, frameBytes, recording);
    std::optional<double> rateHz = numberFrom(global["core:sample_rate"]);
    if (changes(stored, &Capture::rateHz))
        rateHz.reset();
    else if (!stored.empty() && stored[0].rateHz)
        rateHz = stored[0].rateHz;
    const Gaps gaps =
        gapsBetween(std::span(stored).first(input.options.keepRows ? 0 : stored.size()), rateHz, recording);
    if (gaps.count() > 0)
        recording.warnings.push_back(gaps.describe("The captures", rateHz));
    const std::vector<const Capture*> tunings = tuningsOf(stored);
    const bool tuned = type->complex || input.options.iq.value_or(false);
    Channel channel{
        .source = interleavedSource(data.path, type->encoding, type->complex, 0, 0, 0, int(channelCount)),
        .rateHz = rateHz,
        .centerHz = tuned && !tunings.empty() && !changes(stored, &Capture::centerHz) ? tunings[0]->centerHz
                                                                                      : std::nullopt,
        .start = startOf(stored, gaps, rateHz)};
    channel.source.extents = extentsOf(stored, frameBytes);
    scaleToUnity(channel);
    const int64_t sampleCount = channel.sampleCount();
    for (int index = 0; index < channelCount; ++index) {
        channel.name = fmt::format("Channel {}", index);
        gaps.insertInto(recording.channels.emplace_back(channel));
        for (Extent& extent : channel.source.extents)
            extent.byteOffset += type->bytes();
    }
    if (global.contains("sidelobe:description"))
        applyDescription(input, global["sidelobe:description"], recording);
    if (tunings.size() > 1)
        addStretches(tunings, sampleCount, gaps, tuned, recording);
    recording.annotations =
        readAnnotations(input, root["annotations"], firstIndex, sampleCount, stored, gaps);
    for (const char* name : {"description", "author", "hw", "recorder", "license"})
        addScalar(recording, name, global[std::string("core:") + name].textOr());
    const bool keepsNumbers = !input.options.keepRows && tunings.size() == 1;
    const int64_t discarded = keepsNumbers ? countIn(input, global, "sidelobe:discarded") : 0;
    if (discarded > data.bytes / frameBytes + limits::missingSamples)
        throw input.error("is damaged: sidelobe:discarded is {}.", discarded);
    if (discarded > 0)
        prependDiscarded(discarded, recording);
    recording.otherMetadata = otherMetadataOf(global, stored, gaps, discarded);
    return recording;
}

bool isSigmf(const Input& input) {
    return input.extension == "sigmf-meta" || input.extension == "sigmf-data";
}

Recording readSigmf(Input& input) {
    std::vector<Path> files;
    const auto whole = [&](const Path& path) {
        files.push_back(absolutePath(path));
        return FileRange{path, 0, input.files.open(path).size()};
    };
    std::error_code ignored;
    const Path metadata = partner(input, "sigmf-meta", "SIGMF-META");
    if (!std::filesystem::exists(metadata, ignored))
        throw input.needs("format",
                          fmt::format("{} is missing. Put it beside this file, or give the samples' "
                                      "type with --format.",
                                      toUtf8(metadata.filename())));
    Recording recording = describeSigmf(input, whole(metadata), [&](const std::string& name) {
        // The specification has the dataset in the metadata's own folder.
        const Path data = name.empty() ? partner(input, "sigmf-data", "SIGMF-DATA")
                                       : input.path.parent_path() / pathFromUtf8(name).filename();
        if (!std::filesystem::exists(data, ignored))
            throw input.error("its samples are missing. Put {} beside it.", toUtf8(data.filename()));
        return whole(data);
    });
    std::erase(files, absolutePath(input.path));
    recording.files = files;
    return recording;
}

} // namespace sidelobe::io
