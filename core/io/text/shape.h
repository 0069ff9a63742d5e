#pragma once

#include "core/io/text/cells.h"
#include "core/io/text/quantities.h"
#include "core/io/text/text_file.h"

#include <list>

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
    /// By column, as far as any has some. The rows' cells are without them, and point into `bareNumbers`.
    std::vector<Affixes> affixes;
    std::list<std::string> bareNumbers;
    /// Rows of numbers that stand above the table's header.
    size_t strayRows = 0;
    bool ended = false;         ///< within the lines that were looked at
    bool countsDropped = false; ///< by dropFirstRow

    /// Whether the row has values, and no text where the table has values.
    bool fits(const Row& row) const;
    /// Whether it has text in the first column of values, and values in all the others.
    bool lacksOnlyItsLead(const Row& row) const;
};

/// Moves the first of at least two rows, which only counts the others, above the table.
void dropFirstRow(Shape& shape);

/// Finds the columns whose cells have units or labels, and takes those off.
void findAffixes(std::vector<Row>& rows, Shape& shape);

/// Takes the shape's affixes off the row's cells. `storage` keeps the numbers.
void removeAffixes(const Shape& shape, Row& row, std::list<std::string>& storage);

/// The user's, or else the one that fits best. Throws NeedsOptions where commas could be either separators or
/// decimal marks.
char findSeparator(const Input& input, std::span<const Line> lines);

/// Of the first table in these lines.
Shape findShape(char separator, std::span<const Line> lines);

} // namespace sidelobe::io
