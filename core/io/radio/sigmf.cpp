#include "core/io/radio/sigmf.h"

#include "core/io/radio/sample_type.h"
#include "core/io/readers.h"
#include "core/io/support/limits.h"
#include "core/signal/text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>

namespace sidelobe::io {
namespace {

/// A stretch of the dataset that was recorded at one centre frequency.
struct Tuning {
    std::optional<double> centerHz;
    int64_t firstSample = 0;
    std::vector<Extent> extents;
};

std::optional<double> numberIn(const QJsonObject& object, const char* key) {
    const QJsonValue value = object[QLatin1String(key)];
    if (value.isString())
        return parseNumber(value.toString().toStdString());
    return value.isDouble() ? std::optional(value.toDouble()) : std::nullopt;
}

std::string textIn(const QJsonObject& object, const char* key) {
    return object[QLatin1String(key)].toString().toStdString();
}

int64_t countIn(const Input& input, const QJsonObject& object, const char* key, int64_t otherwise = 0) {
    const double count = numberIn(object, key).value_or(double(otherwise));
    if (count < 0 || count > 1e18)
        throw input.error("is damaged: {} is {}.", key, count);
    return int64_t(count);
}

QJsonObject parseMetadata(const Input& input, const FileRange& metadata) {
    if (metadata.bytes > limits::metadataBytes)
        throw input.error("has more SigMF metadata than the limit of 64 MiB.");
    const std::string text = bytesAt(InputFile(metadata.path), metadata.offset, metadata.bytes);
    QJsonParseError problem;
    const QJsonDocument document = QJsonDocument::fromJson(QByteArray::fromStdString(text), &problem);
    if (document.isNull())
        throw input.error("its SigMF metadata is not valid JSON: {} at byte {}.",
                          problem.errorString().toStdString(), problem.offset);
    return document.object();
}

/// Each capture may have a header before its samples. Those before the first capture count as part of it.
std::vector<Tuning> layOutCaptures(const Input& input, QJsonArray captures, int64_t firstIndex,
                                   const FileRange& data, int64_t frameBytes, Recording& recording) {
    if (captures.isEmpty())
        captures.append(QJsonObject());
    std::vector<Tuning> tunings;
    int64_t position = 0;
    int64_t sample = 0;
    for (qsizetype index = 0; index < captures.size(); ++index) {
        const QJsonObject capture = captures[index].toObject();
        position = std::min(data.bytes, position + countIn(input, capture, "core:header_bytes"));
        const int64_t available = (data.bytes - position) / frameBytes;
        int64_t count = available;
        if (index + 1 < captures.size())
            count = countIn(input, captures[index + 1].toObject(), "core:sample_start") - firstIndex - sample;
        if (count < 0)
            throw input.error("is damaged: its captures are not in order of core:sample_start.");

        const int64_t found = std::min(count, available);
        const auto centerHz = numberIn(capture, "core:frequency");
        if (found > 0) {
            if (tunings.empty() || (centerHz && centerHz != tunings.back().centerHz))
                tunings.push_back({centerHz, sample});
            tunings.back().extents.push_back({data.offset + position, found});
        }
        position += found * frameBytes;
        sample += found;
        if (found < count)
            break;
        if (index + 1 == captures.size() && position == data.bytes)
            return tunings;
    }
    recording.warnings.push_back(fmt::format("The data file is cut short after {} samples.", sample));
    return tunings;
}

std::vector<Annotation> readAnnotations(const Input& input, const QJsonArray& list, int64_t firstIndex,
                                        int64_t sampleCount) {
    std::vector<Annotation> annotations;
    for (const auto& entry : list) {
        const QJsonObject object = entry.toObject();
        const int64_t first = countIn(input, object, "core:sample_start") - firstIndex;
        if (first < 0 || first >= sampleCount)
            continue;
        const int64_t rest = sampleCount - first;
        annotations.push_back(
            {.firstSample = first,
             .sampleCount = std::min(rest, countIn(input, object, "core:sample_count", rest)),
             .lowHz = numberIn(object, "core:freq_lower_edge"),
             .highHz = numberIn(object, "core:freq_upper_edge"),
             .label = textIn(object, "core:label"),
             .comment = textIn(object, "core:comment")});
    }
    return annotations;
}

/// All the tunings as one, which has a centre frequency only if they share it.
Tuning joined(const std::vector<Tuning>& tunings, int64_t frameBytes) {
    Tuning whole{.centerHz = tunings.size() == 1 ? tunings[0].centerHz : std::nullopt};
    for (const Tuning& tuning : tunings) {
        for (const Extent& extent : tuning.extents) {
            Extent* last = whole.extents.empty() ? nullptr : &whole.extents.back();
            if (last && last->byteOffset + last->sampleCount * frameBytes == extent.byteOffset)
                last->sampleCount += extent.sampleCount;
            else
                whole.extents.push_back(extent);
        }
    }
    return whole;
}

/// The file of the pair with this extension, in the letter case of the one that was opened.
Path partner(const Input& input, const char* lower, const char* upper) {
    Path path = input.path;
    return path.replace_extension(toUtf8(path.extension()).starts_with(".SIGMF") ? upper : lower);
}

} // namespace

Recording describeSigmf(const Input& input, const FileRange& metadata, const DatasetFinder& findDataset) {
    const QJsonObject root = parseMetadata(input, metadata);
    const QJsonObject global = root["global"].toObject();
    const std::string typeName = textIn(global, "core:datatype");
    const auto type = parseSampleType(lowerCase(typeName));
    if (!type)
        throw input.error("its core:datatype, \"{}\", is not a SigMF type such as cf32_le.", typeName);
    if (global["core:metadata_only"].toBool())
        throw input.error("is SigMF metadata that was published without its samples.");
    const int64_t channelCount = std::max<int64_t>(1, countIn(input, global, "core:num_channels"));
    input.checkChannelCount(channelCount);
    const int64_t frameBytes = channelCount * type->bytes();

    FileRange data = findDataset(textIn(global, "core:dataset"));
    data.bytes = std::max<int64_t>(0, data.bytes - countIn(input, global, "core:trailing_bytes"));
    const QJsonArray captures = root["captures"].toArray();
    // Indices should start at core:offset, but some programs count from the file's own start.
    int64_t firstIndex = countIn(input, global, "core:offset");
    if (!captures.isEmpty() && countIn(input, captures[0].toObject(), "core:sample_start") < firstIndex)
        firstIndex = 0;

    Recording recording{.format = "SigMF, " + typeName};
    const std::vector<Tuning> tunings =
        layOutCaptures(input, captures, firstIndex, data, frameBytes, recording);
    const auto addChannels = [&](const Tuning& tuning, const std::string& suffix) {
        for (int index = 0; index < channelCount; ++index) {
            Channel channel{.name = fmt::format("Channel {}{}", index, suffix),
                            .source = interleavedSource(data.path, type->encoding, type->complex, 0, 0, index,
                                                        int(channelCount)),
                            .rateHz = numberIn(global, "core:sample_rate"),
                            .centerHz = type->complex || input.options.iq.value_or(false) ? tuning.centerHz
                                                                                          : std::nullopt};
            channel.source.extents = tuning.extents;
            for (Extent& extent : channel.source.extents)
                extent.byteOffset += index * type->bytes();
            scaleToUnity(channel);
            recording.channels.push_back(std::move(channel));
        }
    };
    addChannels(joined(tunings, frameBytes), "");
    if (tunings.size() > 1) {
        const bool listed = std::ssize(tunings) * channelCount <= 1024;
        recording.warnings.push_back(fmt::format(
            "The centre frequency changes {} time(s), so the whole recording is shown as offsets from the "
            "centre.{}",
            tunings.size() - 1, listed ? " Each stretch is also a channel, at its own frequency." : ""));
        for (size_t index = 0; listed && index < tunings.size(); ++index)
            addChannels(tunings[index], fmt::format(" from sample {}", tunings[index].firstSample));
    }
    recording.annotations = readAnnotations(input, root["annotations"].toArray(), firstIndex,
                                            recording.channels[0].sampleCount());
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
