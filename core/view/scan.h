#pragma once

#include "core/view/envelope.h"
#include "core/view/spectra.h"
#include "core/view/tile.h"

#include <mutex>

namespace sidelobe {

/// What one pass over some frames gathers.
struct ScanPlan {
    CellRange frames;
    int64_t framesPerColumn = 1;
    std::vector<int64_t> binEdges; ///< the rows of the spectrogram or the persistence view; empty for neither
    Pool pool = Pool::Max;         ///< Histogram for persistence
    Levels levels;                 ///< for persistence
    bool pyramid = false;          ///< whether the spectrogram gets coarser levels
    SampleRange envelopeRange;     ///< empty for no envelope
    int64_t samplesPerColumn = 1;  ///< of the envelope
    bool spectra = false;
    bool holds = true; ///< whether the spectra have more than the mean, which costs a prediction at each end
    bool sparse = false;     ///< the envelope is taken from a few samples of each column
    bool grows = false;      ///< whether a scan of a longer snapshot may go on from this one
    double recentFrames = 0; ///< for one that grows: the time constant of Scan::recentSpectra()
};

/// One pass, run in slices on one thread, whose results others may read while they grow. A pass that was
/// stopped or failed goes on from where it was.
class Scan {
public:
    Scan(Channel channel, std::shared_ptr<const Framing> framing, ScanPlan plan);

    /// For one that has not started: takes over what a complete scan of an earlier snapshot, with the same
    /// settings, has settled. It does nothing if that does not fit.
    void goOnFrom(const Scan& earlier);

    /// Calls control.progress after each slice, when there is more to see. Starts no slice after the limit.
    void run(Backend& backend, const Control& control, double limitSeconds = HUGE_VAL);
    /// One slice of about that many samples, for scans that go in step.
    void advance(Backend& backend, int64_t samples, const Control& control);

    const Channel& channel() const { return channel_; }
    const std::shared_ptr<const Framing>& framing() const { return framing_; }
    const ScanPlan& plan() const { return plan_; }
    /// That of its framing, until it meets a large offset. Only one that takes spectra looks for that.
    Precision precision() const { return precision_; }
    bool started() const { return nextFrame_ > plan_.frames.first; }
    bool complete() const { return nextFrame_ == plan_.frames.end; }
    double progress() const {
        return double(nextFrame_ - plan_.frames.first) / double(plan_.frames.end - plan_.frames.first);
    }
    /// The spectrogram, finest level first.
    std::span<const std::unique_ptr<Tile>> tiles() const { return tiles_; }
    const Envelope* envelope() const { return envelope_.get(); }
    /// Null before the first slice. A pool has no powers while all its frames have been left out.
    std::shared_ptr<const Spectra> spectra() const;
    /// The same with an exponential mean, for a scan that grows.
    std::shared_ptr<const Spectra> recentSpectra() const;
    /// The share of frames at each level, in dB. Its columns are the levels.
    std::shared_ptr<const Tile> persistence() const;
    JobReport report() const;
    float peakDb() const { return peakDb_; }
    bool clipped() const { return clipped_; }
    int64_t bytes() const;

private:
    /// An exponential mean.
    struct Recent {
        std::vector<double> powers;
        double weight = 0; ///< of its frames, where an endless past without gaps has 1
    };

    /// The state before the first frame that more samples could change.
    struct Checkpoint {
        int64_t frame = 0;
        std::shared_ptr<const Spectra> spectra;
        Recent recent;
        std::vector<double> histogram;
        double histogramFrames = 0;
        std::vector<float> levels; ///< these two are of the spectrogram's column that was not yet full
        double frames = 0;
        std::vector<double> extremes; ///< and these of the envelope's
        float peakDb = noLevel;
        bool clipped = false;
    };

    // In scan_growth.cpp.
    int64_t settledFrames() const;
    void keepCheckpoint();
    bool canGoOnFrom(const Scan& earlier) const;
    /// The columns in which the mean of these frames is taken, so that each can be weighed by its age. They
    /// end early if there would be too many for one slice.
    std::vector<int64_t> meanEdges(CellRange frames) const;
    /// `powers` is the mean of the next `frames`, of which `pooled` were not left out.
    void takeRecent(std::span<const double> powers, int64_t pooled, int64_t frames);

    /// The next ones, for that many columns.
    CellRange nextSlice(int64_t columns) const;
    int64_t mostSliceColumns() const;
    void runSlice(Backend& backend, FramesJob& job, CellRange frames, const Control& control);
    void prepareSlice(FramesJob& job, CellRange frames) const;
    /// Runs it again in double precision if it meets a large offset.
    FramesResult computeSlice(Backend& backend, FramesJob& job, const Control& control);
    bool meetsLargeOffset(const FramesJob& job, const FramesResult& result) const;
    size_t firstSpectrumOutput() const { return tiles_.empty() ? 0 : 1; }
    Missing coverSlice(Backend& backend, const FramesJob& job, FramesResult& result,
                       const Control& control) const;
    /// The end of the samples that the envelope has once the frames before this one are done.
    int64_t envelopeEnd(int64_t frame) const;
    void takeColumns(const FramesResult& result, CellRange frames);
    void takeHistogram(const FramesResult& result);
    void takeEnvelope(const FramesJob& job, const FramesResult& result, int64_t end);
    void takeSpectra(const FramesJob& job, const FramesResult& result, const Missing& missing, bool last);

    Channel channel_;
    std::shared_ptr<const Framing> framing_;
    ScanPlan plan_;
    std::vector<std::unique_ptr<Tile>> tiles_;
    std::unique_ptr<Envelope> envelope_;
    std::vector<double> histogram_;
    double histogramFrames_ = 0;
    int64_t sliceColumns_ = 0;
    int64_t settledFrames_;
    std::optional<Checkpoint> checkpoint_;
    std::atomic<int64_t> nextFrame_;
    std::atomic<Precision> precision_;
    std::atomic<float> peakDb_ = noLevel;
    std::atomic<bool> clipped_ = false;
    Extremes cleared_;

    std::mutex running_;
    mutable std::mutex results_; ///< guards the four below
    std::shared_ptr<const Spectra> spectra_;
    Recent recent_;
    std::shared_ptr<const Tile> persistence_;
    JobReport report_;
};

/// Where on the time axis, in samples, the cell of a frame begins. Cells are one hop long and centred on
/// their frames, but the first and the last reach the ends of the channel.
double frameEdge(const Framing& framing, int64_t frame);
/// The frame whose cell holds that position, or the nearest.
int64_t frameAt(const Framing& framing, double position);

} // namespace sidelobe
