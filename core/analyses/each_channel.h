#pragma once

#include "core/analyses/call.h"
#include "core/analyses/run.h"

namespace sidelobe {

/// For a joint analysis that gives a result for each channel. `choosing` is the work that they have shared.
Findings forEachChannel(const Call& call, std::span<const size_t> channels, const JobReport& choosing,
                        const std::function<Result(const Call&, size_t)>& resultOf);

} // namespace sidelobe
