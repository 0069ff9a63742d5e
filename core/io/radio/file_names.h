#pragma once

#include "core/base/path.h"

#include <optional>

namespace sidelobe::io {

/// What an SDR program wrote into a file's name.
struct NameFacts {
    std::optional<double> centerHz;
    std::optional<double> rateHz;
    bool gqrx = false;     ///< gqrx's raw recording, which is cf32
    bool baseband = false; ///< named as SDR programs name their IQ recordings
    std::string doubt;     ///< a warning, if the name reads in two ways
};

NameFacts factsInName(const Path& path);

} // namespace sidelobe::io
