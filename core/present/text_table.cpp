#include "core/present/text_table.h"

#include <algorithm>

namespace sidelobe {

namespace {

/// A longer cell does not widen its column, or every row would be padded to it.
constexpr size_t widest = 1000;

/// In code points.
size_t widthOf(const std::string& text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

} // namespace

std::string tableText(const std::vector<Row>& rows, std::string_view alignment) {
    std::vector<size_t> widths(alignment.size());
    for (const Row& row : rows)
        for (size_t column = 0; column < row.size(); ++column)
            if (const size_t width = widthOf(row[column]); width <= widest)
                widths[column] = std::max(widths[column], width);
    std::string text;
    for (const Row& row : rows) {
        std::string line;
        for (size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - std::min(widths[column], widthOf(row[column])), ' ');
            line += "  " + (alignment[column] == 'r' ? padding + row[column] : row[column] + padding);
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    return text;
}

} // namespace sidelobe
