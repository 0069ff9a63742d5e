#pragma once

#include "core/io/support/time_axis.h"
#include "core/io/text/row_parser.h"

namespace sidelobe::io {

struct ConvertedColumn {
    /// In the cache. Time is stored only if it is needed for --resample.
    SampleSource source;
    int64_t missingCount = 0;
    std::vector<SampleRange> overloads;
    int64_t filledRows = 0; ///< up to the last one with a value or an overload
    TimeAxis axis;          ///< of a time column
    /// Of a counter: the numbers that it skips, and the row after the first skip.
    double skippedCount = 0;
    int64_t rowAfterSkip = 0;
};

struct ConvertedTable {
    std::vector<ConvertedColumn> bySlot;
    int64_t rowCount = 0;
    Oddities oddities;
    std::optional<Line> next; ///< where another table starts
};

/// Parses the rows from the start of `first` to the offset `end`, or to the next table, into the cache, on
/// all cores and in constant memory.
ConvertedTable convertTable(Input& input, const InputFile& text, const Plan& plan, const Line& first,
                            int64_t end);

} // namespace sidelobe::io
