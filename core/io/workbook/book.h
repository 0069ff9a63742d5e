#pragma once

// Follows ECMA-376, SpreadsheetML.

#include "core/io/text/text_file.h"
#include "core/io/workbook/xml.h"

namespace sidelobe::io::workbook {

/// What a cell's number format makes of its number.
enum class Shown : uint8_t { Number, Date, Clock, Percent };

struct Sheet {
    std::string name;
    std::string part; ///< in the archive
};

/// All that the sheets share.
struct Book {
    std::vector<Sheet> sheets;
    std::vector<Shown> styles;
    bool from1904 = false;
    /// Its writer computes no formulas, and asks the next program to.
    bool awaitsComputing = false;
    std::string texts;
    std::vector<uint32_t> textEnds;

    /// Empty if there is none of that number.
    std::string_view sharedText(size_t index) const;
};

Book readBook(Input& input);

struct SheetFindings {
    size_t width = 0;
    int64_t uncomputed = 0; ///< formulas that were saved without their values
    /// One such as "1,234", if a column has those and none of its texts shows what the comma is.
    std::string doubtfulText;
};

/// Writes the cells with tabs between them, and each row on the line of its number.
SheetFindings writeAsText(const Input& input, const Book& book, const Sheet& sheet, const MoreBytes& more,
                          TextFile& text);

} // namespace sidelobe::io::workbook
