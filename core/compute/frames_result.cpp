#include "core/compute/frames_result.h"

namespace sidelobe {

FramesLayout::FramesLayout(const FramesJob& job) {
    const auto take = [this](int64_t count) {
        size += size_t(count);
        return Range{size - size_t(count), size_t(count)};
    };
    for (const PooledOutput& output : job.outputs) {
        values.push_back(take(output.cells()));
        frameCounts.push_back(take(output.columns()));
    }
    envelope = take(job.envelopeColumns() * job.source.parts() * 2);
}

} // namespace sidelobe
