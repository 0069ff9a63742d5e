#pragma once

// Whole frames of finite samples weigh the ends of a selection little, and leave out its tail and all that
// lies near a missing sample. What is declared here makes up for that, so that every sample counts the same.

#include "core/spectra/added_frames.h"
#include "core/spectra/missing.h"

namespace sidelobe {

/// Adds to the result the frames that hold a hole, and those that reach over an end or into a gap, with the
/// signal bridged and continued by prediction. The outputs in `untouched` stay as they are.
///
/// A mean counts the part of such a frame that is recorded, so its frame count is no whole number. The other
/// pools take the frames that are nearest to some recorded sample.
///
/// The job's grid is that of frame() for the range. It returns what is missing in and about the frames that
/// the outputs take, which it looks for only in the tail and where the result shows that frames were left
/// out.
Missing cover(Backend& backend, const FramesJob& job, SampleRange range, FramesResult& result,
              const Control& control = {}, const std::vector<size_t>& untouched = {});

struct CoveredResult {
    FramesResult result;
    Missing missing;
};

/// runFrames() and cover(), for a job that takes all frames of the range. Its ends are predicted while it
/// runs.
CoveredResult runCovered(Backend& backend, const FramesJob& job, SampleRange range, const Control& control);

/// The two halves of cover(), for a caller that may think again once it knows what is missing.
Missing missingUnder(const FramesJob& job, const FramesResult& result, SampleRange range,
                     const Control& control = {});
void addLackingFrames(Backend& backend, const FramesJob& job, SampleRange range, const Missing& missing,
                      FramesResult& result, const Control& control, const std::vector<size_t>& untouched);

/// Warns of what is missing, and throws if these columns of a covered result hold no frame.
void accountForMissing(const Channel& channel, const Missing& missing, std::span<const double> frameCounts,
                       JobReport& report);

/// A count of frames, rounded, but to none only if it is none.
inline int64_t wholeFrames(double count) {
    return count > 0 ? std::max<int64_t>(std::llround(count), 1) : 0;
}

/// Of the frames on the grid, or of some of them, how many have their centres in a gap.
int64_t framesInGaps(const FramesJob& job, const Missing& missing, FrameRange among = {0, INT64_MAX});

} // namespace sidelobe
