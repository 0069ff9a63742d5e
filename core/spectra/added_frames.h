#pragma once

#include "core/compute/backend.h"

#include <map>

namespace sidelobe {

/// Frames by their numbers.
using FrameRange = SampleRange;

struct AddedFrame {
    int64_t place = 0; ///< the frame of the job whose column takes it
    double factor = 1; ///< of its powers, in a mean
    double weight = 0; ///< that it adds to a mean's count of frames
    bool held = false; ///< whether the pools other than the mean take it
};

/// Pools more frames into the result of a job, from samples in memory.
class AddedFrames {
public:
    /// The outputs in `untouched` take none.
    AddedFrames(Backend& backend, const FramesJob& job, const std::vector<size_t>& untouched,
                FramesResult& result, const Control& control);

    /// The places that some output takes.
    FrameRange frames() const { return frames_; }
    bool hasMean() const;

    /// The frames lie a hop apart from the first of these values. Those that are held follow each other.
    void add(std::span<const double> values, std::span<const AddedFrame> frames);
    /// Brings the means up to date, and tells what the frames took.
    JobReport finish();

private:
    struct Sum {
        std::vector<double> powers;
        double weight = 0;
    };

    void join(size_t output, const AddedFrame& frame, std::span<const double> powers);
    std::span<double> cellsOf(size_t output, int64_t column) const;
    double& countOf(size_t output, int64_t column) const;

    Backend& backend_;
    const FramesJob& job_;
    FramesResult& result_;
    Control control_;
    std::vector<size_t> outputs_;
    FrameRange frames_;
    std::optional<FramesJob> ownJob_;
    std::map<std::pair<size_t, int64_t>, Sum> sums_; ///< by output and column
    JobReport report_;
};

} // namespace sidelobe
