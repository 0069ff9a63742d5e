#include "core/compute/backend.h"

#include "core/compute/job_list.h"

namespace sidelobe {

std::vector<JobReport> Backend::together(std::span<const ListedJob> jobs, const Control& control) {
    std::vector<JobReport> reports;
    for (const ListedJob& job : jobs) {
        const auto done = double(reports.size());
        const auto count = double(jobs.size());
        reports.push_back(runAlone(*this, job, control.part(done / count, (done + 1) / count)));
    }
    return reports;
}

JobReport Backend::asList(const ListedJob& job, const Control& control) {
    return std::move(together({&job, 1}, control).front());
}

FramesResult runFrames(Backend& backend, const FramesJob& job, const Control& control) {
    validate(job);
    FramesResult result{.layout = FramesLayout(job)};
    result.data.resize(result.layout.size);
    result.report = backend.frames(job, result.data, control);
    return result;
}

} // namespace sidelobe
