#include "core/view/scan.h"

#include "core/base/divided.h"
#include "core/base/stopwatch.h"
#include "core/spectra/coverage.h"
#include "core/spectra/large_offset.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace sidelobe {
namespace {

constexpr double sliceSeconds = 0.12;
constexpr int64_t firstSliceSamples = 1 << 20;
constexpr int64_t maxSliceCells = 1 << 21;
constexpr int64_t coarsestColumns = 512;

/// Between the two ends, they lie whole steps from `origin`.
std::vector<int64_t> steppedEdges(int64_t first, int64_t end, int64_t step, int64_t origin) {
    std::vector<int64_t> edges{first};
    for (int64_t edge = first - (first - origin) % step + step; edge < end; edge += step)
        edges.push_back(edge);
    edges.push_back(end);
    return edges;
}

} // namespace

double frameEdge(const Framing& framing, int64_t frame) {
    const FramesJob& job = framing.job;
    if (frame <= 0)
        return 0;
    if (frame >= job.grid.total())
        return double(job.source.sampleCount());
    return double(job.grid.start(frame - 1) + job.grid.start(frame) + job.size()) / 2;
}

int64_t frameAt(const Framing& framing, double position) {
    const FramesJob& job = framing.job;
    const double firstEdge = double(job.grid.firstSample) + double(job.size() - job.grid.hop) / 2;
    const double onGrid = (position - firstEdge) / double(job.grid.hop);
    const int64_t last = job.grid.total() - 1;
    return position >= frameEdge(framing, last) ? last : int64_t(std::clamp(onGrid, 0.0, double(last)));
}

Scan::Scan(Channel channel, std::shared_ptr<const Framing> framing, ScanPlan plan)
    : channel_(std::move(channel)), framing_(std::move(framing)), plan_(std::move(plan)),
      settledFrames_(settledFrames()), nextFrame_(plan_.frames.first), precision_(framing_->job.precision) {
    if (!plan_.binEdges.empty() && plan_.pool != Pool::Histogram) {
        std::vector<double> columnEdges;
        for (const int64_t frame :
             steppedEdges(plan_.frames.first, plan_.frames.end, plan_.framesPerColumn, plan_.frames.first))
            columnEdges.push_back(frameEdge(*framing_, frame));
        tiles_.push_back(std::make_unique<Tile>(
            std::move(columnEdges), std::vector<double>(plan_.binEdges.begin(), plan_.binEdges.end())));
        while (plan_.pyramid && tiles_.back()->columns() > coarsestColumns)
            tiles_.push_back(halfOf(*tiles_.back()));
    }
    if (plan_.envelopeRange.count() > 0)
        envelope_ =
            std::make_unique<Envelope>(plan_.envelopeRange, plan_.samplesPerColumn, channel_.source.parts());
}

void Scan::run(Backend& backend, const Control& control, double limitSeconds) {
    const Stopwatch sinceStart;
    const std::scoped_lock onlyRunner(running_);
    FramesJob job = framing_->job;
    const int64_t step = plan_.framesPerColumn;
    const int64_t mostColumns = mostSliceColumns();
    if (sliceColumns_ == 0)
        sliceColumns_ = std::clamp<int64_t>(firstSliceSamples / (step * job.size()), 1, mostColumns);
    while (!complete() && sinceStart.seconds() < limitSeconds) {
        control.throwIfStopped();

        const Stopwatch stopwatch;
        runSlice(backend, job, nextSlice(sliceColumns_), control);

        // Slices are sized by time, so that a GPU gets long ones and a slow disk short ones.
        const double growth = std::clamp(sliceSeconds / stopwatch.seconds(), 0.5, 8.0);
        sliceColumns_ = std::clamp<int64_t>(std::llround(double(sliceColumns_) * growth), 1, mostColumns);
        if (control.progress)
            control.progress(progress());
    }
}

void Scan::advance(Backend& backend, int64_t samples, const Control& control) {
    const std::scoped_lock onlyRunner(running_);
    FramesJob job = framing_->job;
    const int64_t step = plan_.framesPerColumn;
    const int64_t columns = std::clamp<int64_t>(samples / (step * job.grid.hop), 1, mostSliceColumns());
    if (!complete())
        runSlice(backend, job, nextSlice(columns), control);
}

CellRange Scan::nextSlice(int64_t columns) const {
    const int64_t first = nextFrame_;
    const int64_t end =
        first - (first - plan_.frames.first) % plan_.framesPerColumn + columns * plan_.framesPerColumn;
    const CellRange frames{first, std::min(end, first < settledFrames_ ? settledFrames_ : plan_.frames.end)};
    return {first, meanEdges(frames).back()};
}

int64_t Scan::mostSliceColumns() const {
    return tiles_.empty() ? plan_.frames.end : std::max<int64_t>(1, maxSliceCells / tiles_[0]->rows());
}

void Scan::runSlice(Backend& backend, FramesJob& job, CellRange frames, const Control& control) {
    const bool last = frames.end == plan_.frames.end;
    prepareSlice(job, frames);
    const bool hasWork = !job.outputs.empty() || !job.envelopeEdges.empty();
    FramesResult result = hasWork ? computeSlice(backend, job, control) : FramesResult();
    const Missing missing = coverSlice(backend, job, result, control);

    if (envelope_)
        takeEnvelope(job, result, envelopeEnd(frames.end));
    if (envelope_ && last && !plan_.sparse && !clipped_)
        clipped_ = isCutRepeatedly(channel_.source, *envelope_, cleared_, {});
    if (!tiles_.empty())
        takeColumns(result, frames);
    if (plan_.pool == Pool::Histogram)
        takeHistogram(result);
    {
        const std::scoped_lock lock(results_);
        report_.add(result.report);
    }
    if (plan_.spectra)
        takeSpectra(job, result, missing, last);
    if (frames.end == settledFrames_)
        keepCheckpoint();
    nextFrame_ = frames.end;
}

void Scan::prepareSlice(FramesJob& job, CellRange frames) const {
    job.outputs.clear();
    if (!tiles_.empty())
        job.outputs.push_back(
            {plan_.pool, steppedEdges(frames.first, frames.end, plan_.framesPerColumn, plan_.frames.first),
             plan_.binEdges});
    if (plan_.pool == Pool::Histogram)
        job.outputs.push_back({Pool::Histogram, {frames.first, frames.end}, plan_.binEdges, plan_.levels});
    for (const Pool pool : {Pool::Mean, Pool::Max, Pool::Min}) {
        // Welch's method leaves out the tail frame.
        const int64_t end = pool == Pool::Max ? frames.end : std::min(frames.end, job.grid.count);
        if (plan_.spectra && (plan_.holds || pool == Pool::Mean) && end > frames.first)
            job.outputs.push_back(
                {pool, pool == Pool::Mean ? meanEdges({frames.first, end}) : std::vector{frames.first, end},
                 job.everyBin()});
    }

    job.envelopeEdges.clear();
    if (envelope_ && !plan_.sparse && envelopeEnd(frames.end) > envelopeEnd(frames.first))
        job.envelopeEdges = steppedEdges(envelopeEnd(frames.first), envelopeEnd(frames.end),
                                         plan_.samplesPerColumn, envelope_->range.first);
}

FramesResult Scan::computeSlice(Backend& backend, FramesJob& job, const Control& control) {
    job.precision = precision_;
    FramesResult result = runFrames(backend, job, {control.stop});
    if (job.precision == Precision::Double || !meetsLargeOffset(job, result))
        return result;
    precision_ = job.precision = Precision::Double;
    return runFrames(backend, job, {control.stop});
}

bool Scan::meetsLargeOffset(const FramesJob& job, const FramesResult& result) const {
    const Resolution& resolution = framing_->resolution;
    const size_t mean = firstSpectrumOutput();
    if (!plan_.spectra || mean >= job.outputs.size())
        return false;
    double share = shareBesideOffset(resolution, Scale::Power, result.values(mean), job.bins());
    if (!tiles_.empty()) {
        // A step hides the offset in the mean, but not in the columns away from it.
        constexpr int64_t mostColumns = 16;
        const auto rowOf = [&](int64_t bin) {
            return std::ranges::upper_bound(plan_.binEdges, bin) - plan_.binEdges.begin() - 1;
        };
        const SampleRange bins = offsetBins(resolution);
        const SampleRange offsetRows{rowOf(bins.first), rowOf(bins.end - 1) + 1};
        const int64_t rows = tiles_[0]->rows();
        const int64_t columns = std::ssize(result.frameCounts(0));
        for (int64_t column = 0; column < columns; column += dividedUp(columns, mostColumns))
            share = std::min(share, shareBesideOffset(result.values(0).subspan(column * rows, rows),
                                                      Scale::Power, offsetRows));
    }
    return share < largeOffsetShare;
}

Missing Scan::coverSlice(Backend& backend, const FramesJob& job, FramesResult& result,
                         const Control& control) const {
    if (plan_.sparse || job.outputs.empty())
        return {};
    std::vector<size_t> asWelch;
    for (size_t output = firstSpectrumOutput(); plan_.spectra && output < job.outputs.size(); ++output)
        if (job.outputs[output].pool != Pool::Max)
            asWelch.push_back(output);
    const SampleRange range{job.grid.start(0), job.grid.start(job.grid.total() - 1) + job.size()};
    return cover(backend, job, range, result, control, asWelch);
}

int64_t Scan::envelopeEnd(int64_t frame) const {
    const SampleRange range = envelope_->range;
    if (frame == plan_.frames.first || frame == plan_.frames.end)
        return frame == plan_.frames.first ? range.first : range.end;
    return std::clamp(framing_->job.grid.start(frame), range.first, range.end);
}

void Scan::takeColumns(const FramesResult& result, CellRange frames) {
    Tile& finest = *tiles_[0];
    const auto [first, begun] = std::div(frames.first - plan_.frames.first, plan_.framesPerColumn);
    const std::span<const double> counts = result.frameCounts(0);
    const std::span<const float> open = finest.column(first).first(begun > 0 ? finest.rows() : 0);
    const std::vector<float> earlier(open.begin(), open.end());
    const double earlierFrames = finest.frameCounts[first];
    const float peakDb = storeLevels(result.values(0), finest.column(first).data());
    std::ranges::copy(counts, finest.frameCounts.begin() + first);
    if (begun > 0)
        joinColumn(finest, first, false, earlier, earlierFrames, plan_.pool);
    peakDb_ = std::max<float>(peakDb_, peakDb);
    finest.readyColumns = frames.end == plan_.frames.end
                              ? finest.columns()
                              : (frames.end - plan_.frames.first) / plan_.framesPerColumn;
    for (size_t level = 1; level < tiles_.size(); ++level)
        catchUp(*tiles_[level], *tiles_[level - 1], plan_.pool);
}

void Scan::takeHistogram(const FramesResult& result) {
    if (result.frameCounts(0)[0] == 0)
        return;
    histogram_.resize(result.values(0).size());
    std::ranges::transform(histogram_, result.values(0), histogram_.begin(), std::plus());
    histogramFrames_ += result.frameCounts(0)[0];

    const Levels& levels = plan_.levels;
    auto tile = std::make_shared<Tile>(pixelEdges({levels.lowDb, levels.highDb}, levels.count),
                                       std::vector<double>(plan_.binEdges.begin(), plan_.binEdges.end()));
    for (int64_t level = 0; level < tile->columns(); ++level) {
        for (int64_t row = 0; row < tile->rows(); ++row) {
            const double count = histogram_[level * tile->rows() + row];
            const double chances = histogramFrames_ * (tile->rowEdges[row + 1] - tile->rowEdges[row]);
            tile->column(level)[row] = count > 0 ? levelOfPower(count / chances) : noLevel;
        }
    }
    tile->readyColumns = tile->columns();
    const std::scoped_lock lock(results_);
    persistence_ = std::move(tile);
}

void Scan::takeEnvelope(const FramesJob& job, const FramesResult& result, int64_t end) {
    const int64_t samples = end - envelope_->range.first;
    if (plan_.sparse) {
        sampleSparsely(channel_.source, *envelope_, dividedUp(samples, plan_.samplesPerColumn));
        return;
    }
    const size_t width = 2 * size_t(envelope_->parts);
    for (int64_t column = 0; column < job.envelopeColumns(); ++column)
        envelope_->join(job.envelopeEdges[column], result.envelope().subspan(column * width, width));
    envelope_->readyColumns =
        end == envelope_->range.end ? envelope_->columns() : samples / plan_.samplesPerColumn;
    const auto clips = [&](double value) { return std::abs(value) >= *channel_.clipLevel; };
    if (channel_.clipLevel && std::ranges::any_of(result.envelope(), clips))
        clipped_ = true;
}

void Scan::takeSpectra(const FramesJob& job, const FramesResult& result, const Missing& missing, bool last) {
    const std::shared_ptr<const Spectra> earlier = spectra();
    auto joined = std::make_shared<Spectra>(earlier ? *earlier : Spectra{framing_->resolution});
    if (!earlier)
        joined->resolution.precision = job.precision;
    for (size_t output = firstSpectrumOutput(); output < job.outputs.size(); ++output) {
        const Pool pool = job.outputs[output].pool;
        const std::vector<int64_t>& edges = job.outputs[output].columnEdges;
        for (size_t column = 0; column + 1 < edges.size(); ++column) {
            const FrameRange frames{edges[column], edges[column + 1]};
            const auto pooled = int64_t(result.frameCounts(output)[column]);
            const std::span<const double> powers =
                result.values(output).subspan(column * job.bins(), job.bins());
            joined->add(pool, powers, pooled,
                        pool == Pool::Max ? framesInGaps(job, missing, frames) : frames.count() - pooled);
            if (pool == Pool::Mean && plan_.recentFrames > 0)
                takeRecent(powers, pooled, frames.count());
        }
    }
    joined->complete = last;
    const std::scoped_lock lock(results_);
    joined->report = report_;
    spectra_ = std::move(joined);
}

std::shared_ptr<const Spectra> Scan::spectra() const {
    const std::scoped_lock lock(results_);
    return spectra_;
}

std::shared_ptr<const Tile> Scan::persistence() const {
    const std::scoped_lock lock(results_);
    return persistence_;
}

JobReport Scan::report() const {
    const std::scoped_lock lock(results_);
    return report_;
}

int64_t Scan::bytes() const {
    int64_t bytes = envelope_ ? std::ssize(envelope_->values) * 8 : 0;
    for (const auto& tile : tiles_)
        bytes += tile->columns() * tile->rows() * 4;
    return bytes + framing_->job.size() * 8 + (plan_.spectra ? framing_->job.bins() * 24 : 0);
}

} // namespace sidelobe
