#pragma once

#include "core/analyses/result.h"
#include "core/compute/cross_check.h"
#include "core/project/batch/plan.h"

namespace sidelobe {

/// In the order of how bad it is.
enum class Status { Ok, Fail, Error };

const char* nameOf(Status status);

/// What a plan gives for one channel. After an error, it holds what could still be measured.
struct ChannelAnalysis {
    size_t index = 0; ///< among the file's channels and the derived ones after them
    Origin origin;
    double rms = NAN;
    std::optional<Result> spectrum;

    /// For each of the plan's measurements, or none where it could not be made or tells of other channels.
    std::vector<std::optional<Result>> measurements;
    std::optional<CrossCheck> check;
    std::vector<std::string> errors;
    JobReport report;

    /// Makes it the check if it is the worst so far.
    void keep(const CrossCheck& other);
    Status status() const;
    /// Whether it was held to any limit.
    bool tested() const;
    /// The errors, the limits that did not pass and a failed cross-check.
    std::vector<std::string> problems() const;
};

/// The back end that does the work, and the one that checks it.
struct Backends {
    Backend& subject;
    Backend& cpu;
    int threads = 0; ///< how many analyses may compute at once; 0 for one on each core
};

/// What is done beyond the plan.
struct Extras {
    bool checksSpectra = false;
};

/// The chosen channels of a recording and of those derived from it, in one pass. A channel that a measurement
/// names for itself is added. It throws only if the file lacks a channel that the plan has chosen, if the GPU
/// was demanded and fails, or if it is cancelled.
std::vector<ChannelAnalysis> analyse(const Plan& plan, const std::shared_ptr<const Recording>& recording,
                                     Backends backends, Extras extras, const Control& control);

} // namespace sidelobe
