#include "core/io/text/header.h"

#include "core/base/text.h"

#include <algorithm>
#include <set>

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
    for (const size_t first : shape.settingsColumns)
        for (size_t column = first; column < std::min(first + 3, cells.size()); ++column)
            cells[column].clear();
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
    const bool leadsSetting =
        cells[0].ends_with('=') || (cells[0].ends_with(':') && (key.size() > 4 || key == "data"));
    const bool givesDates = kindOf(found.back()) == CellKind::Date && isOneOf(key, "date time");
    if (keyAndNumber || givesUnits || leadsSetting || givesDates)
        return false;
    // A lone cell over several columns is a title, unless it stands over a later one.
    return found.size() > 1 || valueColumns == 1 || cells[0].empty();
}

/// Above a table's only column, words are a title if they are many, or of the kind that titles have.
bool isTitle(const Shape& shape, const Row& row) {
    if (std::ranges::count(shape.columns, CellKind::Empty) + 1 != std::ssize(shape.columns) ||
        row.line.text.find('=') != std::string_view::npos)
        return false;
    // A header names the empty columns too.
    const bool split = row.cells.size() > shape.rows[0].cells.size() && shape.separator != '\t';
    const std::string_view text =
        split || shape.separator == ' '
            ? row.line.text.substr(commentMarkLength(row.line.text, shape.separator))
            : row.cell(usedWidth(shape) - 1);
    const Label label = splitLabel(text);
    if (!label.unit.empty() && looksLikeUnit(label.unit))
        return false;
    const std::vector<std::string_view> words = splitCells(text, ' ');
    const auto isOfATitle = [](std::string_view word) {
        return kindOf(word) == CellKind::Date ||
               isOneOf(keyOf(word), "test run experiment measurement measurements recording recorded log "
                                    "export exported report trial session messung versuch");
    };
    constexpr size_t longestName = 4;
    const bool setApart = &row == &shape.above.back() && shape.firstLine.number > row.line.number + 1 &&
                          (shape.rows.size() < 2 || shape.rows[1].line.number == shape.firstLine.number + 1);
    return words.size() > longestName ||
           (words.size() > 1 && (setApart || std::ranges::any_of(words, isOfATitle)));
}

/// Units and labels that stand in the cells, or in a column of units beside them as multimeters write it.
void readCellUnits(const Shape& shape, Header& header) {
    for (size_t column = 0; column < std::min(shape.affixes.size(), shape.columns.size()); ++column) {
        Label& label = header.columns[column].label;
        const Affixes& affixes = shape.affixes[column];
        label = {label.name.empty() ? affixes.label : label.name,
                 affixes.unit.empty() ? label.unit : affixes.unit};
    }
    for (size_t column = 1; column < shape.columns.size(); ++column) {
        const std::string key = keyOf(header.columns[column].label.name);
        const std::string_view first = shape.rows[0].cell(column);
        const auto isAlike = [&](const Row& row) {
            return decadesAbove(row.cell(column), first).has_value();
        };
        const auto isSame = [&](const Row& row) { return row.cell(column) == first; };
        if (shape.columns[column] != CellKind::Text || shape.columns[column - 1] != CellKind::Number ||
            !(isOneOf(key, "unit units einheit") || (key.empty() && looksLikeUnit(baseUnit(first)))) ||
            first.empty() || 2 * std::ranges::count_if(shape.rows, isAlike) <= std::ssize(shape.rows))
            continue;
        header.columns[column].givesUnits = true;
        header.columns[column - 1].label.unit =
            std::ranges::all_of(shape.rows, isSame) ? first : baseUnit(first);
    }
}

/// Whether the row tells apart columns that have the same name, as two sensors do above "x,y,x,y".
bool namesGroups(const Shape& shape, const Row& row, const Header& header) {
    const auto countRepeats = [&](const Header& named) {
        std::set<std::pair<std::string, std::string>> labels;
        size_t repeats = 0;
        for (size_t column = 0; column < shape.columns.size(); ++column)
            if (const Label& label = named.columns[column].label; shape.columns[column] == CellKind::Number)
                repeats += !labels.emplace(label.name, label.unit).second;
        return repeats;
    };
    Header grouped = header;
    addGroupNames(row, grouped);
    return countRepeats(grouped) < countRepeats(header);
}

/// The row above the names may group them, and name the columns that have no name below it.
void readUpperNames(const Shape& shape, const Row& row, Header& header) {
    if (shape.separator == ' ' || row.line.number + 1 != header.namesLine ||
        std::ranges::any_of(row.kinds, isValue) || row.line.text.find('=') != std::string_view::npos)
        return;
    if (namesGroups(shape, row, header))
        addGroupNames(row, header);
    if (row.comment || row.cells.size() != header.nameCount ||
        std::ranges::count(row.kinds, CellKind::Empty) > 0 ||
        namesTime(splitLabel(row.cell(0)).name) != TimeName::Yes)
        return;
    for (size_t column = 0; column < row.cells.size(); ++column) {
        Label& label = header.columns[column].label;
        if (const Label upper = splitLabel(row.cell(column)); label.name.empty())
            label = {upper.name, label.unit.empty() ? upper.unit : label.unit};
    }
}

void readNames(const Shape& shape, Header& header) {
    // The header's rows, from the lowest up. Loggers put rows for the unit and the statistic below the names.
    constexpr size_t mostRows = 4;
    std::vector<Cells> rows;
    std::vector<const Row*> sources;
    const auto lowest = shape.above.rbegin() + (shape.countsDropped ? 1 : 0);
    for (auto row = lowest; row != shape.above.rend() && rows.size() < mostRows; ++row) {
        if (row->line.text.find_first_not_of("-=_#*|+,; \t") == std::string_view::npos)
            continue;
        rows.push_back(alignedCells(shape, *row));
        sources.push_back(&*row);
    }
    const auto startsWithTime = [&](const Cells& cells) {
        return isNamesRow(shape, cells) && cells.size() > 1 &&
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

    if (isTitle(shape, *sources[names])) {
        header.titleLine = sources[names]->line.number;
        if (hasUnitsBelow(names))
            header.columns[usedWidth(shape) - 1].label.unit =
                withoutBrackets(overValues(shape, rows[names - 1])[0]);
        return;
    }
    header.namesLine = sources[names]->line.number;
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
    if (sources[names] != &shape.above.front())
        readUpperNames(shape, *(sources[names] - 1), header);
}

} // namespace

void addGroupNames(const Row& groups, Header& header) {
    Label group;
    for (size_t column = 0; column < header.columns.size(); ++column) {
        if (!groups.cell(column).empty())
            group = splitLabel(groups.cell(column));
        Label& label = header.columns[column].label;
        if (group.name.empty() || label.name.empty() || namesTime(label.name) == TimeName::Yes ||
            secondsPerUnit(label.unit))
            continue;
        label = {group.name + " " + label.name, label.unit.empty() ? group.unit : label.unit};
    }
}

Header readHeader(const Shape& shape) {
    Header header{std::vector<Heading>(shape.columns.size())};
    readNames(shape, header);
    readSettings(shape, header);
    readCellUnits(shape, header);
    return header;
}

} // namespace sidelobe::io
