#pragma once

#include "core/compute/frames_result.h"
#include "core/compute/schedule.h"

#include <condition_variable>
#include <map>
#include <mutex>

namespace sidelobe {

/// What one chunk adds to a job's result.
struct ChunkResult {
    struct Column {
        size_t output = 0;
        int64_t index = 0;
        int64_t frames = 0;
        std::vector<double> cells; ///< empty for a histogram
    };

    std::vector<Column> columns;
    int64_t firstEnvelopeColumn = 0;
    std::vector<double> envelope; ///< of stored numbers, as pairs of min and max
};

/// Hands a job's chunks to threads, and joins their results in the chunks' order, so that the sums do not
/// depend on which thread was quicker.
class ChunkQueue {
public:
    struct Task {
        int64_t index = 0;
        Chunk chunk;
    };

    ChunkQueue(const FramesJob& job, std::span<double> out, int threads);

    /// None when the job is done or abandoned.
    std::optional<Task> take();
    void deliver(const Task& task, ChunkResult result);
    /// Counts for each output; empty for those that are no histogram.
    void addHistograms(const std::vector<std::vector<int64_t>>& histograms);
    /// Ends the other threads' work after a failure.
    void abandon();
    /// Turns sums into means, once all threads are done.
    void finish();

    int64_t maxSegmentSamples() const { return schedule_.maxSegmentSamples(); }
    /// The most samples of a chunk.
    int64_t stepSamples() const { return std::max(chunkSamples_, maxSegmentSamples()); }

private:
    void merge(const ChunkResult& result);

    const FramesJob& job_;
    const FramesLayout layout_;
    const std::span<double> out_;
    const int64_t maxAhead_;
    /// A few milliseconds of work: long beside its bookkeeping, short beside a cancel.
    const int64_t chunkSamples_;

    std::mutex mutex_;
    std::condition_variable merged_;
    Schedule schedule_;
    std::map<int64_t, ChunkResult> waiting_;
    /// For each output, what rounding has lost of the sums of the column that was joined last.
    std::vector<std::vector<double>> carries_;
    int64_t takenCount_ = 0;
    int64_t mergedCount_ = 0;
    bool abandoned_ = false;
};

} // namespace sidelobe
