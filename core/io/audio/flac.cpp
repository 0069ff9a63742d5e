#include "core/io/readers.h"

#include <FLAC/stream_decoder.h>

// libsndfile refuses FLAC of 12, 20 and 32 bits, so the reference decoder is used directly.

namespace sidelobe::io {
namespace {

/// What the decoder's callbacks share. No exception may pass through the library.
struct Decoding {
    Input& input;
    int64_t position = 0;
    int64_t frames = 0;
    int64_t declaredFrames = 0;
    std::optional<FLAC__FrameHeader> first;
    std::optional<int64_t> firstDamage;
    std::string pending;
    std::exception_ptr failure;

    NumberType type() const { return first->bits_per_sample <= 16 ? NumberType::I16 : NumberType::I32; }

    void flush() {
        input.cache.append(std::as_bytes(std::span(pending)));
        pending.clear();
    }

    /// Samples are stored with their top bit at the top of the word, as in a WAV file.
    template <class Stored>
    void interleave(const FLAC__int32* const planes[], size_t count) {
        const size_t channels = first->channels;
        const uint32_t shift = 8 * sizeof(Stored) - first->bits_per_sample;
        std::vector<Stored> samples(count * channels);
        for (size_t channel = 0; channel < channels; ++channel)
            for (size_t i = 0; i < count; ++i)
                samples[i * channels + channel] = Stored(uint32_t(planes[channel][i]) << shift);
        pending.append(reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(Stored));
    }

    void add(const FLAC__FrameHeader& header, const FLAC__int32* const planes[]) {
        first = first.value_or(header);
        if (header.channels != first->channels || header.bits_per_sample != first->bits_per_sample ||
            header.sample_rate != first->sample_rate)
            throw input.error("changes its rate, channels or bits at sample {}.", frames);
        if (type() == NumberType::I16)
            interleave<uint16_t>(planes, header.blocksize);
        else
            interleave<uint32_t>(planes, header.blocksize);
        frames += header.blocksize;
        if (pending.size() >= 1 << 20)
            flush();
    }
};

FLAC__StreamDecoderReadStatus onRead(const FLAC__StreamDecoder*, FLAC__byte out[], size_t* count,
                                     void* self) {
    Decoding& decoding = *static_cast<Decoding*>(self);
    try {
        decoding.input.reached(decoding.position);
        *count =
            decoding.input.file.readSome(decoding.position, std::as_writable_bytes(std::span(out, *count)));
    } catch (...) {
        decoding.failure = std::current_exception();
        return FLAC__STREAM_DECODER_READ_STATUS_ABORT;
    }
    decoding.position += int64_t(*count);
    return *count > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                      : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

FLAC__StreamDecoderWriteStatus onFrame(const FLAC__StreamDecoder*, const FLAC__Frame* frame,
                                       const FLAC__int32* const planes[], void* self) {
    Decoding& decoding = *static_cast<Decoding*>(self);
    try {
        decoding.add(frame->header, planes);
    } catch (...) {
        decoding.failure = std::current_exception();
        return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    }
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

void onMetadata(const FLAC__StreamDecoder*, const FLAC__StreamMetadata* metadata, void* self) {
    if (metadata->type == FLAC__METADATA_TYPE_STREAMINFO)
        static_cast<Decoding*>(self)->declaredFrames = int64_t(metadata->data.stream_info.total_samples);
}

void onDamage(const FLAC__StreamDecoder*, FLAC__StreamDecoderErrorStatus, void* self) {
    Decoding& decoding = *static_cast<Decoding*>(self);
    decoding.firstDamage = decoding.firstDamage.value_or(decoding.frames);
}

} // namespace

bool isFlac(const Input& input) {
    return input.head.starts_with("fLaC") || (input.head.starts_with("ID3") && input.extension == "flac");
}

Recording readFlac(Input& input) {
    const ForeignCode foreign(input);
    Decoding decoding{input};
    const std::unique_ptr<FLAC__StreamDecoder, decltype(&FLAC__stream_decoder_delete)> decoder(
        FLAC__stream_decoder_new(), FLAC__stream_decoder_delete);
    if (!decoder || FLAC__stream_decoder_init_stream(decoder.get(), onRead, nullptr, nullptr, nullptr,
                                                     nullptr, onFrame, onMetadata, onDamage,
                                                     &decoding) != FLAC__STREAM_DECODER_INIT_STATUS_OK)
        throw std::bad_alloc();
    FLAC__stream_decoder_process_until_end_of_stream(decoder.get());
    if (decoding.failure)
        std::rethrow_exception(decoding.failure);
    if (!decoding.first)
        throw input.error("is cut short or damaged: no FLAC frame in it can be decoded.");
    decoding.flush();

    const FLAC__FrameHeader& header = *decoding.first;
    Recording recording{.format = fmt::format("FLAC, {}-bit", header.bits_per_sample)};
    if (decoding.frames < decoding.declaredFrames)
        recording.warnings.push_back(cutShortWarning(decoding.frames, decoding.declaredFrames));
    if (decoding.firstDamage.value_or(decoding.frames) < decoding.frames)
        recording.warnings.push_back(fmt::format(
            "The file is damaged near sample {}. What could not be decoded is silent or left out.",
            *decoding.firstDamage));
    for (uint32_t index = 0; index < header.channels; ++index) {
        Channel channel{.source = interleavedSource(input.cache.path(), {decoding.type()}, false, 0,
                                                    decoding.frames, int(index), int(header.channels)),
                        .rateHz = header.sample_rate};
        scaleToUnity(channel, int(header.bits_per_sample));
        recording.channels.push_back(std::move(channel));
    }
    return recording;
}

} // namespace sidelobe::io
