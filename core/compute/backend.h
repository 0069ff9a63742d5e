#pragma once

#include "core/compute/control.h"
#include "core/compute/frames_result.h"
#include "core/compute/samples_job.h"
#include "core/compute/transform_job.h"

namespace sidelobe {

/// Something that can do the operations. Calls wait for the result, may come from several threads at once,
/// and throw Error or Cancelled. Work that should show partial results runs as several jobs.
class Backend {
public:
    virtual ~Backend() = default;

    /// Fills `out`, which is laid out as FramesLayout(job). The job must be valid.
    virtual Report frames(const FramesJob& job, std::span<double> out, const Control& control) = 0;

    /// `in` and `out` hold job.bytes() each, and are either the same memory or do not overlap.
    virtual Report transform(const TransformJob& job, const std::byte* in, std::byte* out,
                             const Control& control) = 0;

    /// Does the `map` and `filter` steps of a source. `out` holds job.resultSize() numbers.
    virtual Report samples(const SamplesJob& job, std::span<double> out, const Control& control) = 0;
};

/// Validates the job, and runs it into a new result.
FramesResult runFrames(Backend& backend, const FramesJob& job, const Control& control = {});

} // namespace sidelobe
