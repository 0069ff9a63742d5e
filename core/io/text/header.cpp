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

/// A date and its time of day may share one name.
Cells spacedNames(const Shape& shape, const Row& row, size_t width) {
    Cells names = splitSpacedNames(row, width);
    if (names.empty() && width > 2 && shape.columns[0] == CellKind::Date &&
        shape.columns[1] == CellKind::Date) {
        names = splitSpacedNames(row, width - 1);
        if (!names.empty())
            names.insert(names.begin() + 1, "");
    }
    return names;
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
        cells = spacedNames(shape, row, width);
    // The header that NumPy writes as a comment need not use the table's separator.
    else if (cells.size() == 1 && width > 1 && row.comment &&
             namesTime(cells[0].substr(0, cells[0].find_first_of(" (["))) == TimeName::Yes &&
             cells[0].find_first_of(":=") == std::string::npos)
        cells = splitSpacedNames(splitRow(row.line, ' '), width);
    // Tabs are also typed twice to line names up.
    else if (shape.separator == '\t' && cells.size() > width && !cells.back().empty() &&
             std::ranges::count(shape.columns, CellKind::Empty) == 0 &&
             cells.size() - size_t(std::ranges::count(cells, "")) == width)
        std::erase(cells, "");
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
        "deg/s counts lsb sequence ts rn a.u. - lbf lb kg kn psi hpa mpa mbar torr degf °f ° µε με ue "
        "ustrain "
        "µt μt ut nt µa μa ua µm μm cm inch in/s ft km/h mph l/min ppm lux ohm ohms khz mhz kw mw vdc vac "
        "vrms "
        "dba dbv dbfs";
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
    // These are letters, not amperes and degrees.
    if (found.size() > 1 && found[0] == "A" && found[1] == "B")
        return false;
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
    const bool quantityBeside = cells.size() > 1 && usedWidth(shape) == 1 && isDigit(cells[1][0]);
    const bool keyAndNumber =
        cells.size() > 1 && (kindOf(cells[1]) == CellKind::Number || quantityBeside) && !startsWithColumn;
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

} // namespace

Header readHeader(const Shape& shape) {
    Header header{std::vector<Heading>(shape.columns.size())};
    readNames(shape, header);
    readSettings(shape, header);
    return header;
}

} // namespace sidelobe::io
