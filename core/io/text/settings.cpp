#include "core/base/text.h"
#include "core/io/support/limits.h"
#include "core/io/support/scalars.h"
#include "core/io/text/header.h"
#include "core/io/text/written_rate.h"

#include <algorithm>

namespace sidelobe::io {
namespace {

/// Of the first number that can be read in only one way, or 0.
char decimalMarkOf(const Shape& shape) {
    for (const Row& row : shape.rows) {
        for (size_t column = 0; column < row.cells.size(); ++column) {
            if (row.kind(column) != CellKind::Number)
                continue;
            if (!parseCell(row.cell(column), '.'))
                return ',';
            if (!parseCell(row.cell(column), ','))
                return '.';
        }
    }
    return 0;
}

bool namesStart(std::string_view name) {
    return isOneOf(keyOf(name), "start t0 x0 xzero xstart xorigin hoffset");
}

class SettingsReader {
public:
    SettingsReader(const Shape& shape, Header& header)
        : shape_(shape), header_(header), decimalMark_(decimalMarkOf(shape)) {}

    /// A setting's value is in its own cell after : or =, in the next cell, or in the cell below.
    void read(const Row& row, size_t column, const Row* below) {
        const std::string_view cell = row.cell(column);
        const size_t mark = cell.find_first_of(":=");
        const std::string_view name = trimmed(cell.substr(0, mark));
        const std::string_view own = mark == std::string_view::npos ? "" : trimmed(cell.substr(mark + 1));
        if (!own.empty()) {
            offer(name, own, row.cell(column + 1));
            readAssignments(cell);
        } else if (offer(name, row.cell(column + 1), row.cell(column + 2))) {
            if (column == 0)
                readRatesByColumn(name, row);
        } else if (secondsPerUnit(row.cell(column + 1)) || lowerCase(row.cell(column + 1)).ends_with("hz")) {
            offer(name, row.cell(column + 2), row.cell(column + 1));
        } else if (below) {
            offer(name, below->cell(column), "");
        }
        if (namesStart(name))
            readStart(row, column, own, below);
        // "Sample Rate 48000" has no mark at all, but "Rate 1" may be a column's name.
        const bool alone =
            column == 0 && row.cell(1).empty() && (row.comment || row.line.number != header_.namesLine);
        const size_t digit = name.find_first_of("0123456789");
        if (alone && digit != std::string_view::npos && digit > 0 && name[digit - 1] == ' ')
            offer(trimmed(name.substr(0, digit)), name.substr(digit), "");

        // A column may be named "Unit".
        if (row.line.number == header_.namesLine && column > 0)
            return;
        const std::string key = keyOf(name);
        if (isOneOf(key, "horizontalunits horizontalunit xunitlabel xunit xunits timeunit timeunits"))
            header_.timeUnit = own.empty() ? row.cell(column + 1) : own;
        else if (isOneOf(key, "verticalunits verticalunit yunitlabel yunit yunits vunit unit units unitname"))
            label(row, column, &Label::unit);
        else if (isOneOf(key, "source tracename channeltitle") && header_.namesLine == 0)
            label(row, column, &Label::name);
    }

    /// An interval with no unit of its own is in that of the time axis.
    void applyTimeUnit() {
        const bool overFrequency = lowerCase(header_.timeUnit) == "hz";
        for (Heading& heading : header_.columns) {
            if (overFrequency)
                heading.rateHz.reset();
            else if (heading.rateHz && bareInterval_)
                *heading.rateHz /= secondsPerUnit(header_.timeUnit).value_or(1);
            if (!heading.rateHz)
                heading.startSeconds.reset();
            else if (heading.startSeconds)
                *heading.startSeconds *= secondsPerUnit(header_.timeUnit).value_or(1);
        }
        if (overFrequency)
            header_.rateSetting.clear();
    }

private:
    bool offer(std::string_view name, std::string_view value, std::string_view otherCell) {
        const auto written = readWrittenRate(name, value, otherCell, decimalMark_);
        if (!written || written->rate.rank >= rank_)
            return false;
        rank_ = written->rate.rank;
        bareInterval_ = written->bareInterval;
        header_.rateSetting = name;
        header_.doubtfulRate = written->doubtfulMark;
        for (Heading& heading : header_.columns)
            heading.rateHz = written->rate.hz;
        return true;
    }

    /// Several may share a cell: "gain=2 fs=500 n=60".
    void readAssignments(std::string_view cell) {
        constexpr size_t longest = 1000;
        std::string_view rest = cell.substr(0, longest);
        for (size_t mark = rest.rfind('='); mark != std::string_view::npos; mark = rest.rfind('=')) {
            const std::string_view before = trimmed(rest.substr(0, mark));
            const size_t start = before.find_last_of(" ,;\t") + 1;
            // The last word of "heart rate" is not the whole name.
            const std::string_view earlier = trimmed(before.substr(0, start));
            const std::string_view wordBefore = earlier.substr(earlier.rfind(' ') + 1);
            if (earlier.empty() || wordBefore.find_first_of("=:,;0123456789") != std::string_view::npos)
                offer(before.substr(start), trimmed(rest.substr(mark + 1)), "");
            rest = earlier;
        }
    }

    /// Where a row has a number for each column, each has its own.
    void readStart(const Row& row, size_t column, std::string_view own, const Row* below) {
        const auto numberIn = [](std::string_view cell) {
            const auto number = parseCell(cell, '.');
            return number ? number : parseCell(cell, ',');
        };
        auto seconds = numberIn(own.empty() ? row.cell(column + 1) : own);
        if (!seconds && own.empty() && below)
            seconds = numberIn(below->cell(column));
        for (size_t index = 0; index < header_.columns.size() && seconds; ++index)
            header_.columns[index].startSeconds =
                column == 0 && own.empty() ? numberIn(row.cell(index)).value_or(*seconds) : *seconds;
    }

    void readRatesByColumn(std::string_view name, const Row& row) {
        for (size_t column = 2; column < std::min(row.cells.size(), header_.columns.size()); ++column)
            if (const auto written = readWrittenRate(name, row.cell(column), "", decimalMark_);
                written && name == "Delta_X")
                header_.columns[column].rateHz = written->rate.hz;
    }

    /// Where a row has the setting once for each block of columns, this one is about its own block. The
    /// blocks may be wider than their settings. Returns false if the row has it only once.
    bool labelBlock(const Row& row, size_t column, std::string Label::*part) {
        const std::string_view name = row.cell(column);
        if (std::ranges::count(row.cells, name) < 2)
            return false;
        const auto& kinds = shape_.columns;
        std::vector<size_t> starts;
        for (size_t at = 0; at < kinds.size(); ++at)
            if (kinds[at] != CellKind::Empty && (at == 0 || kinds[at - 1] == CellKind::Empty))
                starts.push_back(at);
        const bool byBlock = std::ssize(starts) == std::ranges::count(row.cells, name);
        const size_t first =
            byBlock ? starts[size_t(std::ranges::count(std::span(row.cells).first(column), name))] : column;
        for (size_t to = first + 1; to < kinds.size() && kinds[to] != CellKind::Empty; ++to) {
            std::string& own = header_.columns[to].label.*part;
            if (own.empty() && row.cell(column + 1) != "None" && (byBlock || to == first + 1))
                own = row.cell(column + 1);
        }
        return true;
    }

    /// Beside the data, a setting is about the second column after its block. Above, each cell is about its
    /// own.
    void label(const Row& row, size_t column, std::string Label::*part) {
        const bool beside = std::ranges::count(shape_.settingsColumns, column) > 0;
        if (!beside && labelBlock(row, column, part))
            return;
        const bool onlyColumn =
            std::ranges::count(shape_.columns, CellKind::Empty) + 1 == std::ssize(shape_.columns) &&
            shape_.columns[0] == CellKind::Number;
        for (size_t from = column + 1; from < (beside ? column + 2 : row.cells.size()); ++from) {
            const size_t to = beside ? column + 4 : onlyColumn && from == 1 ? 0 : from;
            const std::string_view text = row.cell(from).substr(row.cell(from).find(':') + 1);
            if (to >= header_.columns.size() || text.empty())
                continue;
            Label& own = header_.columns[to].label;
            // What looked like a unit in "Response (Trigger)" is part of the name.
            if (part == &Label::unit && !own.unit.empty() && row.cell(column) == "Y_Unit_Label" &&
                own.unit != text)
                own = {own.name + " (" + own.unit + ")", ""};
            if ((own.*part).empty())
                own.*part = text;
        }
    }

    const Shape& shape_;
    Header& header_;
    char decimalMark_;
    bool bareInterval_ = false;
    int rank_ = std::numeric_limits<int>::max();
};

/// A setting need not use the table's separator: "Sample rate: 48 kHz" may stand above tabs or spaces.
Row asSetting(const Shape& shape, const Row& row) {
    const bool marked = row.line.text.find_first_of(":=") != std::string_view::npos;
    if (shape.separator == ' ' && (marked || row.cells.size() > 3))
        return splitRow(row.line, '\t');
    const bool listed = row.cells.size() == 1 && !marked;
    return listed ? splitRow(row.line, row.line.text.find('\t') == std::string_view::npos ? ',' : '\t') : row;
}

} // namespace

void addScalars(const Shape& shape, const Header& header, Recording& recording) {
    const char decimalMark = decimalMarkOf(shape);
    const auto add = [&](const Row& row, size_t column) {
        const std::string_view cell = row.cell(column);
        const size_t mark = cell.find_first_of(":=");
        const Label label = splitLabel(cell.substr(0, mark));
        const std::string_view own = mark == std::string_view::npos ? "" : trimmed(cell.substr(mark + 1));
        const std::string_view value = own.empty() ? row.cell(column + 1) : own;
        const std::string_view after = row.cell(column + (own.empty() ? 2 : 1));
        if (row.kind(column) != CellKind::Text || keyOf(label.name).empty())
            return;
        const auto quantity = splitQuantity(value);
        const std::string_view digits = quantity && quantity->label.empty() ? quantity->number : value;
        const auto withPoint = parseCell(digits, '.');
        const auto withComma = parseCell(digits, ',');
        // A serial number keeps its zeros, and a number that reads in two ways stays text.
        const bool padded = digits.size() > 1 && digits[0] == '0' && isDigit(digits[1]);
        const bool twoWays = withPoint && withComma && withPoint != withComma && decimalMark != '.';
        const bool tooLong = digits.size() > 15 && std::ranges::all_of(digits, isDigit);
        if (kindOf(digits) != CellKind::Number || padded || twoWays || tooLong)
            return addScalar(recording, label.name, value);
        std::string unit = digits != value ? std::string(quantity->unit) : label.unit;
        if (unit.empty() && looksLikeUnit(after))
            unit = withoutBrackets(after);
        addScalar(recording, label.name, withPoint ? *withPoint : *withComma, unit);
    };
    for (const Row& row : std::span(shape.above).first(std::min(shape.above.size(), limits::scalars)))
        if (header.namesLine == 0 || row.line.number < header.namesLine || !shape.settingsColumns.empty())
            add(asSetting(shape, row), 0);
    for (const Row& row : shape.rows)
        if (!shape.settingsColumns.empty())
            add(row, shape.settingsColumns[0]);
}

void readSettings(const Shape& shape, Header& header) {
    SettingsReader settings(shape, header);
    for (size_t index = 0; index < shape.above.size(); ++index) {
        const Row row = asSetting(shape, shape.above[index]);
        const Row* below = index + 1 < shape.above.size() ? &shape.above[index + 1] : nullptr;
        constexpr size_t mostSettingsInARow = 64;
        for (size_t column = 0; column < std::min(row.cells.size(), mostSettingsInARow); ++column)
            if (row.kind(column) == CellKind::Text)
                settings.read(row, column, below);
    }
    for (const size_t column : shape.settingsColumns)
        for (const Row& row : shape.rows)
            if (row.kind(column) == CellKind::Text)
                settings.read(row, column, nullptr);
    settings.applyTimeUnit();
}

} // namespace sidelobe::io
