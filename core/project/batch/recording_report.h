#pragma once

#include "core/project/batch/channel_results.h"

namespace sidelobe {

struct RecordingOutcome {
    Status status = Status::Ok;
    std::vector<std::string> problems;
    JobReport report;
};

/// Applies the plan to one recording, and writes its plots, measurements and verdicts as .html or .pdf. Its
/// spectra are always cross-checked.
RecordingOutcome saveRecordingReport(const Path& path, const Plan& plan,
                                     const std::shared_ptr<const Recording>& recording, Backends backends,
                                     const Control& control);

} // namespace sidelobe
