#include "core/io/text/quick_rows.h"

#include "core/io/support/limits.h"
#include "core/io/text/short_decimal.h"

#include <fast_float/fast_float.h>

namespace sidelobe::io {
namespace {

const char* skipBlanks(const char* at, char separator) {
    while (isBlank(*at, separator))
        ++at;
    return at;
}

const char* findCellEnd(const char* at, char separator) {
    const char other = separator == ' ' ? '\t' : '"';
    while (*at != separator && *at != other && *at != '"' && !isLineEnd(*at))
        ++at;
    return at;
}

bool holdsPlainNumbers(const Column& column) {
    return column.role == Role::Value || column.role == Role::Counter ||
           (column.role == Role::Time && column.origin == 0);
}

const char* parseLongNumber(const char* at, const char* end, char mark, double& value) {
    const auto result = fast_float::from_chars_advanced(
        at, end, value, fast_float::parse_options{fast_float::chars_format::general, mark});
    return *at != '-' && result.ec == std::errc() ? result.ptr : nullptr;
}

[[gnu::always_inline]] inline const char* parseSigned(const char* at, const char* end, char mark,
                                                      double scale, double& stored) {
    // Signs come at random, so a branch on them would often be mispredicted.
    const bool negative = *at == '-';
    at += int(negative) | int(*at == '+');
    double value = 0;
    const char* after = parseShortDecimal(at, end, mark, value);
    if (!after) {
        after = parseLongNumber(at, end, mark, stored);
        value = stored;
    }
    stored = std::bit_cast<double>(std::bit_cast<uint64_t>(value * scale) ^ uint64_t(negative) << 63);
    return after;
}

} // namespace

bool storeTime(std::string_view cell, const Column& column, DateOrder order, double* row) {
    constexpr double missing = std::numeric_limits<double>::quiet_NaN();
    if (column.role == Role::Time) {
        const auto units = parseTimeCell(cell, column);
        row[column.slot] = units.value_or(missing) * column.secondsPerUnit;
        return units.has_value();
    }
    const auto date = parseDateCell(cell);
    const auto days = date ? daysOf(*date, order) : std::nullopt;
    if (!days) {
        row[column.slot] = missing;
        return false;
    }
    const double seconds =
        (86400 * double(*days - column.origin) + date->clockSeconds) * column.secondsPerUnit;
    row[column.slot] = column.role == Role::Clock ? row[column.slot] + seconds : seconds;
    return true;
}

QuickRows::QuickRows(const Plan& plan) : plan_(plan) {
    for (const Column& column : plan.columns) {
        // Between commas, a number with a decimal comma needs quotes.
        const bool bare = holdsPlainNumbers(column) && (column.decimalMark != ',' || plan.separator != ',');
        const char mark = column.decimalMark == ',' ? ',' : '.';
        fields_.push_back({&column, column.slot, column.secondsPerUnit, bare ? mark : '\0'});
    }
    while (fields_.size() > 1 && fields_.back().column->role == Role::Ignored)
        fields_.pop_back();
}

/// Returns the end of the cell, or null.
const char* QuickRows::parseOtherCell(const char* at, const char* end, const Field& field,
                                      double* row) const {
    const Column& column = *field.column;
    const bool quoted = *at == '"';
    at += quoted;
    if (holdsPlainNumbers(column)) {
        at = quoted
                 ? parseSigned(at, end, column.decimalMark == ',' ? ',' : '.', field.scale, row[field.slot])
                 : nullptr;
        return at && *at == '"' ? at + 1 : nullptr;
    }
    const std::string_view cell(at, findCellEnd(at, plan_.separator));
    at += cell.size();
    if (quoted && *at != '"')
        return nullptr;
    bool plain = false;
    if (column.role == Role::Ignored)
        plain = !column.marksRows || cell.empty();
    else if (column.role == Role::Unit)
        plain = cell == column.affixes.unit;
    else
        plain = storeTime(cell, column, plan_.dateOrder, row);
    return plain ? at + quoted : nullptr;
}

/// Returns the end of the line, or null.
const char* QuickRows::parseRow(const char* at, const char* end, double* row) const {
    const char separator = plan_.separator;
    const Field* const last = &fields_.back();
    for (const Field* field = fields_.data();; ++field) {
        if (*at <= ' ')
            at = skipBlanks(at, separator);
        at = field->mark != 0 && *at != '"'
                 ? parseSigned(at, end, field->mark, field->scale, row[field->slot])
                 : parseOtherCell(at, end, *field, row);
        if (!at)
            return nullptr;
        if (field == last)
            break;
        if (*at != separator && separator != ' ')
            at = skipBlanks(at, separator);
        if (*at != separator && (separator != ' ' || *at != '\t'))
            return nullptr;
        ++at;
    }
    while (*at == separator || isBlank(*at, separator))
        ++at;
    return isLineEnd(*at) ? at : nullptr;
}

size_t QuickRows::parse(const char*& position, const char* end, double* rows, size_t mostRows) const {
    const size_t width = plan_.slotCount;
    const char* at = position;
    size_t count = 0;
    for (; count < mostRows && at < end; ++count) {
        const bool mayBeComment = *at == '#' || *at == '%' || *at == '/' || *at == ';';
        const char* const lineEnd = mayBeComment ? nullptr : parseRow(at, end, rows + count * width);
        if (!lineEnd || lineEnd - at > limits::lineBytes)
            break;
        at = lineEnd + lineEndLength({lineEnd, end});
    }
    position = at;
    return count;
}

} // namespace sidelobe::io
