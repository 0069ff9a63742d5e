#pragma once

// A recording that grows is a row of snapshots, each of which is an ordinary source.

#include "core/signal/sample_source.h"

namespace sidelobe {

/// How many of its first samples stay as they are when its files grow. A filter's last ones do not.
int64_t settledSamples(const SampleSource& source);

/// Whether `later` has the settled samples of `earlier`. It does if it reads the same open files in the same
/// way, which a derived channel that rests on a mean or the like does not.
bool continues(const SampleSource& later, const SampleSource& earlier);

} // namespace sidelobe
