#pragma once

#include "core/io/text/plan.h"

namespace sidelobe::io {

/// Something that is counted, and shown by its first case.
struct Oddity {
    int64_t count = 0;
    int64_t line = 0;
    std::string text;

    void note(int64_t lineNumber, std::string_view example);
    /// Adds those of a later part of the file, whose line 0 is `firstLine`.
    void add(const Oddity& later, int64_t firstLine);
};

struct Oddities {
    Oddity textLines;     ///< that are not rows
    Oddity emptyLines;    ///< that were skipped
    Oddity textCells;     ///< where a number should be
    Oddity doubtfulCells; ///< such as 1,234, where the first rows did not show the decimal mark
    Oddity shortRows;
    Oddity longRows;
    Oddity repeatedHeaders;
    Oddity otherUnits; ///< in a column of units

    void add(const Oddities& later, int64_t firstLine);
};

/// Lines between two rows that are no rows themselves.
struct Interruption {
    size_t rowsBefore = 0;
    Line start; ///< counted from the start of the parsed text
    bool blank = false;
    bool title = false;
    bool repeatsHeader = false;
    bool heading = false;   ///< other names than the table's
    bool namesTime = false; ///< the first of them does

    void add(const Interruption& later);
};

struct ParsedRows {
    std::vector<double> values; ///< the plan's slots for each row in turn; NaN where missing
    int64_t lineCount = 0;
    Oddities oddities;
    std::vector<Interruption> interruptions;
};

/// Parses whole lines. `text` must end with a line end. `rows` is reused for its memory.
void parseRows(const Input& input, const Plan& plan, std::string_view text, ParsedRows& rows);

} // namespace sidelobe::io
