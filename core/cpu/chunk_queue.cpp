#include "core/cpu/chunk_queue.h"

#include "core/cpu/job_run.h"

#include <algorithm>

namespace sidelobe {

ChunkQueue::ChunkQueue(const FramesJob& job, std::span<double> out, int threads)
    : job_(job), layout_(job), out_(out), maxAhead_(4 * threads), chunkSamples_(stepSamplesOf(job.source)),
      schedule_(job, segmentPointsOf(job.source, job.size(), job.grid.hop)), carries_(job.outputs.size()) {
    for (size_t output = 0; output < job.outputs.size(); ++output) {
        const auto values = layout_.values[output].of(out);
        const auto counts = layout_.frameCounts[output].of(out);
        std::fill(values.begin(), values.end(), emptyCell(job.outputs[output].pool));
        std::fill(counts.begin(), counts.end(), 0);
    }
    const auto envelope = layout_.envelope.of(out);
    for (size_t at = 0; at < envelope.size(); ++at)
        envelope[at] = at % 2 == 0 ? HUGE_VAL : -HUGE_VAL;
}

std::optional<ChunkQueue::Task> ChunkQueue::take() {
    std::unique_lock lock(mutex_);
    merged_.wait(lock, [&] { return abandoned_ || takenCount_ - mergedCount_ < maxAhead_; });
    if (abandoned_)
        return std::nullopt;
    const int64_t segmentPoints = std::max<int64_t>(job_.size(), 1) * schedule_.maxSegmentFrames();
    auto chunk = schedule_.next(chunkSamples_, std::clamp<int64_t>(chunkSamples_ / segmentPoints, 1, 32));
    if (!chunk)
        return std::nullopt;
    return Task{takenCount_++, std::move(*chunk)};
}

void ChunkQueue::deliver(const Task& task, ChunkResult result) {
    const std::scoped_lock lock(mutex_);
    waiting_.emplace(task.index, std::move(result));
    for (; !waiting_.empty() && waiting_.begin()->first == mergedCount_; ++mergedCount_)
        merge(waiting_.extract(waiting_.begin()).mapped());
    merged_.notify_all();
}

void ChunkQueue::merge(const ChunkResult& result) {
    for (const ChunkResult::Column& column : result.columns) {
        const Pool pool = job_.outputs[column.output].pool;
        const auto cells = layout_.values[column.output].of(out_).subspan(column.index * column.cells.size());
        double& frames = layout_.frameCounts[column.output].of(out_)[column.index];
        std::vector<double>& carries = carries_[column.output];
        if (frames == 0) {
            std::copy(column.cells.begin(), column.cells.end(), cells.begin());
            carries.clear();
        } else if (pool == Pool::Mean) {
            carries.resize(column.cells.size());
            for (size_t row = 0; row < column.cells.size(); ++row)
                addWithCarry(cells[row], carries[row], column.cells[row]);
        } else {
            for (size_t row = 0; row < column.cells.size(); ++row)
                cells[row] = join(pool, cells[row], column.cells[row]);
        }
        frames += double(column.frames);
    }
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
        double* cell = layout_.values[index].of(out_).data();
        for (const double frames : layout_.frameCounts[index].of(out_))
            for (int64_t row = 0; row < output.rows(); ++row, ++cell)
                *cell =
                    finishCell(output.pool, *cell, frames, output.rowEdges[row + 1] - output.rowEdges[row]);
    }
    finishEnvelope(job_.source, layout_.envelope.of(out_));
}

} // namespace sidelobe
