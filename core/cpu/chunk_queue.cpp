#include "core/cpu/chunk_queue.h"

#include "core/base/parallel.h"
#include "core/base/platform/heap.h"
#include "core/cpu/job_run.h"

#include <algorithm>
#include <utility>

namespace sidelobe {
namespace {

constexpr int64_t mostStripes = 64;
/// How many chunks each thread may be ahead of the slowest.
constexpr int64_t mostLead = 4;
constexpr int64_t cellsWorthAThread = 1 << 18;

} // namespace

ChunkQueue::ChunkQueue(const FramesJob& job, std::span<double> out, int threads)
    : job_(job), layout_(job), out_(out), threads_(threads), chunkSamples_(stepSamplesOf(job.source)),
      schedule_(job, segmentPointsOf(job)) {
    preferLargePages(out.data(), out.size_bytes());
    int64_t mostRows = 0;
    for (size_t index = 0; index < job.outputs.size(); ++index) {
        const PooledOutput& output = job.outputs[index];
        poolings_.emplace_back(job, output);
        mostRows = std::max(mostRows, output.rows());
        std::ranges::fill(layout_.frameCounts[index].of(out), 0);
        if (output.pool == Pool::Histogram)
            std::ranges::fill(layout_.values[index].of(out), 0);
    }
    stripes_.assign(std::clamp<int64_t>(mostRows / stripeRows, 1, mostStripes),
                    {.columns = std::vector<int64_t>(job.outputs.size(), -1),
                     .carries = std::vector<std::vector<double>>(job.outputs.size())});
    const auto envelope = layout_.envelope.of(out);
    for (size_t at = 0; at < envelope.size(); ++at)
        envelope[at] = at % 2 == 0 ? HUGE_VAL : -HUGE_VAL;
}

double* ChunkQueue::cellsOf(size_t output, int64_t column) const {
    return &layout_.values[output].of(out_)[column * job_.outputs[output].rows()];
}

double& ChunkQueue::framesOf(size_t output, int64_t column) const {
    return layout_.frameCounts[output].of(out_)[column];
}

std::optional<ChunkQueue::Task> ChunkQueue::take() {
    std::unique_lock lock(mutex_);
    merged_.wait(lock, [&] { return abandoned_ || takenCount_ - mergedCount_ < mostLead * threads_; });
    if (abandoned_)
        return std::nullopt;
    const int64_t segmentPoints = std::max<int64_t>(job_.size(), 1) * schedule_.maxSegmentFrames();
    auto chunk = schedule_.next(chunkSamples_, std::clamp<int64_t>(chunkSamples_ / segmentPoints, 1, 64));
    if (!chunk)
        return std::nullopt;
    return Task{takenCount_++, std::move(*chunk)};
}

void ChunkQueue::deliver(const Task& task, ChunkResult result) {
    std::unique_lock lock(mutex_);
    waiting_.emplace(task.index, Waiting{std::move(result), stripes_.size()});
    // A stripe that is busy is left to its thread, which looks for more when it is done.
    for (size_t index = 0; index < stripes_.size(); ++index) {
        Stripe& stripe = stripes_[index];
        while (!stripe.busy && waiting_.contains(stripe.nextChunk)) {
            const auto next = waiting_.find(stripe.nextChunk++);
            Waiting& waiting = next->second;
            stripe.busy = true;
            lock.unlock();
            for (const ChunkResult::Column& column : waiting.result.columns)
                merge(column, index);
            if (index == 0)
                mergeRest(waiting.result);
            lock.lock();
            stripe.busy = false;
            if (--waiting.stripesLeft > 0)
                continue;
            waiting_.erase(next);
            ++mergedCount_;
            merged_.notify_all();
        }
    }
}

void ChunkQueue::merge(const ChunkResult::Column& column, size_t stripe) {
    const PooledOutput& output = job_.outputs[column.output];
    if (output.pool == Pool::Histogram)
        return;
    const int64_t first = output.rows() * int64_t(stripe) / std::ssize(stripes_);
    const int64_t end = output.rows() * int64_t(stripe + 1) / std::ssize(stripes_);
    double* const cells = cellsOf(column.output, column.index);
    std::vector<double>& carries = stripes_[stripe].carries[column.output];
    if (std::exchange(stripes_[stripe].columns[column.output], column.index) != column.index) {
        std::fill(cells + first, cells + end, emptyCell(output.pool));
        carries.assign(output.pool == Pool::Mean && job_.precision == Precision::Double ? end - first : 0, 0);
    }
    if (column.powers) {
        poolings_[column.output].join(column.powers->data(), column.scale, first, end, cells);
    } else if (!carries.empty()) {
        for (int64_t row = first; row < end; ++row)
            addWithCarry(cells[row], carries[row - first], column.cells[row]);
    } else {
        joinCells(output.pool, std::span(column.cells).subspan(first, end - first), cells + first);
    }
}

void ChunkQueue::mergeRest(const ChunkResult& result) {
    for (const ChunkResult::Column& column : result.columns)
        framesOf(column.output, column.index) += double(column.frames);
    const auto envelope =
        layout_.envelope.of(out_).subspan(result.firstEnvelopeColumn * 2 * job_.source.parts());
    for (size_t at = 0; at < result.envelope.size(); ++at)
        envelope[at] = join(at % 2 == 0 ? Pool::Min : Pool::Max, envelope[at], result.envelope[at]);
}

void ChunkQueue::addHistograms(const std::vector<std::vector<int64_t>>& histograms) {
    const std::scoped_lock lock(mutex_);
    for (size_t output = 0; output < histograms.size(); ++output)
        for (size_t cell = 0; cell < histograms[output].size(); ++cell)
            layout_.values[output].of(out_)[cell] += double(histograms[output][cell]);
}

void ChunkQueue::abandon() {
    const std::scoped_lock lock(mutex_);
    abandoned_ = true;
    merged_.notify_all();
}

void ChunkQueue::finish() {
    for (size_t index = 0; index < job_.outputs.size(); ++index) {
        const PooledOutput& output = job_.outputs[index];
        if (output.pool == Pool::Histogram)
            continue;
        const bool isMean = output.pool == Pool::Mean;
        const int64_t shares =
            std::clamp<int64_t>(isMean ? output.cells() / cellsWorthAThread : 1, 1, threads_);
        runOnThreads(int(shares), [&](int share) {
            const int64_t first = output.rows() * share / shares;
            const int64_t end = output.rows() * (share + 1) / shares;
            for (int64_t column = 0; column < output.columns(); ++column) {
                const double frames = framesOf(index, column);
                double* const cells = cellsOf(index, column);
                if (frames == 0)
                    std::fill(cells + first, cells + end, NAN);
                for (int64_t row = first; row < end && frames > 0 && isMean; ++row)
                    cells[row] = finishCell(Pool::Mean, cells[row], frames,
                                            output.rowEdges[row + 1] - output.rowEdges[row]);
            }
        });
    }
    finishEnvelope(job_.source, layout_.envelope.of(out_));
}

} // namespace sidelobe
