// How the scan of a snapshot goes on from that of an earlier one, so that only the new samples are read.

#include "core/compute/growth.h"
#include "core/dsp/prediction/continuation.h"
#include "core/view/scan.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace sidelobe {

int64_t Scan::settledFrames() const {
    if (!plan_.grows)
        return plan_.frames.first;
    // The frames at the start, at a hole or after a gap rest on a prediction from the samples that follow
    // them.
    const FramesJob& job = framing_->job;
    const int64_t lastStart = settledSamples(channel_.source) - 3 * job.size() -
                              Continuation::pastFor(job.size()) - job.grid.firstSample;
    return std::clamp(lastStart / job.grid.hop, plan_.frames.first, plan_.frames.end);
}

void Scan::keepCheckpoint() {
    Checkpoint kept{settledFrames_, spectra(), recent_, histogram_, histogramFrames_};
    if (!tiles_.empty() && (settledFrames_ - plan_.frames.first) % plan_.framesPerColumn > 0) {
        const int64_t column = (settledFrames_ - plan_.frames.first) / plan_.framesPerColumn;
        kept.levels.assign(tiles_[0]->column(column).begin(), tiles_[0]->column(column).end());
        kept.frames = tiles_[0]->frameCounts[column];
    }
    if (envelope_ && envelope_->readyColumns < envelope_->columns()) {
        const std::span<const double> open = envelope_->extremesAt(envelope_->readyColumns);
        kept.extremes.assign(open.begin(), open.end());
    }
    kept.peakDb = peakDb_;
    kept.clipped = clipped_;
    checkpoint_ = std::move(kept);
}

bool Scan::canGoOnFrom(const Scan& earlier) const {
    if (!earlier.complete() || !earlier.checkpoint_ || !continues(channel_.source, earlier.channel_.source))
        return false;
    const ScanPlan& old = earlier.plan_;
    const FramesJob& job = framing_->job;
    const FramesJob& oldJob = earlier.framing_->job;
    const int64_t dropped = plan_.frames.first - old.frames.first;
    // Only a spectrogram can forget its start.
    const bool mayDrop = !plan_.spectra && !envelope_ && plan_.pool != Pool::Histogram;
    return job.size() == oldJob.size() && job.grid.firstSample == oldJob.grid.firstSample &&
           plan_.binEdges == old.binEdges && plan_.framesPerColumn % old.framesPerColumn == 0 &&
           plan_.samplesPerColumn % old.samplesPerColumn == 0 &&
           (dropped == 0 || (mayDrop && dropped > 0 && dropped % old.framesPerColumn == 0)) &&
           earlier.checkpoint_->frame > plan_.frames.first && earlier.checkpoint_->frame <= settledFrames_ &&
           earlier.checkpoint_->frame < plan_.frames.end;
}

void Scan::goOnFrom(const Scan& earlier) {
    precision_ = std::max(precision(), earlier.precision());
    if (!canGoOnFrom(earlier))
        return;
    const Checkpoint& kept = *earlier.checkpoint_;
    const ScanPlan& old = earlier.plan_;
    for (int64_t frame = plan_.frames.first; !tiles_.empty() && frame < kept.frame;
         frame += old.framesPerColumn) {
        const Tile& from = *earlier.tiles_[0];
        const int64_t column = (frame - old.frames.first) / old.framesPerColumn;
        const bool whole = frame + old.framesPerColumn <= kept.frame;
        const auto [own, begun] = std::div(frame - plan_.frames.first, plan_.framesPerColumn);
        joinColumn(*tiles_[0], own, begun == 0,
                   whole ? std::span<const float>(from.column(column)) : kept.levels,
                   whole ? from.frameCounts[column] : kept.frames, plan_.pool);
    }
    if (envelope_) {
        const Envelope& from = *earlier.envelope_;
        const int64_t end = earlier.envelopeEnd(kept.frame);
        for (int64_t column = 0; from.edge(column) < end; ++column)
            envelope_->join(from.edge(column),
                            from.edge(column + 1) <= end ? from.extremesAt(column) : kept.extremes);
        envelope_->readyColumns = (end - envelope_->range.first) / plan_.samplesPerColumn;
    }
    spectra_ = kept.spectra;
    const bool wasRunning = old.recentFrames == 0 && spectra_ && spectra_->hasMean();
    recent_ = wasRunning ? Recent{spectra_->powers[size_t(Pool::Mean)], 1} : kept.recent;
    histogram_ = kept.histogram;
    histogramFrames_ = kept.histogramFrames;
    peakDb_ = kept.peakDb;
    clipped_ = kept.clipped;
    cleared_ = earlier.cleared_;
    nextFrame_ = kept.frame;
    if (kept.frame == settledFrames_)
        keepCheckpoint();
}

std::vector<int64_t> Scan::meanEdges(CellRange frames) const {
    // The frames of a column share one weight, which is within 0.14 dB of their own.
    constexpr double columnsPerConstant = 16;
    // What is older than so many time constants has faded by 217 dB, and takes one column.
    constexpr double fadedConstants = 50;
    constexpr int64_t mostCells = 1 << 21;
    if (plan_.recentFrames == 0)
        return {frames.first, frames.end};
    const auto step = int64_t(std::max(1.0, plan_.recentFrames / columnsPerConstant));
    const auto fadedEnd =
        int64_t(std::max(0.0, double(framing_->job.grid.count) - fadedConstants * plan_.recentFrames));
    const int64_t mostColumns = std::max<int64_t>(1, mostCells / framing_->job.bins());
    std::vector<int64_t> edges{frames.first};
    while (edges.back() < frames.end && std::ssize(edges) <= mostColumns)
        edges.push_back(std::min(frames.end, std::max(fadedEnd, edges.back() + step)));
    return edges;
}

void Scan::takeRecent(std::span<const double> powers, int64_t pooled, int64_t frames) {
    const double constants = double(frames) / plan_.recentFrames;
    const double weight = -std::expm1(-constants) * double(pooled) / double(frames);
    const std::scoped_lock lock(results_);
    const double kept = recent_.weight * std::exp(-constants);
    recent_.weight = kept + weight;
    if (pooled == 0)
        return;
    const double keptShare = kept / recent_.weight;
    const double share = weight / recent_.weight;
    recent_.powers.resize(powers.size());
    for (size_t bin = 0; bin < powers.size(); ++bin)
        recent_.powers[bin] = keptShare * recent_.powers[bin] + share * powers[bin];
}

std::shared_ptr<const Spectra> Scan::recentSpectra() const {
    const std::scoped_lock lock(results_);
    if (!spectra_ || !spectra_->hasMean() || recent_.powers.empty() || plan_.recentFrames == 0)
        return spectra_;
    auto recent = std::make_shared<Spectra>(*spectra_);
    recent->powers[size_t(Pool::Mean)] = recent_.powers;
    // So many equal weights would leave the same scatter.
    int64_t& averages = recent->averages[size_t(Pool::Mean)];
    averages = std::clamp<int64_t>(std::llround(2 * plan_.recentFrames), 1, averages);
    return recent;
}

} // namespace sidelobe
