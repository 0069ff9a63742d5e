#pragma once

// Headers that follow one maker's own rules, and that the general ones would misread.

#include "core/io/text/header.h"

namespace sidelobe::io {

/// Nothing for other files. It may move rows that are no samples above the table.
std::optional<Header> readMakersHeader(Shape& shape, Recording& recording);

/// Tektronix writes an IQ trace as one column whose rows take turns as I and Q, and says so only in its
/// settings. This joins them.
void joinAlternateRows(Input& input, const Shape& shape, Recording& recording);

} // namespace sidelobe::io
