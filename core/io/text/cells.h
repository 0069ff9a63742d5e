#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sidelobe::io {

/// The minus sign, and the hyphens and dashes that word processors put for it.
inline constexpr std::string_view typesetMinusSigns[] = {"\u2212", "\u2010", "\u2011", "\u2012",
                                                         "\u2013", "\u2014", "\ufe63"};

/// A separator of ' ' stands for any run of spaces and tabs. Loggers leave zero bytes around their rows.
constexpr bool isBlank(char letter, char separator) {
    return letter == ' ' || letter == '\0' || (letter == '\t' && separator != '\t');
}

constexpr bool isLineEnd(char letter) {
    return letter == '\n' || letter == '\r';
}

/// Of the line end that `text` starts with. Python's csv module on Windows can write two returns and a feed.
constexpr size_t lineEndLength(std::string_view text) {
    if (text.starts_with('\n'))
        return 1;
    return text.starts_with("\r\n") ? 2 : text.starts_with("\r\r\n") ? 3 : text.empty() ? 0 : 1;
}

constexpr bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// Takes the first cell off `line`, without its padding and quotes, and leaves the separator after it.
std::string_view takeCell(std::string_view& line, char separator);

std::vector<std::string_view> splitCells(std::string_view line, char separator);

/// The most that a cell in quotes may hold, if it runs over several lines.
constexpr size_t longestQuotedBytes = 4096;

/// Of the row that `text` starts with, up to its line end. A cell in quotes may hold line ends too.
size_t rowLength(std::string_view text);

/// Whether a line that starts at `at` goes on with such a cell.
bool isWithinQuotes(std::string_view text, size_t at);

/// The length of the mark that makes this line a comment, or 0.
size_t commentMarkLength(std::string_view line, char separator);

/// What SCPI instruments write when they are over their range. Words such as OVLD are read as this too.
constexpr double overloadCode = 9.9e37;

/// A number as programs and spreadsheets write it, with thousands marks too. NaN if the cell says that there
/// is no value, and nothing if it is text.
std::optional<double> parseCell(std::string_view cell, char decimalMark);

enum class CellKind : uint8_t { Empty, Missing, Number, Date, Text };

/// Number means a number with either decimal mark, and Date a date, a time of day or both.
CellKind kindOf(std::string_view cell);

constexpr bool isValue(CellKind kind) {
    return kind == CellKind::Number || kind == CellKind::Date;
}

} // namespace sidelobe::io
