#include "core/io/text/cells.h"

#include "core/base/text.h"
#include "core/io/support/names.h"
#include "core/io/text/dates.h"

#include <QString>
#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace sidelobe::io {
namespace {

constexpr size_t longestNumber = 400;

void skipBlanks(std::string_view& text, char separator) {
    while (!text.empty() && isBlank(text.front(), separator))
        text.remove_prefix(1);
}

size_t closingQuote(std::string_view line) {
    for (size_t at = line.find('"', 1); at != std::string_view::npos; at = line.find('"', at + 2))
        if (at + 1 == line.size() || line[at + 1] != '"')
            return at;
    return std::string_view::npos;
}

bool isBorder(std::string_view text, size_t at) {
    return at >= text.size() || std::string_view(",;|\t\r\n").find(text[at]) != std::string_view::npos;
}

/// Where the cell that a quote at `open` starts ends; npos if that is a mark for inches or for ditto.
size_t endOfQuoted(std::string_view text, size_t open) {
    const size_t before = open > 0 && text[open - 1] == ' ' ? open - 2 : open - 1;
    const size_t length =
        isBorder(text, before) ? closingQuote(text.substr(open, longestQuotedBytes)) : std::string_view::npos;
    if (length == std::string_view::npos || !isBorder(text, open + length + 1))
        return std::string_view::npos;
    // Two ditto marks each stand alone in their cells.
    const bool startsLine = open == 0 || isLineEnd(text[open - 1]);
    const size_t last = open + length - 1;
    const bool dittos =
        isBorder(text, open + 1) && isBorder(text, last) && (startsLine || !isLineEnd(text[last]));
    return dittos ? std::string_view::npos : open + length + 1;
}

std::optional<double> parseWhole(std::string_view text, char decimalMark) {
    double value = 0;
    const char* end = text.data() + text.size();
    const fast_float::parse_options options{fast_float::chars_format::general, decimalMark};
    const auto result = fast_float::from_chars_advanced(end - text.size(), end, value, options);
    return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

/// Removes the marks from "1,234,567.8". They must stand every three digits.
std::string withoutThousandsMarks(std::string_view text, char decimalMark) {
    const size_t leading = std::min(text.find_first_not_of("0123456789"), text.size());
    std::string plain(text.substr(0, leading));
    std::string_view rest = text.substr(leading);
    if (leading == 0 || leading > 3 || text[0] == '0')
        return std::string(text);
    for (const std::string_view mark :
         {decimalMark == '.' ? "," : ".", "'", " ", "\u00a0", "\u202f", "\u2019"}) {
        while (rest.starts_with(mark) &&
               std::min(rest.find_first_not_of("0123456789", mark.size()), rest.size()) == mark.size() + 3) {
            plain += rest.substr(mark.size(), 3);
            rest.remove_prefix(mark.size() + 3);
        }
    }
    // No program groups the digits before an exponent.
    return rest.find_first_of("eE") == std::string_view::npos ? plain.append(rest) : std::string(text);
}

/// With a sign, marks or spaces, as in "+OVER", "O.L" and "Over Range".
bool isOverloadWord(std::string_view word) {
    constexpr size_t longest = 20;
    std::string letters(word.substr(0, longest));
    std::erase_if(letters, [](char letter) {
        return std::string_view("+-_.#!*<> ").find(letter) != std::string_view::npos;
    });
    return isOneOf(letters, "ol ovl ovld ovload overload overloaded ovf ovfl ovflw oflo overflow ovr ovrng "
                            "overrange underrange outofrange over under");
}

std::optional<double> parseWord(std::string_view cell) {
    const std::string word = lowerCase(cell);
    if (isOneOf(word, "na n/a #n/a #nv null none nat - -- --- ---- ? . #num! #value! #div/0! <na>"))
        return std::numeric_limits<double>::quiet_NaN();
    if (isOverloadWord(word))
        return overloadCode;
    if (isOneOf(word, "true false wahr falsch"))
        return word[0] != 'f';
    uint64_t bits = 0;
    const char* end = word.data() + word.size();
    if (word.size() > 2 && word.size() <= 18 && word.starts_with("0x") &&
        std::from_chars(&word[2], end, bits, 16).ptr == end)
        return double(bits);
    return std::nullopt;
}

} // namespace

std::string_view takeCell(std::string_view& line, char separator) {
    skipBlanks(line, separator);
    const size_t quote = line.starts_with('"') ? closingQuote(line) : std::string_view::npos;
    const size_t from = quote == std::string_view::npos ? 0 : quote;
    const size_t end = separator == ' ' ? line.find_first_of(" \t", from) : line.find(separator, from);
    std::string_view cell = line.substr(0, end);
    while (cell.ends_with('\0'))
        cell.remove_suffix(1);
    cell = trimmed(cell);
    line.remove_prefix(std::min(end, line.size()));
    if (quote != std::string_view::npos && cell.size() == quote + 1)
        cell = trimmed(cell.substr(1, quote - 1));
    // PhysioNet and MATLAB quote in this way.
    else if (cell.size() > 1 && cell.starts_with('\'') && cell.ends_with('\''))
        cell = trimmed(cell.substr(1, cell.size() - 2));
    return cell;
}

std::vector<std::string_view> splitCells(std::string_view line, char separator) {
    if (separator == ' ')
        line = trimmed(line);
    std::vector<std::string_view> cells{takeCell(line, separator)};
    while (!line.empty()) {
        line.remove_prefix(1);
        cells.push_back(takeCell(line, separator));
    }
    return cells;
}

size_t rowLength(std::string_view text) {
    const auto lineEndFrom = [&](size_t from) {
        return size_t(std::find_if(text.begin() + ptrdiff_t(from), text.end(), isLineEnd) - text.begin());
    };
    size_t end = lineEndFrom(0);
    if (std::ranges::count(text.substr(0, end), '"') % 2 == 0)
        return end;
    for (size_t at = 0; (at = text.substr(0, end).find('"', at)) != std::string_view::npos;) {
        const size_t after = endOfQuoted(text, at);
        at = after == std::string_view::npos ? at + 1 : after;
        if (at > end)
            end = lineEndFrom(at);
    }
    return end;
}

bool isWithinQuotes(std::string_view text, size_t at) {
    for (size_t open = at - std::min(at, longestQuotedBytes);
         (open = text.substr(0, at).find('"', open)) != std::string_view::npos; ++open)
        if (const size_t after = endOfQuoted(text, open); after != std::string_view::npos && after > at)
            return true;
    return false;
}

size_t commentMarkLength(std::string_view line, char separator) {
    if (line.starts_with("//"))
        return 2;
    // A spreadsheet's error values start with # too.
    if (line.starts_with('#')) {
        std::string_view rest = line;
        return parseWord(takeCell(rest, separator)) ? 0 : 1;
    }
    return line.starts_with('%') || (line.starts_with(';') && separator != ';') ? 1 : 0;
}

std::optional<double> parseCell(std::string_view cell, char decimalMark) {
    if (cell.empty() || cell.size() > longestNumber || cell.ends_with(','))
        return std::nullopt;
    if (const auto plain = parseWhole(cell, decimalMark))
        return plain;
    // East Asian keyboards type digits of full width.
    if (cell.find("\xef\xbc") != std::string_view::npos) {
        const QString wide = QString::fromUtf8(QByteArrayView(cell));
        const std::string narrow = wide.normalized(QString::NormalizationForm_KC).toStdString();
        return narrow.find("\xef\xbc") == std::string::npos ? parseCell(narrow, decimalMark) : std::nullopt;
    }
    for (const std::string_view mark : typesetMinusSigns)
        if (const size_t at = cell.find(mark); at != std::string_view::npos)
            return parseCell(std::string(cell).replace(at, mark.size(), "-"), decimalMark);
    std::string_view digits = cell;
    double sign = 1;
    for (const std::string_view mark : {"+", "-"}) {
        if (cell.starts_with(mark)) {
            sign = mark == "+" ? 1 : -1;
            digits = trimmed(cell.substr(mark.size()));
        }
    }
    if (digits.empty() || digits[0] == '-')
        return parseWord(cell);
    if (digits == "\u221e")
        return sign * std::numeric_limits<double>::infinity();
    std::string plain = withoutThousandsMarks(digits, decimalMark);
    // Fortran writes D for the exponent of a double.
    if (plain.find(decimalMark) != std::string::npos)
        std::ranges::replace(plain, 'D', 'E');
    const auto value = parseWhole(plain, decimalMark);
    return value ? std::optional(sign * *value) : parseWord(cell);
}

CellKind kindOf(std::string_view cell) {
    if (cell.empty())
        return CellKind::Empty;
    auto number = parseCell(cell, '.');
    if (!number)
        number = parseCell(cell, ',');
    if (number && std::abs(*number) == overloadCode && std::ranges::none_of(cell, isDigit))
        return CellKind::Missing;
    if (number)
        return std::isnan(*number) ? CellKind::Missing : CellKind::Number;
    return parseDateCell(cell) ? CellKind::Date : CellKind::Text;
}

} // namespace sidelobe::io
