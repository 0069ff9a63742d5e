#include "core/io/audio/coded_audio.h"

#include "core/io/readers.h"

#include <sndfile.h>

#include <algorithm>

namespace sidelobe::io {
namespace {

/// The input as libsndfile sees it. No exception may pass through the library.
struct Stream {
    const Input& input;
    const Patch& patch;
    int64_t position = 0;
    std::exception_ptr failure;

    static sf_count_t length(void* self) { return static_cast<Stream*>(self)->input.size; }
    static sf_count_t tell(void* self) { return static_cast<Stream*>(self)->position; }

    static sf_count_t seek(sf_count_t offset, int whence, void* self) {
        Stream& stream = *static_cast<Stream*>(self);
        const int64_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? stream.position : length(self);
        constexpr sf_count_t reach = sf_count_t(1) << 60;
        return stream.position = std::clamp<int64_t>(origin + std::clamp(offset, -reach, reach), 0, reach);
    }

    static sf_count_t read(void* out, sf_count_t count, void* self) {
        Stream& stream = *static_cast<Stream*>(self);
        const std::span bytes(static_cast<std::byte*>(out), size_t(count));
        try {
            count = sf_count_t(stream.input.file.readSome(stream.position, bytes));
            stream.input.reached(std::min(stream.position, stream.input.size));
        } catch (...) {
            stream.failure = std::current_exception();
            return 0;
        }
        int64_t at = stream.patch.offset - stream.position;
        for (const char byte : stream.patch.bytes) {
            if (at >= 0 && at < count)
                bytes[size_t(at)] = std::byte(byte);
            ++at;
        }
        stream.position += count;
        return count;
    }
};

using SoundFile = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

SoundFile openSound(Stream& stream, SF_INFO& info) {
    SF_VIRTUAL_IO calls{Stream::length, Stream::seek, Stream::read, nullptr, Stream::tell};
    SoundFile sound(sf_open_virtual(&calls, SFM_READ, &info, &stream), sf_close);
    if (!sound)
        throw stream.input.error("cannot be decoded as audio: {}", sf_strerror(nullptr));
    return sound;
}

std::string formatName(int format) {
    SF_FORMAT_INFO info{.format = format};
    sf_command(nullptr, SFC_GET_FORMAT_INFO, &info, sizeof info);
    const std::string name = info.name ? info.name : "audio";
    return name.substr(0, name.find(" ("));
}

/// The smallest type that holds the decoded values exactly, and the bits that they use (0 for floats).
std::pair<NumberType, int> storageFor(int subtype) {
    switch (subtype) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8: return {NumberType::I16, 8};
    case SF_FORMAT_PCM_16:
    case SF_FORMAT_ALAC_16:
    case SF_FORMAT_IMA_ADPCM:
    case SF_FORMAT_MS_ADPCM:
    case SF_FORMAT_ULAW:
    case SF_FORMAT_ALAW: return {NumberType::I16, 16};
    case SF_FORMAT_ALAC_20: return {NumberType::I32, 20};
    case SF_FORMAT_PCM_24:
    case SF_FORMAT_ALAC_24: return {NumberType::I32, 24};
    case SF_FORMAT_PCM_32:
    case SF_FORMAT_ALAC_32: return {NumberType::I32, 32};
    case SF_FORMAT_DOUBLE: return {NumberType::F64, 0};
    default: return {NumberType::F32, 0};
    }
}

sf_count_t readFrames(SNDFILE* sound, NumberType type, void* out, sf_count_t frames) {
    switch (type) {
    case NumberType::I16: return sf_readf_short(sound, static_cast<short*>(out), frames);
    case NumberType::I32: return sf_readf_int(sound, static_cast<int*>(out), frames);
    case NumberType::F32: return sf_readf_float(sound, static_cast<float*>(out), frames);
    default: return sf_readf_double(sound, static_cast<double*>(out), frames);
    }
}

} // namespace

Recording decodeAudio(Input& input, const Patch& patch) {
    const ForeignCode foreign(input);
    Stream stream{input, patch};
    SF_INFO info{};
    const SoundFile sound = openSound(stream, info);
    const int subtype = info.format & SF_FORMAT_SUBMASK;
    const auto [type, bits] = storageFor(subtype);
    const int64_t frameBytes = int64_t(bytesOf(type)) * info.channels;

    std::vector<std::byte> block(1 << 20);
    int64_t frames = 0;
    bool damaged = false;
    while (const sf_count_t count =
               readFrames(sound.get(), type, block.data(), std::ssize(block) / frameBytes)) {
        damaged |= sf_error(sound.get()) != SF_ERR_NO_ERROR;
        input.cache.append(std::span(block).first(size_t(count * frameBytes)));
        frames += count;
    }
    if (stream.failure)
        std::rethrow_exception(stream.failure);

    Recording recording{.format = formatName(info.format & SF_FORMAT_TYPEMASK) + ", " + formatName(subtype)};
    // The library shortens an uncompressed file to what is there, and says so only in its log.
    std::string log(4096, '\0');
    sf_command(sound.get(), SFC_GET_LOG_INFO, log.data(), int(log.size()));
    const size_t samplesLine = std::min(log.find("SSND : "), log.find("Data Size   : "));
    if (frames < info.frames && info.frames != SF_COUNT_MAX)
        recording.warnings.push_back(cutShortWarning(frames, info.frames));
    else if (damaged || log.find("(should be", samplesLine) < log.find('\n', samplesLine))
        recording.warnings.push_back(
            fmt::format("The file is cut short or damaged. {} samples could be read.", frames));
    for (int index = 0; index < info.channels; ++index) {
        Channel channel{
            .source = interleavedSource(input.cache.path(), {type}, false, 0, frames, index, info.channels),
            .rateHz = info.samplerate};
        scaleToUnity(channel, bits);
        // G.711's largest codes.
        if (subtype == SF_FORMAT_ULAW || subtype == SF_FORMAT_ALAW)
            channel.clipLevel = (subtype == SF_FORMAT_ULAW ? 32124 : 32256) / 32768.0;
        recording.channels.push_back(std::move(channel));
    }
    return recording;
}

bool isCodedAudio(const Input& input) {
    const std::string_view head = input.head;
    if (head.starts_with("FORM"))
        return head.size() > 12 && head.substr(8, 3) == "AIF";
    return head.starts_with("OggS") || head.starts_with(".snd") ||
           head.starts_with(std::string_view("caff\0", 5)) || input.extension == "mp3";
}

Recording readCodedAudio(Input& input) {
    return decodeAudio(input, {});
}

} // namespace sidelobe::io
