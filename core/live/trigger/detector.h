#pragma once

#include "core/base/interval.h"
#include "core/project/batch/channel_results.h"

#include <cmath>

namespace sidelobe {

/// A stretch in which the trigger's condition held.
struct Hit {
    SampleRange range;
    std::string cause;  ///< "level", "band", "fail" or "inconclusive"
    std::string reason; ///< for people
};

/// What has been recorded so far.
struct Snapshot {
    std::shared_ptr<const Recording> recording;
    int64_t frames = 0;
    bool isLast = false;
};

/// Goes through a growing recording once, in order.
class Detector {
public:
    virtual ~Detector() = default;

    /// Examines a little more, and adds hits in the order of their starts. Returns false if it needs more
    /// samples.
    virtual bool advance(const Snapshot& snapshot, std::vector<Hit>& hits) = 0;
    /// No later hit starts before this frame.
    virtual int64_t settled() const = 0;
    /// No earlier frame will be read.
    virtual int64_t readsFrom() const = 0;
    /// Frames that it could not judge.
    virtual int64_t skipped() const { return 0; }
};

/// A channel that is watched, and the level in its unit that fires the trigger.
struct Threshold {
    size_t channel = 0;
    double level = 0;
    /// The magnitudes at which the channel is clipped.
    Interval rail{INFINITY, INFINITY};
};

/// Fires on each sample whose magnitude reaches the level, by default without the channel's offset,
/// and on each that is clipped short of it.
std::unique_ptr<Detector> levelDetector(const Recording& recording, std::vector<Threshold> thresholds,
                                        bool withOffset);
/// Fires on each short frame whose RMS value in the band reaches the level.
std::unique_ptr<Detector> bandDetector(const Recording& recording, std::vector<Threshold> thresholds,
                                       Interval bandHz, Backend& backend);
/// Fires on each block that does not pass the plan's limits.
std::unique_ptr<Detector> limitDetector(const Recording& recording, const Plan& plan, double blockSeconds,
                                        Backends backends);

} // namespace sidelobe
