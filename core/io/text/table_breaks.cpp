#include "core/io/text/table_breaks.h"

#include <algorithm>
#include <utility>

namespace sidelobe::io {
namespace {

constexpr size_t enoughRows = 32;

bool isRowOfValues(const Row& row) {
    return !row.comment && row.kind(0) != CellKind::Text &&
           2 * std::ranges::count(row.kinds, CellKind::Text) < std::ranges::count_if(row.kinds, isValue);
}

struct Block {
    size_t first = 0;
    size_t end = 0;
    size_t rowCount = 0;
};

/// A block with enough rows to judge by ends at any interruption, and a smaller one only at a clear heading.
std::vector<Block> blocksOf(std::span<const Row> rows) {
    std::vector<Block> blocks(1);
    std::set<std::string_view> headings;
    for (size_t at = 0; at < rows.size(); ++at) {
        const Row& row = rows[at];
        const bool afterGap = at > 0 && row.line.number > rows[at - 1].line.number + 1;
        const bool setApart = afterGap || (at > 0 && !isRowOfValues(rows[at - 1]));
        const bool isNew = isHeading(row, setApart) && headings.insert(row.line.text).second;
        const bool clear = isNew && (setApart || namesTime(splitLabel(row.cell(0)).name) != TimeName::No);
        const bool interrupts = afterGap || row.comment || std::ranges::none_of(row.kinds, isValue);
        if (blocks.back().rowCount >= enoughRows ? interrupts : clear && blocks.back().rowCount > 0)
            blocks.push_back({at});
        blocks.back().end = at + 1;
        blocks.back().rowCount += isRowOfValues(row);
    }
    return blocks;
}

} // namespace

bool isHeading(const Row& row, bool setApart) {
    constexpr std::string_view faults = "err error fail fault invalid timeout burnout open";
    std::set<std::string_view> names;
    for (size_t column = 0; column < row.cells.size(); ++column) {
        if (row.kinds[column] == CellKind::Empty)
            continue;
        if (row.kinds[column] != CellKind::Text || isOneOf(keyOf(row.cells[column]), faults))
            return false;
        names.insert(row.cells[column]);
    }
    return !row.comment && names.size() >= (setApart ? 1 : 2);
}

std::span<const Row> firstTableAmong(std::span<const Row> rows) {
    const std::vector<Block> blocks = blocksOf(rows);
    const size_t most = std::ranges::max(blocks, {}, &Block::rowCount).rowCount;
    const auto isTable = [&](const Block& block) {
        return block.rowCount >= std::min(enoughRows, (most + 3) / 4);
    };
    const Block& table = *std::ranges::find_if(blocks, isTable);
    // Rows with labels in them do not count above, and may be the real table.
    const bool outweighed = table.rowCount < enoughRows && rows.size() > 8 * (most + 8);
    return outweighed ? rows : rows.subspan(table.first, table.end - table.first);
}

BreakFinder::BreakFinder(const Plan& plan) : plan_(plan) {
    if (const auto time = std::ranges::find_if(plan.columns, &Column::isTime); time != plan.columns.end())
        time_ = &*time;
}

bool BreakFinder::isBreak(const Interruption& interruption, double before, double after) const {
    if (plan_.labview)
        return interruption.heading;
    if (!time_)
        return interruption.heading ||
               (interruption.repeatsHeader && (interruption.blank || interruption.title));
    const double back = before - after;
    const bool midnight = time_->wrapSeconds > 0 && back > time_->wrapSeconds / 2;
    const bool restarts = back > 0 && 2 * back >= before - *firstStamp_ && !midnight;
    // While time runs on, a line of words is more likely a logger's message.
    return restarts || (interruption.heading && (interruption.blank || interruption.namesTime));
}

std::optional<Line> BreakFinder::look(const ParsedRows& rows, const Line& start) {
    const size_t rowCount = rows.values.size() / plan_.slotCount;
    const auto stampOf = [&](size_t row) {
        return time_ ? rows.values[row * plan_.slotCount + time_->slot] : 0;
    };
    std::vector<Interruption> found;
    if (open_)
        found.push_back(*std::exchange(open_, std::nullopt));
    for (Interruption next : rows.interruptions) {
        next.start = {{}, start.offset + next.start.offset, start.number + next.start.number};
        if (!found.empty() && found.back().rowsBefore == next.rowsBefore)
            found.back().add(next);
        else
            found.push_back(next);
    }
    if (!found.empty() && found.back().rowsBefore == rowCount) {
        open_ = found.back();
        open_->rowsBefore = 0;
        found.pop_back();
    }
    if (rowCount == 0)
        return std::nullopt;
    const bool begun = firstStamp_.has_value();
    firstStamp_ = firstStamp_.value_or(stampOf(0));
    for (const Interruption& interruption : found) {
        const size_t row = interruption.rowsBefore;
        if ((begun || row > 0) &&
            isBreak(interruption, row > 0 ? stampOf(row - 1) : lastStamp_, stampOf(row)))
            return interruption.start;
    }
    lastStamp_ = stampOf(rowCount - 1);
    return std::nullopt;
}

} // namespace sidelobe::io
