#include "core/live/output/plain_writer.h"

#include "core/io/export/signal_headers.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

constexpr int64_t max32 = 0xffffffff;
constexpr int64_t riffHeadBytes = 12;
constexpr int64_t chunkHeadBytes = 8;
constexpr int64_t sizesBytes = 28;
/// Beside the chunks: the head of the file, the sizes, and the heads of those, the padding and the samples.
constexpr int64_t frameworkBytes = riffHeadBytes + sizesBytes + 3 * chunkHeadBytes;
/// For the annotations that come later.
constexpr int64_t roomyHeaderBytes = 4096;

template <class Number>
std::string stored(int64_t value) {
    const auto number = Number(value);
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string chunksOf(const SignalHeader& header) {
    std::vector<std::string> knownWarnings;
    const std::string whole = wavHeader(header, knownWarnings);
    return whole.substr(riffHeadBytes, whole.size() - riffHeadBytes - chunkHeadBytes);
}

} // namespace

void RawWriter::skip(int64_t frames) {
    const int64_t step = std::min(frames, (1 << 20) / format_.frameBytes());
    const auto fill = [&]<class Real>(Real missing) {
        const std::vector<Real> block(step * format_.frameBytes() / sizeof(Real), missing);
        for (; frames > 0; frames -= step)
            store(std::as_bytes(std::span(block)).first(std::min(step, frames) * format_.frameBytes()));
    };
    if (format_.type == NumberType::F64)
        fill(std::nan(""));
    else
        fill(std::nanf(""));
}

WavWriter::WavWriter(const Path& path, const StreamFormat& format, const StartTime& start,
                     const std::vector<Annotation>& annotations)
    : RawWriter(path, format, start) {
    header_.annotations = annotations;
    chunks_ = chunksOf(header_);
    // The samples start at a multiple of 8 where the chunks let them.
    endByte_ = headerBytes_ = std::max((frameworkBytes + std::ssize(chunks_) + 7) / 8 * 8,
                                       annotations.empty() ? 0 : roomyHeaderBytes);
    WavWriter::resized();
}

void WavWriter::annotate(const std::vector<Annotation>& annotations) {
    header_.annotations = annotations;
    if (std::string chunks = chunksOf(header_); frameworkBytes + std::ssize(chunks) <= headerBytes_) {
        chunks_ = std::move(chunks);
        resized();
    }
}

void WavWriter::resized() {
    const int64_t riffBytes = endByte_ - chunkHeadBytes;
    const int64_t dataBytes = endByte_ - headerBytes_;
    const bool large = riffBytes >= max32;
    // EBU Tech 3306: a JUNK chunk keeps the room in which a ds64 chunk later gives the sizes.
    std::string header = (large ? "RF64" : "RIFF") + stored<uint32_t>(std::min(riffBytes, max32)) + "WAVE" +
                         (large ? "ds64" : "JUNK") + stored<uint32_t>(sizesBytes);
    if (large)
        header += stored<int64_t>(riffBytes) + stored<int64_t>(dataBytes) + stored<int64_t>(frames_);
    header.resize(riffHeadBytes + chunkHeadBytes + sizesBytes);
    header += chunks_;
    // Floats end with a fact chunk, which counts the frames.
    if (isFloat(format_.type))
        header.replace(header.size() - 4, 4, stored<uint32_t>(std::min(frames_, max32)));
    header += "JUNK" + stored<uint32_t>(headerBytes_ - frameworkBytes - std::ssize(chunks_));
    header.resize(headerBytes_ - chunkHeadBytes);
    data_.writeAt(0, header + "data" + stored<uint32_t>(large ? max32 : dataBytes));
}

} // namespace sidelobe
