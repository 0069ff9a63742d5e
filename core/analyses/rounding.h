#pragma once

// Single precision reaches about 140 dB below the strongest part of a signal.

#include "core/analyses/measuring.h"

namespace sidelobe {

/// Ends an analysis that is to start again in double precision.
class NeedsDouble : public std::exception {};

/// For numbers that lie as deep as the rounding of single precision. It throws NeedsDouble or, if the user
/// has asked for single precision, raises a doubt on these keys.
void meetRounding(Measuring& measuring, std::vector<std::string> keys = {});

/// Calls that if the result's spectrum is next to nothing beside its offset.
void checkOffset(Measuring& measuring);

} // namespace sidelobe
