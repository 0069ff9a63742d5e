#include "core/compute/job_report.h"

#include <algorithm>

namespace sidelobe {

void JobReport::add(const JobReport& later) {
    if (backend.empty() || later.samples > samples) {
        // A job without FFTs has no path.
        if (backend != later.backend || !later.path.empty())
            path = later.path;
        backend = later.backend;
        note = later.note;
    } else if (path.empty() && backend == later.backend) {
        path = later.path;
    }
    for (const TimingField& field : timingFields)
        timing.*field.seconds += later.timing.*field.seconds;
    threads = std::max(threads, later.threads);
    samples += later.samples;
    uploadedBytes += later.uploadedBytes;
    for (const std::string& warning : later.warnings)
        warn(warning);
}

void JobReport::warn(const std::string& warning) {
    if (std::find(warnings.begin(), warnings.end(), warning) == warnings.end())
        warnings.push_back(warning);
}

} // namespace sidelobe
