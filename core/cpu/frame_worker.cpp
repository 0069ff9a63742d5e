#include "core/cpu/frame_worker.h"

#include "core/base/stopwatch.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace sidelobe {
namespace {

constexpr int64_t envelopeStepSamples = 1 << 15;

/// Room for the bins, rounded up so that an array after them starts on a cache line.
int64_t paddedBins(const FramesJob& job) {
    return (job.bins() + 15) / 16 * 16;
}

template <Pool Kind, class Real>
void joinRows(const Real* powers, const RowEdges& edges, BinScale bins, double scale, double* cells) {
    const int64_t rows = std::ssize(edges) - 1;
    if (edges.back() - edges.front() > rows) {
        for (int64_t row = 0; row < rows; ++row)
            cells[row] =
                join(Kind, cells[row], scale * joinBins(Kind, powers, edges[row], edges[row + 1], bins));
        return;
    }
    // With a bin for each row, the bins between these cuts lie side by side and share a factor.
    const int64_t half = bins.size / 2;
    int64_t first = edges.front();
    for (const int64_t cut : {int64_t(1), half, half + 1, edges.back()}) {
        const int64_t end = std::min(cut, edges.back());
        if (first >= end)
            continue;
        loopsFor<Real>().joinEach(Kind, powers + fftBin(first, bins), end - first, binFactor(first, bins),
                                  scale, cells + (first - edges.front()));
        first = end;
    }
}

} // namespace

template <class Real>
FramePlan<Real>::FramePlan(const FramesJob& job) : window(job.size() * job.source.parts()) {
    if (job.outputs.empty())
        return;
    fft = FftPlan<Real>::get({job.size(), job.source.complex ? FftKind::Forward : FftKind::RealForward});
    Real* weights = window.data();
    for (const double weight : job.window)
        weights = std::fill_n(weights, job.source.parts(), Real(weight));
}

template <class Real>
FrameWorker<Real>::FrameWorker(const FramesJob& job, const FramePlan<Real>& plan, int64_t maxSegmentSamples,
                               const std::optional<BlockReader>& reader, const std::stop_token& stop)
    : job_(job), plan_(plan), reader_(reader), evaluation_{job.precision, stop},
      stored_(std::max(maxSegmentSamples, envelopeStepSamples) * job.source.sampleBytes()),
      windowed_(job.size() * job.source.parts()), bins_(2 * job.bins()), powerArrays_(3 * paddedBins(job)) {
    const auto arrayFor = [&](Pool pool) {
        return needsSegmentPool(job, pool) ? powerArrays_.data() + int(pool) * paddedBins(job) : nullptr;
    };
    powers_ = {arrayFor(Pool::Mean), arrayFor(Pool::Max), arrayFor(Pool::Min)};
    for (const PooledOutput& output : job.outputs)
        histograms_.emplace_back(output.pool == Pool::Histogram ? output.cells() : 0);
    if (reader)
        return;
    unscaled_ = withoutScaling(job.source);
    derived_ = std::make_unique<SlidingWindow>(unscaled_, evaluation_);
}

template <class Real>
ChunkResult FrameWorker<Real>::run(const Chunk& chunk) {
    ChunkResult result;
    if (chunk.envelopeFirst < chunk.envelopeEnd)
        result.firstEnvelopeColumn = columnOf(job_.envelopeEdges, chunk.envelopeFirst);
    int64_t envelopeAt = chunk.envelopeFirst;
    openColumns_.assign(job_.outputs.size(), -1);

    for (const Segment& segment : chunk.segments) {
        if (reader_ && reader_->isGap({segment.firstSample, segment.endSample})) {
            envelopeAt = std::max(envelopeAt, std::min(segment.endSample, chunk.envelopeEnd));
            continue;
        }
        const StoredSamples samples = read(segment.firstSample, segment.endSample);
        if (const int64_t end = std::min(segment.endSample, chunk.envelopeEnd); envelopeAt < end) {
            takeEnvelope(samples.slice(envelopeAt - segment.firstSample, end - envelopeAt), envelopeAt,
                         result);
            envelopeAt = end;
        }
        takeSegment(samples, segment.firstFrame, segment.frames, result);
    }
    for (; envelopeAt < chunk.envelopeEnd; envelopeAt += envelopeStepSamples) {
        const int64_t end = std::min(envelopeAt + envelopeStepSamples, chunk.envelopeEnd);
        if (!reader_ || !reader_->isGap({envelopeAt, end}))
            takeEnvelope(read(envelopeAt, end), envelopeAt, result);
    }
    return result;
}

template <class Real>
StoredSamples FrameWorker<Real>::read(int64_t first, int64_t end) {
    if (!reader_)
        return {reinterpret_cast<const std::byte*>(derived_->view(first, end).data()), NumberType::F64,
                job_.source.parts(), end - first};
    const Stopwatch watch;
    reader_->readStored(first, {stored_.data(), size_t((end - first) * job_.source.sampleBytes())});
    evaluation_.readSeconds += watch.seconds();
    return {stored_.data(), job_.source.encoding.type, job_.source.parts(), end - first};
}

template <class Real>
void FrameWorker<Real>::takeEnvelope(const StoredSamples& samples, int64_t first, ChunkResult& result) const {
    const int64_t end = first + samples.count;
    for (int64_t at = first, column = columnOf(job_.envelopeEdges, first); at < end; ++column) {
        const size_t offset = (column - result.firstEnvelopeColumn) * 2 * samples.parts;
        while (result.envelope.size() < offset + 2 * samples.parts)
            result.envelope.insert(result.envelope.end(), {HUGE_VAL, -HUGE_VAL});
        const int64_t count = std::min(end, job_.envelopeEdges[column + 1]) - at;
        loops_.widenRange(samples.slice(at - first, count), &result.envelope[offset]);
        at += count;
    }
}

template <class Real>
void FrameWorker<Real>::takeSegment(const StoredSamples& samples, int64_t firstFrame, int frames,
                                    ChunkResult& result) {
    int exponent = 0;
    if (needsBlockScale(samples.type)) {
        const auto [least, peak] = peaksOf(samples, job_.size(), job_.source.zero);
        if (frames > 1 && isDwarfed(least, peak)) {
            for (int frame = 0; frame < frames; ++frame)
                takeSegment(samples.slice(frame * job_.grid.hop, job_.size()), firstFrame + frame, 1, result);
            return;
        }
        exponent = blockExponent(peak, samples.type == NumberType::F32);
    }
    const int finite = transformSegment(samples, frames, exponent);
    for (size_t index = 0; index < job_.outputs.size() && finite > 0; ++index) {
        const PooledOutput& output = job_.outputs[index];
        const int64_t column = columnOf(output.columnEdges, firstFrame);
        if (column < 0)
            continue;
        int64_t& open = openColumns_[index];
        if (open < 0 || result.columns[open].index != column) {
            open = std::ssize(result.columns);
            const int64_t rows = output.pool == Pool::Histogram ? 0 : output.rows();
            result.columns.push_back({index, column, 0, std::vector<double>(rows, emptyCell(output.pool))});
        }
        result.columns[open].frames += finite;
        pool(index, blockPowerScale(exponent, job_.source.gain), result.columns[open]);
    }
}

template <class Real>
int FrameWorker<Real>::transformSegment(const StoredSamples& samples, int frames, int exponent) {
    const int64_t bins = job_.bins();
    for (Real* const array : {powers_.sum, powers_.max})
        if (array != nullptr)
            std::memset(array, 0, bins * sizeof(Real));
    if (powers_.min != nullptr)
        std::fill_n(powers_.min, bins, std::numeric_limits<Real>::infinity());

    const double scale = std::ldexp(1.0, exponent);
    int finite = 0;
    for (int frame = 0; frame < frames; ++frame) {
        const StoredSamples own = samples.slice(frame * job_.grid.hop, job_.size());
        const auto zeros =
            job_.removeMean ? loops_.mean(own) : std::array{job_.source.zero, job_.source.zero};
        loops_.applyWindow(own, zeros, scale, plan_.window.data(), windowed_.data());
        plan_.fft->execute(windowed_.data(), bins_.data());
        // Scaled samples cannot overflow, and bin 0 is the sum of them all, so it tells of any NaN or
        // infinity.
        if (!std::isfinite(bins_.data()[0] + bins_.data()[1]))
            continue;
        loops_.accumulate(bins_.data(), bins, powers_);
        ++finite;
    }
    return finite;
}

template <class Real>
void FrameWorker<Real>::pool(size_t outputIndex, double scale, ChunkResult::Column& column) {
    const PooledOutput& output = job_.outputs[outputIndex];
    const BinScale bins = binScaleOf(job_, output);
    double* const cells = column.cells.data();
    switch (output.pool) {
    case Pool::Mean: joinRows<Pool::Mean>(powers_.sum, output.rowEdges, bins, scale, cells); break;
    case Pool::Max: joinRows<Pool::Max>(powers_.max, output.rowEdges, bins, scale, cells); break;
    case Pool::Min: joinRows<Pool::Min>(powers_.min, output.rowEdges, bins, scale, cells); break;
    case Pool::Histogram:
        const LevelFinder levelOf =
            levelFinder(output.levels.lowDb, output.levels.highDb, output.levels.count);
        int64_t* const counts = histograms_[outputIndex].data();
        const int64_t rows = output.rows();
        for (int64_t row = 0; row < rows; ++row)
            for (int64_t bin = output.rowEdges[row]; bin < output.rowEdges[row + 1]; ++bin)
                ++counts[levelOf(scale * binPower(powers_.sum, bin, bins)) * rows + row];
    }
}

template struct FramePlan<float>;
template struct FramePlan<double>;
template class FrameWorker<float>;
template class FrameWorker<double>;

} // namespace sidelobe
