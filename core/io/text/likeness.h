#pragma once

// Whether a file is text at all, and whether that text is a table.

#include "core/io/text/shape.h"

namespace sidelobe::io {

bool hasTextExtension(const Input& input);

bool looksLikeText(std::string_view bytes);

/// Throws if the rows that were found are only a few chance numbers, in prose or in a binary file.
void refuseChanceRows(const Input& input, const TextFile& text, const Shape& shape);

} // namespace sidelobe::io
