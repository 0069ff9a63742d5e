#pragma once

// Where one table ends and the next one starts.

#include "core/io/text/row_parser.h"

namespace sidelobe::io {

/// Whether a line among the rows could name the columns of another table. One word alone does so only after
/// an empty line or a title.
bool isHeading(const Row& row, bool setApart);

/// The rows, from its heading on, of the first table that is more than a summary or a list of channels. All
/// rows, if there is just one table.
std::span<const Row> firstTableAmong(std::span<const Row> rows);

/// Looks at what interrupts the rows, piece by piece in the file's order.
class BreakFinder {
public:
    explicit BreakFinder(const Plan& plan);

    /// The start of the next table, if it is in or just before these rows. `start` is their first line.
    std::optional<Line> look(const ParsedRows& rows, const Line& start);

private:
    bool isBreak(const Interruption& interruption, double before, double after) const;

    const Plan& plan_;
    const Column* time_ = nullptr;
    std::optional<double> firstStamp_;
    double lastStamp_ = 0;
    std::optional<Interruption> open_; ///< at the end of the last piece
};

} // namespace sidelobe::io
