#pragma once

#include "core/compute/backend.h"

#include <exception>

namespace sidelobe {

/// The jobs of one call, which a pass holds for a task, and what became of them.
struct HeldJobs {
    Backend& backend;
    std::span<const ListedJob> jobs;
    const Control& control;

    std::vector<JobReport> reports;
    std::exception_ptr failure;

    bool isAnswered() const { return failure || !reports.empty(); }
    /// The memory of the jobs and their results.
    int64_t bytes() const;
};

/// Answers some of the calls, with one list for each back end. A failure goes to the calls that cause it.
/// Where some are far shorter than others, the long ones are left, since the short ones may lead to more like
/// them.
void answerSome(std::span<HeldJobs* const> calls, const std::stop_token& stop);

} // namespace sidelobe
