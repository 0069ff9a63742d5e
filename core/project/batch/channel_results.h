#pragma once

#include "core/analyses/result.h"
#include "core/project/batch/plan.h"

namespace sidelobe {

/// In the order of how bad it is.
enum class Status { Ok, Fail, Error };

const char* nameOf(Status status);

/// What a plan gives for one channel. After an error, it holds what could still be measured.
struct ChannelAnalysis {
    Origin origin;
    double rms = NAN;
    std::optional<Spectrum> spectrum;
    std::vector<Peak> peaks;
    /// For each of the plan's measurements, or none where it could not be made.
    std::vector<std::optional<MeasurementResult>> measurements;
    std::optional<CrossCheck> check;
    std::vector<std::string> errors;
    Report report;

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
};

/// Gives `take` each chosen channel of a recording, and then the derived ones. The spectrum is cross-checked
/// if `checked`, and all is if the plan says so. It throws only if the file lacks a channel that was named,
/// if the GPU was demanded and fails, or if it is cancelled.
void analyse(const Plan& plan, const std::shared_ptr<const Recording>& recording, Backends backends,
             bool checked, const std::function<void(const ChannelAnalysis&)>& take, const Control& control);

} // namespace sidelobe
