#include "tests/reference/reference.h"

#include <fstream>

namespace sidelobe::reference {

std::vector<StoredSignal> interleave(const Path& path, std::vector<StoredSignal> channels,
                                     int64_t segmentRows) {
    std::vector<std::string> own;
    int64_t stride = 0;
    for (const StoredSignal& channel : channels) {
        std::ifstream file(channel.source.path, std::ios::binary);
        file.seekg(channel.source.extents[0].byteOffset);
        own.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
        stride += channel.source.sampleBytes();
    }
    const int64_t rows = channels[0].source.sampleCount();
    for (StoredSignal& channel : channels) {
        channel.source.path = path;
        channel.source.strideBytes = stride;
        channel.source.extents.clear();
    }
    std::string bytes;
    for (int64_t row = 0; row < rows; ++row) {
        const bool startsSegment = row % segmentRows == 0;
        bytes.append(startsSegment ? 1 + row % 7 : 0, 'h');
        for (size_t index = 0; index < channels.size(); ++index) {
            SampleSource& source = channels[index].source;
            if (startsSegment)
                source.extents.push_back({std::ssize(bytes), std::min(segmentRows, rows - row)});
            bytes.append(own[index], row * source.sampleBytes(), source.sampleBytes());
        }
    }
    std::ofstream(path, std::ios::binary) << bytes;
    return channels;
}

} // namespace sidelobe::reference
