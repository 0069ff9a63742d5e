#pragma once

#include <span>

namespace sidelobe {

/// What the format of some samples says about their greatest value.
enum class Rail {
    Unknown,
    Zero, ///< it is the code 0 of an unsigned number, at which a signal may also rest
    Known ///< the format holds no greater value, so that less evidence is needed
};

/// Whether real samples were cut off at their greatest value, and did not turn or rest there by themselves as
/// a sine, a square wave or a logic line does. They are finite.
bool isCutAtTop(std::span<const double> samples, Rail rail);

} // namespace sidelobe
