#pragma once

// Headers that follow one maker's own rules, and that the general ones would misread.

#include "core/io/text/header.h"

namespace sidelobe::io {

/// Nothing for other files. It may move rows that are no samples above the table.
std::optional<Header> readMakersHeader(Shape& shape, Recording& recording);

} // namespace sidelobe::io
