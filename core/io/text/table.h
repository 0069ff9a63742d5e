#pragma once

#include "core/io/text/header.h"

namespace sidelobe::io {

struct Table {
    Recording recording;
    Header header;
    std::optional<Line> next; ///< where another one starts
};

/// Converts the table that the shape found. A table without names or a rate takes those of the one `above`,
/// if that is given and has the same columns.
Table readTable(Input& input, TextFile& text, Shape& shape, const Header* above = nullptr);

/// All the tables of a text. The separator is the one that fits best, unless it is given.
Recording readTables(Input& input, TextFile& text, std::optional<char> separator);

} // namespace sidelobe::io
