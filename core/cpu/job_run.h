#pragma once

#include "core/compute/job_list.h"

namespace sidelobe {

/// A job that is done in small steps, which threads take in order.
class JobRun {
public:
    /// Does a step on the thread of that number, and returns the seconds that it read. It may wait for
    /// earlier steps of its job.
    using Step = std::function<double(int thread)>;

    virtual ~JobRun() = default;
    /// Empty once all steps are taken, or the job is abandoned. One thread at a time calls this and taken().
    virtual Step take() = 0;
    /// The fraction of the job that the steps so far cover.
    virtual double taken() const = 0;
    /// The thread goes over to other jobs, so what it keeps for this one can go.
    virtual void leave(int thread) = 0;
    /// Ends all waiting, after a failure.
    virtual void abandon() = 0;
    /// Completes the result, once all steps are done and all threads have left.
    virtual void finish() = 0;
    /// How many samples of a source one step reads.
    virtual int64_t stepSamples() const = 0;
    /// For the job's report.
    virtual const char* path() const = 0;
};

/// What the jobs of a list share.
struct RunContext {
    int threads = 1;
    std::stop_token stop;
    /// The window of the last frames job in its precision, which the next one is likely to have too.
    std::shared_ptr<const void> lastPlan;
    const FramesJob* lastJob = nullptr;
};

std::unique_ptr<JobRun> runOf(const FramesJob& job, std::span<double> out, RunContext& context);
std::unique_ptr<JobRun> runOf(const ProductsJob& job, std::span<double> out, RunContext& context);
/// For a summary.
std::unique_ptr<JobRun> runOf(const SamplesJob& job, std::span<double> out, RunContext& context);

/// Each thread holds a few arrays of the FFT's size, so very large sizes get fewer threads.
int threadsThatFit(int threads, int64_t size);

/// How many frames are read at once, the most points of a segment, and the samples of a step. All are less
/// where rows are wide, so that the rows of one step can be kept for the other channels. They depend on the
/// job alone, and so does the rounding.
int pieceFramesOf(const SampleSource& source, int64_t size, int64_t hop);
int64_t segmentPointsOf(const FramesJob& job);
int64_t stepSamplesOf(const SampleSource& source);

} // namespace sidelobe
