#include "gpu/cuda/feed.h"

#include <algorithm>

namespace sidelobe::gpu {
namespace {

int64_t usualChunkSamples(const SampleSource& source, const StageContext& context) {
    // Several batches to a chunk, since the last one of each is part empty.
    if (source.recipe)
        return 4 * context.pieceSamples;
    return int64_t(std::min<size_t>(64 << 20, context.device.memory.limitBytes() / 16)) /
           source.sampleBytes();
}

} // namespace

Feed::Feed(Supply& supply, const SampleSource& source, Precision precision, const Course& course)
    : context_(supply, precision), derived_(source.recipe != nullptr), range_(course.range),
      capacity_(std::max(course.leastSamples, std::min(range_.count(), usualChunkSamples(source, context_)))),
      stepSamples_(std::clamp(supply.stepSamples(source), course.leastSamples, capacity_)),
      root_(stageOf(source, capacity_, context_)) {
    if (!derived_)
        context_.reach = {course.sparse ? 0 : range_.end, course.sparse};
}

void Feed::carve(Carver& carver) {
    context_.fftMemory = carver.borrow(context_.fftBytes);
    root_->carve(carver);
}

std::optional<size_t> Feed::ring() const {
    for (const size_t source : context_.stored)
        if (const std::optional<size_t> ring = context_.supply.ringOf(source))
            return ring;
    return std::nullopt;
}

Samples Feed::fetch(SampleRange chunk, DeviceTimer* computing) {
    if (computing != nullptr && derived_)
        computing->start(context_.device.stream);
    const Samples samples = root_->fetch(chunk.first, chunk.end);
    if (computing != nullptr && !derived_)
        computing->start(context_.device.stream);
    return samples;
}

} // namespace sidelobe::gpu
