#include "core/io/audio/wav_chunks.h"

#include "core/io/support/byte_cursor.h"
#include "core/io/support/limits.h"

namespace sidelobe::io {
namespace {

struct Chunk {
    std::string name;
    int64_t offset = 0; ///< of its content
    int64_t bytes = 0;
};

class ChunkWalker {
public:
    explicit ChunkWalker(const Input& input)
        : cursor(input.file), wave64(input.head.starts_with("riff")), fileBytes_(input.size) {
        cursor.bigEndian = input.head.starts_with("RIFX");
    }

    ByteCursor cursor;
    const bool wave64;

    /// Wave64 names a chunk by a GUID that starts with the usual four letters, and counts its header too.
    std::optional<Chunk> chunkAt(int64_t position) {
        const int64_t headerBytes = wave64 ? 24 : 8;
        if (position + headerBytes > fileBytes_)
            return std::nullopt;
        cursor.seek(position);
        Chunk chunk{std::string(cursor.bytes(wave64 ? 16 : 4).substr(0, 4)), position + headerBytes};
        chunk.bytes =
            wave64 ? std::max<int64_t>(0, cursor.readSize() - headerBytes) : cursor.read<uint32_t>();
        return chunk;
    }

    /// Where the next chunk starts, after content that ends at `end`. Some writers leave out the padding.
    int64_t after(int64_t end) {
        if (wave64)
            return (end + 7) / 8 * 8;
        return end % 2 != 0 && (isPlausible(end + 1) || !isPlausible(end)) ? end + 1 : end;
    }

    /// Whether the file ends at `end`, or goes on with chunks or a tag rather than with samples.
    bool samplesEndAt(int64_t end) {
        int64_t position = after(end);
        for (int count = 0; count < 3; ++count) {
            const auto chunk = chunkAt(position);
            if (!chunk)
                return true;
            for (const char* known : {"LIST", "list", "id3 ", "ID3", "TAG", "cue ", "bext", "iXML", "JUNK"})
                if (chunk->name.starts_with(known))
                    return true;
            if (!isPlausible(position))
                return false;
            position = after(chunk->offset + chunk->bytes);
        }
        return true;
    }

private:
    bool isPlausible(int64_t position) {
        const auto chunk = chunkAt(position);
        const auto printable = [](char letter) { return letter >= ' ' && letter <= 'z'; };
        return chunk && (wave64 || std::ranges::all_of(chunk->name, printable)) &&
               (chunk->offset + chunk->bytes <= fileBytes_ || chunk->name == "data");
    }

    int64_t fileBytes_;
};

/// A recorder that crashes leaves a size that is zero or stale, and one that runs long lets it wrap.
int64_t trueDataBytes(ChunkWalker& walker, const Chunk& data, int64_t fileBytes) {
    const int64_t available = fileBytes - data.offset;
    if (data.bytes >= available)
        return available;
    constexpr int64_t wrap = int64_t(1) << 32;
    const int64_t unwrapped = data.bytes + (available - data.bytes) / wrap * wrap;
    if (walker.samplesEndAt(data.offset + unwrapped))
        return unwrapped;
    // Bytes that the RIFF size covers, or that fill up a disk sector, are not samples.
    constexpr int64_t sectorBytes = 512;
    const bool covered = !walker.wave64 && walker.cursor.readAt<uint32_t>(4) + int64_t(8) == fileBytes;
    const bool padded = available - data.bytes < sectorBytes;
    return data.bytes > 0 && unwrapped == data.bytes && (covered || padded) ? data.bytes : available;
}

} // namespace

WavChunks findWavChunks(Input& input) {
    ChunkWalker walker(input);
    const bool rf64 = input.head.starts_with("RF64") || input.head.starts_with("BW64");
    WavChunks found{.container = walker.wave64 ? "Wave64" : "WAV", .bigEndian = walker.cursor.bigEndian};
    if (rf64)
        found.container = "RF64";

    std::optional<int64_t> longDataBytes;
    int64_t position = walker.wave64 ? 40 : 12;
    double gpsSeconds = 0;
    for (int64_t count = 0; count < limits::objects + 2 * std::ssize(found.data); ++count) {
        auto chunk = walker.chunkAt(position);
        if (!chunk)
            break;
        constexpr int64_t mostNeeded = 1 << 16;
        if (chunk->name == "fmt " && found.format.empty()) {
            found.format = bytesAt(input.file, chunk->offset, std::min(chunk->bytes, mostNeeded));
        } else if (chunk->name == "auxi") {
            found.auxiliary = bytesAt(input.file, chunk->offset, std::min(chunk->bytes, mostNeeded));
        } else if (chunk->name == "LIST" && bytesAt(input.file, chunk->offset, 8) == "SLOBjson") {
            constexpr int64_t headerBytes = 12;
            found.description = bytesAt(input.file, chunk->offset + headerBytes,
                                        std::min(chunk->bytes - headerBytes, limits::metadataBytes));
        } else if (chunk->name == "ds64") {
            walker.cursor.seek(chunk->offset + 8);
            longDataBytes = walker.cursor.readSize();
        } else if (chunk->name == "data" && found.dataOffset == 0) {
            if (longDataBytes && (chunk->bytes == 0xffffffff || *longDataBytes > 0))
                chunk->bytes = *longDataBytes;
            found.dataOffset = chunk->offset;
            found.declaredBytes = chunk->bytes;
            found.dataBytes = chunk->bytes = trueDataBytes(walker, *chunk, input.size);
            found.data.push_back({chunk->offset, chunk->bytes, gpsSeconds});
        } else if (chunk->name == "data" && chunk->bytes > 0) {
            found.tooMany = found.data.size() == limits::wavChunks;
            if (found.tooMany)
                break;
            found.data.push_back(
                {chunk->offset, std::min(chunk->bytes, input.size - chunk->offset), gpsSeconds});
            found.declaredBytes += chunk->bytes;
            found.dataBytes += found.data.back().bytes;
            input.reached(chunk->offset);
        } else if (chunk->name == "kiwi" && chunk->offset + 10 <= input.size) {
            gpsSeconds = walker.cursor.readAt<uint32_t>(chunk->offset + 2);
            gpsSeconds += 1e-9 * walker.cursor.read<uint32_t>();
        }
        position = walker.after(chunk->offset + chunk->bytes);
    }
    if (found.format.size() < 16)
        throw input.error("is cut short or damaged: it has no whole format chunk.");
    if (found.dataOffset == 0)
        throw input.error("is cut short or damaged: it has no data chunk.");
    // Finding very many chunks takes a while, so the result is kept.
    if (found.data.size() > 1 << 14)
        input.cache.path();
    return found;
}

} // namespace sidelobe::io
