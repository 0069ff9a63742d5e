#include "core/live/output/recording_writer.h"

#include "core/io/export/output_path.h"
#include "core/io/export/signal_headers.h"
#include "core/io/radio/sample_type.h"
#include "core/live/output/plain_writer.h"
#include "core/live/output/sigmf_writer.h"

#include <fmt/core.h>

namespace sidelobe {
namespace {

SignalHeader headerFor(const StreamFormat& format, const StartTime& start) {
    SignalHeader header{.rateHz = format.rateHz,
                        .centerHz = format.centerHz,
                        .type = format.type,
                        .description =
                            "Recorded from " + (format.device.empty() ? "standard input" : format.device)};
    for (int channel = 0; channel < format.channels; ++channel)
        header.channels.push_back(
            {.name = fmt::format("Channel {}", channel), .complex = format.complex, .start = start});
    return header;
}

} // namespace

RecordingWriter::RecordingWriter(const Path& data, const StreamFormat& format, const StartTime& start)
    : dataPath_(data), format_(format), header_(headerFor(format, start)), data_(data) {}

void RecordingWriter::append(std::span<const FrameRun> runs) {
    std::vector<SampleRange> gaps;
    int64_t frame = frames_;
    for (const FrameRun& run : runs) {
        if (run.lostBefore > 0)
            gaps.push_back({frame, frame + run.lostBefore});
        frame += run.lostBefore + std::ssize(run.bytes) / format_.frameBytes();
    }
    if (!gaps.empty())
        expect(gaps);
    for (const FrameRun& run : runs) {
        if (run.lostBefore > 0)
            skip(run.lostBefore);
        store(run.bytes);
    }
}

void RecordingWriter::store(std::span<const std::byte> bytes) {
    const auto added = [&](int64_t byteCount) {
        frames_ += byteCount / format_.frameBytes();
        endByte_ += byteCount - byteCount % format_.frameBytes();
        resized();
    };
    try {
        data_.writeAt(endByte_, bytes);
    } catch (const Error&) {
        added(std::max<int64_t>(0, InputFile(dataPath_).size() - endByte_));
        data_.cutTo(endByte_);
        throw;
    }
    added(std::ssize(bytes));
}

std::vector<std::string> recordingExtensions() {
    return {"sigmf-meta", "sigmf-data", "wav", "cf64", "cf32", "ci32", "ci16", "cs16", "ci8",
            "cs8",        "cu8",        "f64", "f32",  "i32",  "i16",  "i8",   "u8"};
}

std::string rawFormatOf(const Path& path) {
    std::string name = extensionOf(path);
    if (name.starts_with("cs"))
        name[1] = 'i';
    return io::parseSampleType(name) ? name : "";
}

std::vector<std::string> checkHolds(const Path& path, const StreamFormat& format) {
    const auto refusal = [&](const std::string& cause) {
        return Error(ErrorKind::Usage,
                     fmt::format("{}: {} SigMF (.sigmf-meta) holds anything.", toUtf8(path), cause));
    };
    if (isSigmfName(path))
        return {};
    if (!format.device.empty() && !isFloat(format.type))
        throw refusal("integers in this format could not show where a device drops samples. Record floats.");
    if (const auto raw = io::parseSampleType(rawFormatOf(path))) {
        if (raw->encoding.type != format.type || raw->complex != format.complex)
            throw refusal(
                fmt::format("this file holds {} samples, and the source's are not.", rawFormatOf(path)));
        return {fmt::format("A raw file keeps no rate, centre frequency or date. Open it with --rate {}{}.",
                            format.rateHz,
                            format.channels > 1 ? fmt::format(" --channels {}", format.channels) : "")};
    }
    if (bytesOf(format.type) == 1)
        throw refusal("WAV cannot hold these 8-bit samples as they are.");
    std::vector<std::string> warnings;
    wavHeader(headerFor(format, {}), warnings);
    return warnings;
}

std::optional<Path> fileInTheWay(const Path& path) {
    std::error_code unknown;
    for (const Path& file : filesWrittenFor(path))
        if (std::filesystem::exists(std::filesystem::symlink_status(file, unknown)))
            return file;
    return std::nullopt;
}

std::unique_ptr<RecordingWriter> startRecording(const Path& path, const StreamFormat& format,
                                                const StartTime& start,
                                                const std::vector<Annotation>& annotations) {
    if (isSigmfName(path))
        return std::make_unique<SigmfWriter>(path, format, start, annotations);
    if (extensionOf(path) == "wav")
        return std::make_unique<WavWriter>(path, format, start, annotations);
    return std::make_unique<RawWriter>(path, format, start);
}

} // namespace sidelobe
