#pragma once

#include "core/analyses/deviation/learner.h"
#include "core/project/batch/channel_results.h"

namespace sidelobe {

struct LearningJob {
    /// Its file options, channels, derived channels, selection and frames count, and its measurements do not.
    Plan plan;
    std::vector<Path> inputs;          ///< recordings and folders, as a batch takes them
    std::vector<std::string> patterns; ///< see listRecordings()
    Path output;
};

/// Learns a baseline from known-good recordings, and writes it. If one of them cannot be read or does not fit
/// the others, it throws an Error that names it, and writes nothing.
Learnt learnBaseline(const LearningJob& job, Backends backends, const Control& control);

} // namespace sidelobe
