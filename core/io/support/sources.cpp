#include "core/io/support/sources.h"

#include "core/signal/block_reader.h"

#include <algorithm>

namespace sidelobe::io {
namespace {

constexpr int64_t samplesInABlock = 1 << 16;

} // namespace

void setLinearScale(SampleSource& source, double slope, double intercept) {
    source.gain = slope;
    source.zero = intercept == 0 ? 0 : -intercept / slope;
}

int64_t keepWithin(SampleSource& source, int64_t endOffset) {
    for (Extent& extent : source.extents) {
        const int64_t room = endOffset - extent.byteOffset - source.sampleBytes();
        extent.sampleCount =
            room < 0 ? 0 : std::clamp<int64_t>(extent.sampleCount, 0, room / source.strideBytes + 1);
    }
    return source.sampleCount();
}

void forEachBlock(const Input& input, const SampleSource& source,
                  const std::function<void(std::span<double>)>& use) {
    const int64_t total = source.sampleCount();
    const BlockReader reader(source);
    std::vector<double> values;
    for (int64_t done = 0; done < total; done += samplesInABlock) {
        input.control.throwIfStopped();
        values.resize(size_t(std::min(samplesInABlock, total - done) * source.parts()));
        reader.readValues(done, values);
        use(values);
    }
}

SampleSource mapped(Input& input, const SampleSource& source, const std::function<double(double)>& convert) {
    const int64_t total = source.sampleCount();
    input.cache.expect(8 * double(total) * source.parts());
    const int64_t start = input.cache.size();
    forEachBlock(input, source, [&](std::span<double> values) {
        std::ranges::transform(values, values.begin(), std::cref(convert));
        input.cache.append(std::as_bytes(values));
    });
    return interleavedSource(input.cache.path(), {NumberType::F64}, source.complex, start, total);
}

SampleSource joined(Input& input, std::span<const SampleSource> sources) {
    const int64_t start = input.cache.size();
    int64_t total = 0;
    for (const SampleSource& source : sources) {
        total += source.sampleCount();
        forEachBlock(input, source,
                     [&](std::span<double> values) { input.cache.append(std::as_bytes(values)); });
    }
    return interleavedSource(input.cache.path(), {NumberType::F64}, sources[0].complex, start, total);
}

SampleSource everySecond(SampleSource source, int place) {
    source.extents = {
        {source.extents.at(0).byteOffset + place * source.strideBytes, source.sampleCount() / 2}};
    source.strideBytes *= 2;
    return source;
}

SampleSource pairsAsIq(SampleSource source) {
    source.quadratureBytes = source.strideBytes;
    source = everySecond(std::move(source), 0);
    source.complex = true;
    return source;
}

SampleSource summed(Input& input, const SampleSource& one, const SampleSource& other) {
    const int64_t total = std::min(one.sampleCount(), other.sampleCount());
    input.cache.expect(8 * double(total));
    const int64_t start = input.cache.size();
    const BlockReader oneReader(one);
    const BlockReader otherReader(other);
    std::vector<double> sums;
    std::vector<double> added;
    for (int64_t done = 0; done < total; done += samplesInABlock) {
        input.control.throwIfStopped();
        sums.resize(size_t(std::min(samplesInABlock, total - done)));
        added.resize(sums.size());
        oneReader.readValues(done, sums);
        otherReader.readValues(done, added);
        std::ranges::transform(sums, added, sums.begin(), std::plus());
        input.cache.append(std::as_bytes(std::span(sums)));
    }
    return interleavedSource(input.cache.path(), {NumberType::F64}, false, start, total);
}

void ValueWriter::add(double value) {
    pending_.push_back(value);
    if (++count_ % samplesInABlock == 0)
        finish();
}

FileRange ValueWriter::finish() {
    input_.control.throwIfStopped();
    input_.cache.append(std::as_bytes(std::span(pending_)));
    pending_.clear();
    return {input_.cache.path(), start_, 8 * count_};
}

} // namespace sidelobe::io
