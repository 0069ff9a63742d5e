#pragma once

#include "core/compute/control.h"
#include "core/compute/frames_result.h"
#include "core/compute/samples_job.h"
#include "core/compute/transform_job.h"

#include <variant>

namespace sidelobe {

struct ProductsJob;

/// One job of a list, and where its result goes.
struct ListedJob {
    std::variant<const FramesJob*, const SamplesJob*, const ProductsJob*> job;
    std::span<double> out;
};

/// Something that can do the operations. Calls wait for the result, may come from several threads at once,
/// and throw Error or Cancelled. Work that should show partial results runs as several jobs.
class Backend {
public:
    virtual ~Backend() = default;

    /// Fills `out`, which is laid out as FramesLayout(job). The job must be valid.
    virtual JobReport frames(const FramesJob& job, std::span<double> out, const Control& control) = 0;

    /// Fills `out`, which is laid out as ProductsLayout(job). The job must be valid.
    virtual JobReport products(const ProductsJob& job, std::span<double> out, const Control& control) = 0;

    /// `in` and `out` hold job.bytes() each, and are either the same memory or do not overlap.
    virtual JobReport transform(const TransformJob& job, const std::byte* in, std::byte* out,
                                const Control& control) = 0;

    /// Does the steps of a source's recipe. `out` holds job.resultSize() numbers.
    virtual JobReport samples(const SamplesJob& job, std::span<double> out, const Control& control) = 0;

    /// Does one or more jobs in one reading of their files, and fails if any of them does. There is a report
    /// for each, and their times add up to that of the call. By default they run one after another.
    virtual std::vector<JobReport> together(std::span<const ListedJob> jobs, const Control& control);

protected:
    /// For a back end whose other operations rest on together().
    JobReport asList(const ListedJob& job, const Control& control);
};

/// Validates the job, and runs it into a new result.
FramesResult runFrames(Backend& backend, const FramesJob& job, const Control& control = {});

} // namespace sidelobe
