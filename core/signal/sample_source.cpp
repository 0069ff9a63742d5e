#include "core/signal/sample_source.h"

#include <algorithm>

namespace sidelobe {
namespace {

class MemorySupplier final : public Supplier {
public:
    MemorySupplier(std::span<const double> values, int parts) : values_(values), parts_(parts) {}

    void read(int64_t first, std::span<double> out) const override {
        std::ranges::copy(values_.subspan(first * parts_, out.size()), out.begin());
    }

private:
    std::span<const double> values_;
    int parts_;
};

} // namespace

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

SampleSource withoutScaling(SampleSource source) {
    source.zero = 0;
    source.gain = 1;
    return source;
}

SampleSource suppliedSource(std::shared_ptr<const Supplier> supplier, bool complex, int64_t sampleCount) {
    return {.extents = {{0, sampleCount}},
            .encoding = {NumberType::F64},
            .complex = complex,
            .supplier = std::move(supplier)};
}

SampleSource memorySource(std::span<const double> values, bool complex) {
    const int parts = complex ? 2 : 1;
    return suppliedSource(std::make_shared<MemorySupplier>(values, parts), complex,
                          std::ssize(values) / parts);
}

} // namespace sidelobe
