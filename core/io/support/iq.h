#pragma once

#include "core/io/support/input.h"

namespace sidelobe::io {

/// One complex source from two real ones of the same length: in place if their layouts match, else a copy
/// in the cache.
SampleSource complexSource(Input& input, const SampleSource& inPhase, const SampleSource& quadrature);

/// Makes channels 0 and 1, 2 and 3, and so on into complex channels.
void pairChannels(Input& input, Recording& recording);

} // namespace sidelobe::io
