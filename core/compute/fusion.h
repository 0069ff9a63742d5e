#pragma once

#include "core/compute/backend.h"

namespace sidelobe {

/// As backend.together(), but jobs that would do the same FFTs become one: frames jobs that differ only in
/// their outputs, envelopes and scales, and products jobs of one input against different outputs.
std::vector<JobReport> runFused(Backend& backend, std::span<const ListedJob> jobs, const Control& control);

} // namespace sidelobe
