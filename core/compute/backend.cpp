#include "core/compute/backend.h"

namespace sidelobe {

FramesResult runFrames(Backend& backend, const FramesJob& job, const Control& control) {
    validate(job);
    FramesResult result{.layout = FramesLayout(job)};
    result.data.resize(result.layout.size);
    result.report = backend.frames(job, result.data, control);
    return result;
}

} // namespace sidelobe
