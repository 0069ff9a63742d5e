#include "core/cpu/sample_buffer.h"

#include "core/base/stopwatch.h"
#include "core/signal/row_map.h"

#include <algorithm>
#include <cstring>

namespace sidelobe {
namespace {

/// Enough to repay a call to the system, and little enough for L2.
constexpr int64_t readBytes = 128 << 10;

/// The first sample, if they all lie in this process's memory just as a reader would give them.
const std::byte* placeOf(const SampleSource& source) {
    if (source.recipe || !source.file || source.file->ownMemory().empty() || source.extents.size() != 1 ||
        source.encoding.bigEndian || source.widenedFrom || isInterleaved(source) || hasPartsApart(source))
        return nullptr;
    const std::byte* const first = source.file->ownMemory().data() + source.extents[0].byteOffset;
    return reinterpret_cast<uintptr_t>(first) % bytesOf(source.encoding.type) == 0 ? first : nullptr;
}

} // namespace

SampleBuffer::SampleBuffer(const SampleSource& source, const std::optional<BlockReader>& reader,
                           Evaluation& evaluation, int64_t longestRange)
    : source_(source), reader_(reader), evaluation_(evaluation), inPlace_(placeOf(source)) {
    if (inPlace_ != nullptr)
        return;
    if (reader) {
        stored_.emplace(std::max(longestRange * source.sampleBytes(), readBytes));
    } else {
        unscaled_ = withoutScaling(source);
        derived_.emplace(unscaled_, evaluation);
    }
}

StoredSamples SampleBuffer::view(SampleRange range, int64_t wantedEnd) {
    if (derived_)
        return {reinterpret_cast<const std::byte*>(derived_->view(range.first, range.end).data()),
                NumberType::F64, source_.parts(), range.count()};
    const int64_t sampleBytes = source_.sampleBytes();
    if (inPlace_ != nullptr)
        return {inPlace_ + range.first * sampleBytes, source_.encoding.type, source_.parts(), range.count()};
    std::byte* const data = stored_->data();
    if (range.first < held_.first || range.end > held_.end) {
        const Stopwatch watch;
        const int64_t kept = range.first < held_.first ? 0 : std::max<int64_t>(held_.end - range.first, 0);
        if (kept > 0)
            std::memmove(data, data + (range.first - held_.first) * sampleBytes, kept * sampleBytes);
        // Whole multiples of the new samples leave no more to move next time than the ranges share.
        const int64_t step = range.count() - kept;
        const int64_t room = std::min(readBytes / sampleBytes, wantedEnd - range.first) - range.count();
        const int64_t end = range.end + std::max<int64_t>(room, 0) / step * step;
        held_ = {};
        reader_->readStored(range.first + kept,
                            {data + kept * sampleBytes, size_t((end - range.first - kept) * sampleBytes)});
        held_ = {range.first, end};
        evaluation_.readSeconds += watch.seconds();
    }
    return {data + (range.first - held_.first) * sampleBytes, source_.encoding.type, source_.parts(),
            range.count()};
}

} // namespace sidelobe
