#include "core/io/export/table.h"

#include "core/io/export/csv.h"
#include "core/io/export/npy.h"
#include "core/io/export/output_path.h"
#include "core/io/export/xlsx.h"

namespace sidelobe {
namespace {

std::span<const double> rowOf(const Table& table, size_t row) {
    return std::span(table.values).subspan(row * table.headers.size(), table.headers.size());
}

/// A spreadsheet would make the number 10 of the text 0010, even within quotes.
std::string keptAsText(const std::string& cell) {
    return !cell.empty() && cell[0] >= '0' && cell[0] <= '9' ? "'" + cell : cell;
}

void writeCsv(const Path& path, const Table& table, const Control& control) {
    CsvWriter csv(path, table.properties);
    csv.text(table.axisHeader);
    for (const std::string& header : table.headers)
        csv.text(header);
    for (const TextColumn& column : table.texts)
        csv.text(column.header);
    csv.endRow();
    for (size_t row = 0; row < table.axis.size(); ++row) {
        control.throwIfStopped();
        csv.number(table.axis[row]);
        for (const double value : rowOf(table, row))
            csv.number(value);
        for (const TextColumn& column : table.texts)
            csv.text(keptAsText(column.cells[row]));
        csv.endRow();
    }
    csv.commit();
}

void writeNpy(const Path& path, const Table& table, const Control& control) {
    constexpr size_t flushNumbers = 1 << 17;
    OutputFile file(path);
    std::vector<int64_t> shape = table.complexShape;
    if (shape.empty())
        shape.push_back(std::ssize(table.headers) + (table.axisInNpy ? 1 : 0));
    shape.insert(shape.begin(), std::ssize(table.axis));
    file.write(npyHeader(shape, !table.complexShape.empty()));
    std::vector<double> pending;
    for (size_t row = 0; row < table.axis.size(); ++row) {
        if (table.axisInNpy)
            pending.push_back(table.axis[row]);
        const std::span<const double> values = rowOf(table, row);
        pending.insert(pending.end(), values.begin(), values.end());
        if (pending.size() >= flushNumbers || row + 1 == table.axis.size()) {
            control.throwIfStopped();
            file.write(std::as_bytes(std::span(pending)));
            pending.clear();
        }
    }
    file.commit();
}

} // namespace

void writeTable(const Path& path, const Table& table, const Control& control) {
    requireExtension(path, {"csv", "npy", "xlsx"});
    if (extensionOf(path) == "csv")
        writeCsv(path, table, control);
    else if (extensionOf(path) == "xlsx")
        writeXlsx(path, table, control);
    else
        writeNpy(path, table, control);
}

} // namespace sidelobe
