#include "core/io/text/header.h"

#include "core/signal/text.h"

#include <algorithm>

namespace sidelobe::io {
namespace {

using Cells = std::vector<std::string>;

/// Between spaces, a name may hold spaces too: "Time (s)   Channel A".
Cells splitSpacedNames(const Row& row, size_t wanted) {
    Cells names;
    const auto joinIf = [&](const auto& continuesName) {
        names.clear();
        for (size_t at = 0; at < row.cells.size(); ++at) {
            if (at > 0 && continuesName(row.cells[at - 1], row.cells[at]))
                names.back().append(" ").append(row.cells[at]);
            else
                names.emplace_back(row.cells[at]);
        }
        return names.size() == wanted;
    };
    using Word = std::string_view;
    const auto never = [](Word, Word) { return false; };
    const auto isUnit = [](Word, Word word) { return withoutBrackets(word) != word; };
    const auto isClose = [](Word before, Word word) {
        return !before.empty() && before.data() + before.size() + 1 == word.data() &&
               *(word.data() - 1) == ' ';
    };
    const auto isSuffix = [&](Word before, Word word) { return isUnit(before, word) || word.size() == 1; };
    if (joinIf(never) || joinIf(isUnit) || joinIf(isClose) || joinIf(isSuffix))
        return names;
    const std::vector<Word> listed =
        splitCells(row.line.text.substr(commentMarkLength(row.line.text, ' ')), ',');
    return listed.size() == wanted ? Cells(listed.begin(), listed.end()) : Cells();
}

size_t usedWidth(const Shape& shape) {
    const auto isUsed = [](CellKind kind) { return kind != CellKind::Empty; };
    return size_t(shape.columns.rend() - std::find_if(shape.columns.rbegin(), shape.columns.rend(), isUsed));
}

/// The row's cells, lined up with the table's columns.
Cells alignedCells(const Shape& shape, const Row& row) {
    const size_t width = usedWidth(shape);
    Cells cells(row.cells.begin(), row.cells.end());
    if (cells.size() > width && isOneOf(keyOf(cells[0]), "headers header columns fields"))
        cells.erase(cells.begin());
    // R leaves out the name of its column of row numbers.
    else if (cells.size() + 1 == width && shape.rows[0].line.text.starts_with("\"1\""))
        cells.insert(cells.begin(), "");
    else if (shape.separator == ' ')
        cells = splitSpacedNames(row, width);
    else if (width == 1 && cells.size() > 1 && row.comment)
        cells.clear();
    for (std::string& cell : cells)
        for (size_t at = cell.find("\"\""); at != std::string::npos; at = cell.find("\"\"", at + 1))
            cell.erase(at, 1);
    return cells;
}

bool looksLikeUnit(std::string_view cell) {
    constexpr std::string_view units =
        "v mv uv µv kv volt volts a ma amp amps ampere w watt g mg pa kpa bar n nm m "
        "mm um m/s m/s^2 m/s2 m/s² mm/s hz rpm db dbm % c °c degc k deg rad rad/s "
        "deg/s counts lsb sequence ts rn a.u. -";
    return withoutBrackets(cell) != cell || secondsPerUnit(cell) || isOneOf(lowerCase(cell), units);
}

/// The cells that stand over columns of values and are not empty.
Cells overValues(const Shape& shape, const Cells& cells) {
    Cells found;
    for (size_t column = 0; column < std::min(cells.size(), shape.columns.size()); ++column)
        if (isValue(shape.columns[column]) && !cells[column].empty())
            found.push_back(cells[column]);
    return found;
}

bool isUnitsRow(const Shape& shape, const Cells& cells) {
    const Cells found = overValues(shape, cells);
    const bool startsWithTime = found.size() > 1 && secondsPerUnit(found[0]);
    return startsWithTime || 2 * std::ranges::count_if(found, looksLikeUnit) > std::ssize(found);
}

bool isNamesRow(const Shape& shape, const Cells& cells) {
    const Cells found = overValues(shape, cells);
    const auto valueColumns = std::ranges::count_if(shape.columns, isValue);
    const auto isSetting = [](const std::string& cell) {
        return cell.find('=') != std::string::npos || cell.find(": ") != std::string::npos;
    };
    if (found.empty() || std::ranges::all_of(found, isSetting))
        return false;
    // Channels may be named by numbers, but then the row does not start with a setting's name.
    const std::string key = keyOf(cells[0].substr(0, cells[0].find(':')));
    const bool startsWithColumn =
        key.empty() || (namesTime(cells[0]) != TimeName::No && isValue(shape.columns[0]));
    const bool keyAndNumber = cells.size() > 1 && kindOf(cells[1]) == CellKind::Number && !startsWithColumn;
    const bool givesUnits =
        isOneOf(key, "hunit vunit verticalunits horizontalunits") || (key == "units" && cells.size() == 1);
    if (keyAndNumber || givesUnits || (cells[0].ends_with(':') && key.size() > 4))
        return false;
    // A lone cell over several columns is a title, unless it stands over a later one.
    return found.size() > 1 || valueColumns == 1 || cells[0].empty();
}

void readNames(const Shape& shape, Header& header) {
    // The header's rows, from the lowest up. Loggers put rows for the unit and the statistic below the names.
    constexpr size_t mostRows = 4;
    std::vector<Cells> rows;
    std::vector<int64_t> lineNumbers;
    for (auto row = shape.above.rbegin(); row != shape.above.rend() && rows.size() < mostRows; ++row) {
        if (row->line.text.find_first_not_of("-=_#*|+,; \t") == std::string_view::npos)
            continue;
        rows.push_back(alignedCells(shape, *row));
        lineNumbers.push_back(row->line.number);
    }
    const auto startsWithTime = [&](const Cells& cells) {
        return isNamesRow(shape, cells) &&
               namesTime(splitLabel(overValues(shape, cells)[0]).name) != TimeName::No &&
               (cells.size() < 2 || kindOf(cells[1]) != CellKind::Date) && !isUnitsRow(shape, cells);
    };
    size_t names = size_t(std::ranges::find_if(rows, startsWithTime) - rows.begin());
    const auto hasUnitsBelow = [&](size_t row) {
        return row > 0 && std::ranges::any_of(overValues(shape, rows[row - 1]), looksLikeUnit);
    };
    if (names == rows.size() || (!hasUnitsBelow(names) && isNamesRow(shape, rows[0])))
        names = rows.size() > 1 && isUnitsRow(shape, rows[0]) && isNamesRow(shape, rows[1]) ? 1 : 0;
    if (rows.empty() || !isNamesRow(shape, rows[names]))
        return;

    header.namesLine = lineNumbers[names];
    header.nameCount = rows[names].size();
    header.columns.resize(std::max(header.columns.size(), rows[names].size()));
    const Cells units = hasUnitsBelow(names) ? rows[names - 1] : Cells();
    for (size_t column = 0; column < rows[names].size(); ++column) {
        Label& label = header.columns[column].label;
        if (column < units.size() && !units[column].empty() && units[column] != "Value")
            label = {rows[names][column], std::string(withoutBrackets(units[column]))};
        else if (shape.settingsColumns.empty() || column >= shape.columns.size() ||
                 isValue(shape.columns[column]))
            label = splitLabel(rows[names][column]);
    }
}

/// Reads "1.5e-3", "10 ms" or "1.00GSa/s". Where no unit follows the number, `nextCell` may be one.
std::optional<StatedRate> rateIn(std::string_view name, std::string_view value, std::string_view nextCell) {
    size_t length = std::min(value.find_first_not_of("0123456789+-.,eE"), value.size());
    while (length > 0 && !isDigit(value[length - 1]))
        --length;
    const auto withPoint = parseCell(value.substr(0, length), '.');
    const auto withComma = parseCell(value.substr(0, length), ',');
    const std::string_view unit = trimmed(value.substr(length));
    // A rate of "48,000" has a thousands mark, and an interval of "1,250" a decimal one.
    const auto hertzFor = [&](double number) {
        return rateFromSetting(name, number).value_or(StatedRate{}).hz;
    };
    const bool isInterval = hertzFor(2) < hertzFor(1);
    const bool commaIsDecimal = value.substr(0, length).find(',') != std::string_view::npos &&
                                (isInterval || lowerCase(unit).starts_with('k'));
    const auto number = withPoint && !(withComma && commaIsDecimal) ? withPoint : withComma;
    if (!number)
        return std::nullopt;
    const auto withNext =
        unit.empty() && !nextCell.empty() ? rateFromSetting(name, *number, nextCell) : std::nullopt;
    return withNext ? withNext : rateFromSetting(name, *number, unit.substr(0, unit.find_first_of(" ,;.")));
}

class SettingsReader {
public:
    SettingsReader(const Shape& shape, Header& header) : shape_(shape), header_(header) {}

    /// A setting's value is in its own cell after : or =, in the next cell, or in the cell below.
    void read(const Row& row, size_t column, const Row* below) {
        const std::string_view cell = row.cell(column);
        const size_t mark = cell.find_first_of(":=");
        const std::string_view name = trimmed(cell.substr(0, mark));
        const std::string_view own = mark == std::string_view::npos ? "" : trimmed(cell.substr(mark + 1));
        if (!own.empty())
            offer(name, rateIn(name, own, row.cell(column + 1)));
        else if (offer(name, rateIn(name, row.cell(column + 1), row.cell(column + 2))) && column == 0)
            readRatesByColumn(name, row);
        else if (below && column > 0)
            offer(name, rateIn(name, below->cell(column), ""));

        const std::string key = keyOf(name);
        if (isOneOf(key, "horizontalunits horizontalunit xunitlabel xunit xunits timeunit timeunits"))
            header_.timeUnit = own.empty() ? row.cell(column + 1) : own;
        else if (isOneOf(key, "verticalunits verticalunit yunitlabel yunit yunits vunit unit units"))
            label(row, column, &Label::unit);
        else if (isOneOf(key, "source tracename") && header_.namesLine == 0)
            label(row, column, &Label::name);
    }

private:
    bool offer(std::string_view name, const std::optional<StatedRate>& rate) {
        if (!rate || rate->rank >= rank_)
            return false;
        rank_ = rate->rank;
        header_.rateSetting = name;
        for (Heading& heading : header_.columns)
            heading.rateHz = rate->hz;
        return true;
    }

    void readRatesByColumn(std::string_view name, const Row& row) {
        for (size_t column = 2; column < std::min(row.cells.size(), header_.columns.size()); ++column)
            if (const auto rate = rateIn(name, row.cell(column), ""); rate && name == "Delta_X")
                header_.columns[column].rateHz = rate->hz;
    }

    /// Beside the data, a setting is about the second column after its block. Above, each cell is about its
    /// own.
    void label(const Row& row, size_t column, std::string Label::*part) {
        const bool beside = std::ranges::count(shape_.settingsColumns, column) > 0;
        for (size_t from = column + 1; from < (beside ? column + 2 : row.cells.size()); ++from) {
            const size_t to = beside ? column + 4 : from;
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

Header readHeader(const Shape& shape) {
    Header header{std::vector<Heading>(shape.columns.size())};
    readNames(shape, header);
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
    return header;
}

} // namespace sidelobe::io
