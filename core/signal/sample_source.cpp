#include "core/signal/sample_source.h"

namespace sidelobe {

int64_t SampleSource::sampleCount() const {
    int64_t count = 0;
    for (const Extent& extent : extents)
        count += extent.sampleCount;
    return count;
}

SampleSource interleavedSource(const Path& path, Encoding encoding, bool complex, int64_t byteOffset,
                               int64_t sampleCount, int channel, int channelCount) {
    SampleSource source{.path = absolutePath(path), .encoding = encoding, .complex = complex};
    source.extents = {{byteOffset + int64_t(channel) * source.sampleBytes(), sampleCount}};
    source.strideBytes = int64_t(channelCount) * source.sampleBytes();
    source.quadratureBytes = complex ? bytesOf(encoding.type) : 0;
    return source;
}

} // namespace sidelobe
