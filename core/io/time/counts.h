#pragma once

#include "core/io/support/input.h"

namespace sidelobe::io {

/// A count of rows that goes on where it wrapped round, so that the rows which were lost there show.
SampleSource unwrapped(Input& input, const SampleSource& counts);

} // namespace sidelobe::io
