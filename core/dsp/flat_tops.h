#pragma once

#include <span>

namespace sidelobe {

/// Whether real samples were cut off at their greatest value, and did not turn or rest there by themselves as
/// a sine, a square wave or a logic line does. They are finite. `atKnownLimit` says that the format holds no
/// greater value, so that less evidence is needed.
bool isCutAtTop(std::span<const double> samples, bool atKnownLimit);

} // namespace sidelobe
