#pragma once

#include "core/io/text/row_parser.h"
#include "core/io/time/time_axis.h"

namespace sidelobe::io {

struct ConvertedColumn {
    SampleSource source; ///< in the cache, if it is of the kind that is stored
    int64_t missingCount = 0;
    std::vector<SampleRange> overloads;
    int64_t filledRows = 0; ///< up to the last one with a value or an overload
    TimeAxis axis;          ///< of a time column
    bool skips = false;     ///< a counter leaves out numbers
    bool wraps = false;     ///< or steps back, which may hide that
};

struct ConvertedTable {
    std::vector<ConvertedColumn> bySlot;
    int64_t rowCount = 0;
    Oddities oddities;
    std::optional<Line> next; ///< where another table starts
};

/// Most tables are even, so stamps and counts are stored only when they are asked for.
enum class Storing { Values, Stamps };

/// Parses the rows from the start of `first` to the offset `end`, or to the next table, into the cache, on
/// all cores and in constant memory. Of a file that is followed, it parses only the new ones.
ConvertedTable convertTable(Input& input, const InputFile& text, const Plan& plan, const Line& first,
                            int64_t end, Storing storing);

} // namespace sidelobe::io
