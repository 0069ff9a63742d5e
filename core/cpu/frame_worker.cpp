#include "core/cpu/frame_worker.h"

#include "core/cpu/job_run.h"

#include <algorithm>
#include <utility>

namespace sidelobe {
namespace {

constexpr int64_t envelopeStepSamples = 1 << 15;
constexpr std::array segmentPools{Pool::Mean, Pool::Max, Pool::Min};

void countLevels(const FramesJob& job, const PooledOutput& output, const auto* powers, double scale,
                 int64_t* counts) {
    const BinScale bins = binScaleOf(job, output);
    const LevelFinder levelOf = levelFinder(output.levels.lowDb, output.levels.highDb, output.levels.count);
    const int64_t rows = output.rows();
    for (int64_t row = 0; row < rows; ++row)
        for (int64_t bin = output.rowEdges[row], end = output.rowEdges[row + 1]; bin < end; ++bin)
            ++counts[levelOf(scale * binPower(powers, bin, bins)) * rows + row];
}

} // namespace

template <class Real>
FrameWorker<Real>::FrameWorker(SharedFrames<Real>& shared, const ChunkQueue& queue)
    : shared_(shared), queue_(queue),
      pieceFrames_(job_.grid.hop > job_.size() ? 1 : pieceFramesOf(job_.source, job_.size(), job_.grid.hop)),
      evaluation_{job_.precision, shared.stop} {
    for (const Pool kind : segmentPools)
        if (needsSegmentPool(job_, kind))
            powers_.at(size_t(kind)).emplace(shared.plan->powerNumbers());
    for (const PooledOutput& output : job_.outputs)
        histograms_.emplace_back(output.pool == Pool::Histogram ? output.cells() : 0);
}

template <class Real>
ChunkResult FrameWorker<Real>::run(const Chunk& chunk) {
    chunk_ = &chunk;
    if (chunk.envelopeFirst < chunk.envelopeEnd)
        result_.firstEnvelopeColumn = columnOf(job_.envelopeEdges, chunk.envelopeFirst);
    envelopeAt_ = chunk.envelopeFirst;
    openColumns_.assign(job_.outputs.size(), -1);

    for (const Segment& segment : chunk.segments) {
        firstFrame_ = segment.firstFrame;
        for (int done = 0; done < segment.frames; done += pieceFrames_) {
            if (shared_.stop.stop_requested())
                throw Cancelled();
            const int frames = std::min(pieceFrames_, segment.frames - done);
            const int64_t first = segment.firstSample + done * job_.grid.hop;
            if (const auto samples = read({first, first + (frames - 1) * job_.grid.hop + job_.size()}))
                takeFrames(*samples, frames);
        }
        // So a job of one large frame never holds these arrays and its result at once.
        if (chunk.progress == 1 && &segment == &chunk.segments.back()) {
            samples_.reset();
            fft_.reset();
        }
        pool();
    }
    while (envelopeAt_ < chunk.envelopeEnd)
        read({envelopeAt_, std::min(envelopeAt_ + envelopeStepSamples, chunk.envelopeEnd)});
    return std::exchange(result_, {});
}

template <class Real>
std::optional<StoredSamples> FrameWorker<Real>::read(SampleRange range) {
    const int64_t envelopeFirst = envelopeAt_;
    envelopeAt_ = std::clamp(range.end, envelopeAt_, chunk_->envelopeEnd);
    if (shared_.reader && shared_.reader->isGap(range))
        return std::nullopt;
    if (!samples_)
        samples_.emplace(job_.source, shared_.reader, evaluation_,
                         std::max((pieceFrames_ - 1) * job_.grid.hop + job_.size(), envelopeStepSamples));
    const StoredSamples samples = samples_->view(range, chunk_->endSample);
    if (envelopeFirst < envelopeAt_)
        takeEnvelope(samples.slice(envelopeFirst - range.first, envelopeAt_ - envelopeFirst), envelopeFirst);
    return samples;
}

template <class Real>
void FrameWorker<Real>::takeEnvelope(const StoredSamples& samples, int64_t first) {
    const int64_t end = first + samples.count;
    for (int64_t at = first, column = columnOf(job_.envelopeEdges, first); at < end; ++column) {
        const size_t offset = (column - result_.firstEnvelopeColumn) * 2 * samples.parts;
        while (result_.envelope.size() < offset + 2 * samples.parts)
            result_.envelope.insert(result_.envelope.end(), {HUGE_VAL, -HUGE_VAL});
        const int64_t count = std::min(end, job_.envelopeEdges[column + 1]) - at;
        loops_.widenRange(samples.slice(at - first, count), &result_.envelope[offset]);
        at += count;
    }
}

template <class Real>
void FrameWorker<Real>::takeFrames(const StoredSamples& samples, int frames) {
    const auto frameAt = [&](int frame) { return samples.slice(frame * job_.grid.hop, job_.size()); };
    if (needsBlockScale(samples.type)) {
        const Peaks peaks = peaksOf(samples, job_.size(), job_.source.zero);
        if (frames > 1 && isDwarfed(peaks.least, peaks.greatest)) {
            for (int frame = 0; frame < frames; ++frame)
                takeFrames(frameAt(frame), 1);
            return;
        }
        scaleFor(peaks, samples.type);
    }
    if (!fft_)
        fft_.emplace(*shared_.plan);
    const auto arrayOf = [&](Pool kind) {
        const std::optional<FftArray<Real>>& array = powers_.at(size_t(kind));
        return array ? array->data() : nullptr;
    };
    const SegmentPowers<Real> powers{arrayOf(Pool::Mean), arrayOf(Pool::Max), arrayOf(Pool::Min)};
    if (finiteFrames_ == 0)
        loops_.clear(shared_.plan->powerNumbers(), powers);
    const double scale = std::ldexp(1.0, exponent_);
    for (int frame = 0; frame < frames; ++frame) {
        const StoredSamples own = frameAt(frame);
        const auto zeros =
            job_.removeMean ? loops_.mean(own) : std::array{job_.source.zero, job_.source.zero};
        finiteFrames_ += fft_->addPowers({own, zeros, scale}, powers) ? 1 : 0;
    }
}

template <class Real>
void FrameWorker<Real>::scaleFor(const Peaks& peaks, NumberType type) {
    // These leave the sums of the largest FFT their room above, and as much below as isDwarfed() does.
    const bool suits =
        std::ldexp(peaks.greatest, exponent_) < 0x1p25 && std::ldexp(peaks.least, exponent_) >= 0x1p-30;
    const int exponent = blockExponent(peaks.greatest, type == NumberType::F32);
    if (finiteFrames_ > 0 && (suits || exponent == exponent_))
        return;
    pool();
    exponent_ = exponent;
}

template <class Real>
void FrameWorker<Real>::pool() {
    if (finiteFrames_ == 0)
        return;
    for (const Pool kind : segmentPools) {
        const std::optional<FftArray<Real>>& powers = powers_.at(size_t(kind));
        if (!powers)
            continue;
        if (!ordered_)
            ordered_ = shared_.spares.take(shared_.plan->bins());
        putInOrder(*shared_.plan, powers->data(), ordered_->data());
        for (size_t index = 0; index < job_.outputs.size(); ++index)
            if (segmentPool(job_.outputs[index].pool) == kind)
                poolInto(index, ordered_->data());
        // The chunk's result may have taken them, and no other thread has seen that yet.
        if (ordered_.use_count() > 1)
            ordered_.reset();
    }
    finiteFrames_ = 0;
}

template <class Real>
void FrameWorker<Real>::poolInto(size_t outputIndex, const Real* powers) {
    const PooledOutput& output = job_.outputs[outputIndex];
    const int64_t column = columnOf(output.columnEdges, firstFrame_);
    if (column < 0)
        return;
    const double scale = blockPowerScale(exponent_, job_.source.gain);
    const bool isHistogram = output.pool == Pool::Histogram;
    const int64_t rows = isHistogram ? 0 : output.rows();
    const Segment& last = chunk_->segments.back();
    if (!isHistogram && output.columnEdges[column] >= chunk_->segments.front().firstFrame &&
        output.columnEdges[column + 1] <= last.firstFrame + last.frames) {
        double* const cells = queue_.cellsOf(outputIndex, column);
        double& frames = queue_.framesOf(outputIndex, column);
        if (frames == 0)
            std::fill_n(cells, rows, emptyCell(output.pool));
        frames += finiteFrames_;
        queue_.pooling(outputIndex).join(powers, scale, 0, rows, cells);
        return;
    }
    if constexpr (std::is_same_v<Real, float>) {
        // Cells of its own would cost a long spectrum more than its FFTs.
        if (rows > ChunkQueue::stripeRows) {
            result_.columns.push_back({outputIndex, column, finiteFrames_, {}, ordered_, scale});
            return;
        }
    }
    int64_t& open = openColumns_[outputIndex];
    if (open < 0 || result_.columns[open].index != column) {
        open = std::ssize(result_.columns);
        result_.columns.push_back(
            {outputIndex, column, 0, std::vector<double>(rows, emptyCell(output.pool))});
    }
    result_.columns[open].frames += finiteFrames_;
    if (isHistogram)
        countLevels(job_, output, powers, scale, histograms_[outputIndex].data());
    else
        queue_.pooling(outputIndex).join(powers, scale, 0, rows, result_.columns[open].cells.data());
}

template class FrameWorker<float>;
template class FrameWorker<double>;

} // namespace sidelobe
