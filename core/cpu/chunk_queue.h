#pragma once

#include "core/compute/frames_result.h"
#include "core/compute/schedule.h"
#include "core/cpu/row_pooling.h"
#include "core/dsp/fft_plan.h"

#include <condition_variable>
#include <map>
#include <mutex>

namespace sidelobe {

/// What one chunk adds to the columns that it shares with others, and to the envelope.
struct ChunkResult {
    struct Column {
        size_t output = 0;
        int64_t index = 0;
        int64_t frames = 0;
        std::vector<double> cells; ///< empty for a histogram
        /// In place of cells, for a long spectrum: one segment's powers in the FFT's order, and their scale.
        std::shared_ptr<const FftArray<float>> powers;
        double scale = 1;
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

    /// Columns of more rows are joined in stripes, by several threads at once.
    static constexpr int64_t stripeRows = 1 << 14;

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

    const RowPooling& pooling(size_t output) const { return poolings_[output]; }
    /// A chunk that holds all frames of a column fills these itself. The cells start out unset.
    double* cellsOf(size_t output, int64_t column) const;
    double& framesOf(size_t output, int64_t column) const;
    /// The most samples of a chunk.
    int64_t stepSamples() const { return std::max(chunkSamples_, schedule_.maxSegmentSamples()); }

private:
    /// The same share of the rows of every output.
    struct Stripe {
        int64_t nextChunk = 0;
        bool busy = false;
        std::vector<int64_t> columns; ///< for each output, the one that was joined last, or -1
        /// For each output, what rounding has lost of that column's sums. Single precision needs none.
        std::vector<std::vector<double>> carries;
    };

    struct Waiting {
        ChunkResult result;
        size_t stripesLeft = 0;
    };

    void merge(const ChunkResult::Column& column, size_t stripe);
    void mergeRest(const ChunkResult& result);

    const FramesJob& job_;
    const FramesLayout layout_;
    const std::span<double> out_;
    const int threads_;
    /// A few milliseconds of work: long beside its bookkeeping, short beside a cancel.
    const int64_t chunkSamples_;
    std::vector<RowPooling> poolings_;

    std::mutex mutex_;
    std::condition_variable merged_;
    Schedule schedule_;
    std::map<int64_t, Waiting> waiting_;
    std::vector<Stripe> stripes_;
    int64_t takenCount_ = 0;
    int64_t mergedCount_ = 0;
    bool abandoned_ = false;
};

} // namespace sidelobe
