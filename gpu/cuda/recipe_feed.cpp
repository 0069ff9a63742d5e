#include "gpu/cuda/recipe_feed.h"

#include <algorithm>

namespace sidelobe::gpu {

RecipeFeed::RecipeFeed(Device& device, const SampleSource& source, Precision precision, int64_t leastSamples,
                       int64_t mostSamples, const Control& control)
    : context_(device, precision, control),
      // Several batches to a chunk, since the last one of each is part empty.
      chunkSamples_(std::max(leastSamples, std::min(mostSamples, 4 * context_.pieceSamples))),
      root_(stageOf(source, chunkSamples_, context_)) {}

RecipeFeed::~RecipeFeed() {
    context_.device.stream.drain();
}

void RecipeFeed::carve(Carver& carver) {
    context_.fftMemory = carver.take(context_.fftBytes);
    root_->carve(carver);
}

Samples RecipeFeed::samples(const Delivery& /*delivery*/, const Chunk& chunk) {
    return root_->fetch(chunk.firstSample, chunk.endSample);
}

} // namespace sidelobe::gpu
