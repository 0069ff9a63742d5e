#pragma once

#include "core/io/text/cells.h"
#include "core/io/text/text_file.h"

namespace sidelobe::io {

struct Row {
    Line line;
    bool comment = false;
    std::vector<std::string_view> cells;
    std::vector<CellKind> kinds;

    std::string_view cell(size_t column) const { return column < cells.size() ? cells[column] : ""; }
    CellKind kind(size_t column) const { return column < kinds.size() ? kinds[column] : CellKind::Empty; }
};

Row splitRow(const Line& line, char separator);

/// Where the table is in the first lines of a text.
struct Shape {
    char separator = ',';
    std::vector<Row> above; ///< the title, the settings and the header
    Line firstLine;         ///< of the table
    std::vector<Row> rows;  ///< of values; empty if there is no table
    /// What each column mostly holds: Number, Date, Text or Empty.
    std::vector<CellKind> columns;
    /// The columns that start a block of settings beside the data, as Tektronix writes them.
    std::vector<size_t> settingsColumns;

    /// Whether the row has values, and no text where the table has values.
    bool fits(const Row& row) const;
};

/// Finds the separator, unless the user gave it, and the table. Throws NeedsOptions where commas could be
/// either separators or decimal marks.
Shape findShape(const Input& input, std::span<const Line> lines);

} // namespace sidelobe::io
