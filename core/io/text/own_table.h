#pragma once

// The CSV files that Sidelobe writes say what their columns are, so nothing need be guessed.

#include "core/io/text/header.h"

namespace sidelobe::io {

/// Nothing for other files, and for one whose columns have been changed since.
std::optional<Header> readOwnHeader(const Shape& shape, Recording& recording);

/// Gives the channels of such a table their meaning.
void applyOwnDescription(Input& input, const Header& header, Recording& recording);

} // namespace sidelobe::io
