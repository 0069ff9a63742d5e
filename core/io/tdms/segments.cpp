#include "core/io/tdms/objects.h"
#include "core/signal/block_reader.h"
#include "core/signal/row_cache.h"

namespace sidelobe::io::tdms {
namespace {

constexpr int64_t leadInBytes = 28;
constexpr uint32_t hasMetadata = 1 << 1;
constexpr uint32_t hasNewList = 1 << 2;
constexpr uint32_t hasRawData = 1 << 3;
constexpr uint32_t isInterleaved = 1 << 5;
constexpr uint32_t isBigEndian = 1 << 6;

/// One channel's values within a chunk.
struct Run {
    Object* object = nullptr;
    int64_t offset = 0;
    int64_t stride = 0;
    int64_t count = 0;
};

struct ChunkLayout {
    std::vector<Run> runs;
    int64_t bytes = 0;
};

ChunkLayout layOutDaqmx(const Input& input, const std::vector<Object*>& listed) {
    std::vector<Object*> channels = listed;
    for (const Object* channel : listed)
        channels.insert(channels.end(), channel->scalers.begin(), channel->scalers.end());
    const std::vector<int64_t>& widths = channels[0]->index->daqmx->bufferWidths;
    std::vector<int64_t> lengths(widths.size());
    for (const Object* channel : channels) {
        const auto& place = channel->index->daqmx;
        if (!place || place->bufferWidths != widths)
            throw input.error("is damaged: the DAQmx channels of a segment disagree about their buffers.");
        lengths[place->buffer] = std::max(lengths[place->buffer], channel->index->count);
    }
    ChunkLayout layout;
    std::vector<int64_t> starts;
    for (size_t buffer = 0; buffer < widths.size(); ++buffer) {
        starts.push_back(layout.bytes);
        layout.bytes += lengths[buffer] * widths[buffer];
    }
    for (Object* channel : channels) {
        const DaqmxPlace& place = *channel->index->daqmx;
        layout.runs.push_back(
            {channel, starts[place.buffer] + place.byteOffset, widths[place.buffer], channel->index->count});
    }
    return layout;
}

ChunkLayout layOutChunk(const Input& input, const Objects& objects, bool interleaved) {
    std::vector<Object*> channels = objects.current;
    std::erase_if(channels,
                  [](const Object* object) { return !object->hasData || object->index->count == 0; });
    if (!channels.empty() && channels[0]->index->daqmx)
        return layOutDaqmx(input, channels);
    int64_t rowBytes = 0;
    for (const Object* channel : channels)
        rowBytes += channel->index->valueBytes;
    ChunkLayout layout;
    int64_t inRow = 0;
    for (Object* channel : channels) {
        const RawIndex& index = *channel->index;
        const bool uneven = interleaved && channels.size() > 1 &&
                            (index.count != channels[0]->index->count || index.valueBytes == 0);
        if (index.daqmx || uneven)
            throw input.error("is damaged: the channels of a segment do not fit together.");
        if (index.number)
            layout.runs.push_back({channel, interleaved ? inRow : layout.bytes,
                                   interleaved ? rowBytes : index.valueBytes, index.count});
        inRow += index.valueBytes;
        layout.bytes += index.chunkBytes;
    }
    return layout;
}

class SegmentReader {
public:
    SegmentReader(Input& input, Objects& objects) : input_(input), objects_(objects), cursor_(input.file) {}

    /// Returns false if the segment is not whole.
    bool readSegment() {
        const int64_t start = cursor_.position();
        cursor_.bigEndian = false;
        if (cursor_.bytes(4) != "TDSm")
            return false;
        const auto contents = cursor_.read<uint32_t>();
        cursor_.bigEndian = (contents & isBigEndian) != 0;
        cursor_.skip(4); // the version
        // A writer that crashed leaves all ones here.
        const int64_t declaredEnd = start + leadInBytes + cursor_.readSize();
        const int64_t dataStart = start + leadInBytes + cursor_.readSize();
        const int64_t end = std::min(declaredEnd, input_.size);
        if (dataStart > end)
            return false;
        const bool interleaved = (contents & isInterleaved) != 0;
        if ((contents & hasMetadata) != 0)
            readMetadata(input_, cursor_, (contents & hasNewList) != 0, objects_);
        if ((contents & hasMetadata) != 0 || interleaved != interleaved_)
            layout_ = layOutChunk(input_, objects_, interleaved);
        interleaved_ = interleaved;
        if ((contents & hasRawData) != 0 && layout_.bytes > 0)
            addChunks(dataStart, end, declaredEnd == end);
        cursor_.seek(end);
        input_.reached(end);
        return declaredEnd == end;
    }

    bool atEnd() const { return cursor_.remaining() == 0; }

    void finish() {
        const bool lasts = input_.memory == nullptr;
        RowCache rows = rowCache();
        const ReadingScope scope(&rows);
        for (const auto& object : objects_.all) {
            if (object->packed || object->parts.size() > 1 ||
                (lasts && extentCount_ > 1 << 16 && isScattered(*object) &&
                 object->parts[0].extents.size() > 256)) {
                pack(*object);
                object->parts = {*object->packed};
            }
        }
        // Finding very many segments takes a while, so the result is kept.
        if (lasts && extentCount_ > 1 << 14)
            input_.cache.path();
    }

private:
    void addChunks(int64_t start, int64_t end, bool whole) {
        const int64_t chunks = (end - start) / layout_.bytes;
        const int64_t restBytes = (end - start) % layout_.bytes;
        const int64_t restStart = end - restBytes;
        const bool sideBySide =
            !interleaved_ && !layout_.runs.empty() && !layout_.runs[0].object->index->daqmx;
        int64_t shortOffset = 0;
        for (const Run& run : layout_.runs) {
            if (run.count == 1 && chunks > 1)
                add(run, start + run.offset, chunks, layout_.bytes);
            else if (run.count * run.stride == layout_.bytes)
                add(run, start + run.offset, chunks * run.count, run.stride);
            else
                for (int64_t chunk = 0; chunk < chunks; ++chunk)
                    add(run, start + chunk * layout_.bytes + run.offset, run.count, run.stride);

            if (whole && sideBySide) {
                // A last chunk that was written short holds the same share of each channel.
                const auto count = int64_t(double(run.count) * double(restBytes) / double(layout_.bytes));
                add(run, restStart + shortOffset, std::min(count, (restBytes - shortOffset) / run.stride),
                    run.stride);
                shortOffset += count * run.stride;
            } else if (const int64_t room = restBytes - run.offset - run.object->index->valueBytes;
                       room >= 0) {
                add(run, restStart + run.offset, std::min(run.count, room / run.stride + 1), run.stride);
            }
        }
    }

    void add(const Run& run, int64_t offset, int64_t count, int64_t stride) {
        if (count <= 0)
            return;
        run.object->sampleCount += count;
        objects_.hasSamples = true;
        const RawIndex& index = *run.object->index;
        std::vector<SampleSource>& parts = run.object->parts;
        const Encoding encoding{*index.number, cursor_.bigEndian};
        if (parts.empty() || parts.back().strideBytes != stride || parts.back().encoding != encoding) {
            SampleSource& part =
                parts.emplace_back(interleavedSource(input_.path, encoding, index.complex, 0, 0));
            part.extents.clear();
            part.strideBytes = stride;
            extentCount_ += 32; // about its own size
        }
        // A big-endian time stamp has its seconds first. It is read as if they were last.
        const bool swapped = index.type == timestampType && cursor_.bigEndian;
        if (swapped)
            parts.back().quadratureBytes = -8;
        parts.back().extents.push_back({offset + (swapped ? 8 : 0), count});
        if (++extentCount_ > mostExtents_)
            packScattered();
    }

    static bool isScattered(const Object& object) {
        constexpr int64_t worthwhileBytes = 4096;
        const SampleSource* first = object.parts.empty() ? nullptr : &object.parts[0];
        return first && (object.parts.size() > 1 || first->sampleCount() * first->sampleBytes() <
                                                        worthwhileBytes * std::ssize(first->extents));
    }

    /// A logger may write a few samples at a time for weeks. Listing each run would fill the memory.
    void packScattered() {
        RowCache rows = rowCache();
        const ReadingScope scope(&rows);
        extentCount_ = 0;
        for (const auto& object : objects_.all) {
            if (isScattered(*object))
                pack(*object);
            extentCount_ += object->parts.empty() ? 0 : std::ssize(object->parts[0].extents);
        }
        mostExtents_ = std::max(mostExtents_, 2 * extentCount_);
    }

    /// Channels are packed whole, one after another, and share what they can of the reading.
    RowCache rowCache() const {
        std::vector<const SampleSource*> scattered;
        int64_t longest = 0;
        for (const auto& object : objects_.all) {
            if (!isScattered(*object))
                continue;
            for (const SampleSource& part : object->parts)
                scattered.push_back(&part);
            longest = std::max(longest, object->sampleCount);
        }
        return {scattered, RowCache::Use::Repeated, longest};
    }

    void pack(Object& object) {
        std::vector<std::byte> block;
        for (const SampleSource& part : object.parts) {
            if (!object.packed)
                object.packed =
                    interleavedSource(input_.cache.path(), {part.encoding.type}, part.complex, 0, 0);
            const BlockReader reader(part);
            const int64_t total = part.sampleCount();
            for (int64_t done = 0; done < total;) {
                input_.control.throwIfStopped();
                const int64_t count = std::min<int64_t>(1 << 18, total - done);
                block.resize(size_t(count * part.sampleBytes()));
                reader.readStored(done, block);
                const int64_t offset = input_.cache.append(block);
                Extent& last = object.packed->extents.back();
                if (last.byteOffset + last.sampleCount * part.sampleBytes() == offset)
                    last.sampleCount += count;
                else
                    object.packed->extents.push_back({offset, count});
                done += count;
            }
        }
        object.parts.clear();
    }

    Input& input_;
    Objects& objects_;
    ByteCursor cursor_;
    ChunkLayout layout_;
    bool interleaved_ = false;
    int64_t extentCount_ = 0;
    int64_t mostExtents_ = 1 << 20;
};

} // namespace

bool readSegments(Input& input, Objects& objects) {
    SegmentReader reader(input, objects);
    bool whole = true;
    try {
        while (whole && !reader.atEnd())
            whole = reader.readSegment();
    } catch (const CutShort&) {
        whole = false;
    }
    reader.finish();
    return whole;
}

} // namespace sidelobe::io::tdms
