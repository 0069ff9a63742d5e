#include "core/io/loggers/comtrade_rows.h"

#include "core/base/text.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/columns.h"
#include "core/io/text/cells.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sidelobe::io::comtrade {
namespace {

/// A row's number and its stamp.
constexpr size_t leadingColumns = 2;

/// The columns, as they are read row by row.
class Columns {
public:
    Columns(Input& input, const Config& config)
        : writer_(input), values_(leadingColumns + config.analogues.size() + config.statusNames.size()),
          batchRows_(size_t(batchBytesFor(values_.size())) / 8 / values_.size()) {
        const bool single = config.type == NumberType::I16 || config.type == NumberType::F32;
        const size_t doubles = leadingColumns + (single ? 0 : config.analogues.size());
        for (size_t at = 0; at < values_.size(); ++at)
            sources_.push_back(writer_.start({at < doubles ? NumberType::F64 : NumberType::F32}));
    }

    int64_t rowCount = 0;

    size_t width() const { return values_.size(); }
    void add(size_t column, double value) {
        values_[column].push_back(value);
        if (column + 1 == width() && size_t(++rowCount) % batchRows_ == 0)
            store();
    }
    std::vector<SampleSource> finish() {
        store();
        writer_.flush();
        return std::move(sources_);
    }

private:
    void store() {
        for (size_t at = 0; at < width(); ++at) {
            writer_.add(sources_[at], values_[at]);
            values_[at].clear();
        }
    }

    ColumnWriter writer_;
    std::vector<std::vector<double>> values_;
    size_t batchRows_;
    std::vector<SampleSource> sources_;
};

/// A record has its number, its stamp, the analogue values, and a bit for each status in words of 16.
void readBinary(Input& input, const Config& config, const FileRange& data, Columns& columns) {
    const size_t analogueCount = config.analogues.size();
    const auto valueBytes = size_t(bytesOf(*config.type));
    const size_t statusOffset = 8 + analogueCount * valueBytes;
    const size_t recordBytes = statusOffset + (config.statusNames.size() + 15) / 16 * 2;
    forEachBatch(input, data, int64_t(recordBytes), 1 << 20, [&](std::string_view records) {
        for (const char* record = records.data(); record < records.data() + records.size();
             record += recordBytes) {
            const auto stamp = numberAt<uint32_t>(record + 4);
            columns.add(0, numberAt<uint32_t>(record));
            columns.add(1, stamp == UINT32_MAX ? NAN : double(stamp));
            for (size_t at = 0; at < analogueCount; ++at) {
                columns.add(
                    leadingColumns + at, withStoredType(*config.type, [&]<class Stored>(Stored) {
                        const auto value = valueOf(numberAt<Stored>(record + 8 + at * valueBytes));
                        // The least integer stands for a missing value.
                        return value == std::numeric_limits<std::remove_const_t<decltype(value)>>::lowest()
                                   ? NAN
                                   : double(value);
                    }));
            }
            for (size_t at = 0; at < config.statusNames.size(); ++at)
                columns.add(leadingColumns + analogueCount + at, record[statusOffset + at / 8] >> at % 8 & 1);
        }
    });
}

void readAscii(Input& input, const Config& config, const FileRange& data, Columns& columns,
               Recording& recording) {
    // Since 2013, only an empty field is a missing value.
    const double missingCode = config.edition == "1991" ? 999999 : config.edition < "2013" ? 99999 : NAN;
    ByteCursor cursor(input.files.open(data.path), data.offset);
    while (cursor.remaining() > 0) {
        input.control.advance(double(cursor.position()) / double(data.offset + data.bytes));
        const std::string whole = cursor.line();
        const std::string_view line = trimmed(std::string_view(whole).substr(0, whole.find('\x1a')));
        if (line.empty())
            continue;
        const std::vector<std::string_view> cells = splitCells(line, ',');
        const bool tooLong = cells.size() > columns.width() && !cells[columns.width()].empty();
        if (tooLong || (cells.size() < columns.width() && cursor.remaining() > 0))
            throw input.error("is damaged: sample {} has {} values, and its configuration calls for {}.",
                              columns.rowCount + 1, cells.size(), columns.width());
        if (cells.size() < columns.width()) {
            recording.warnings.emplace_back("The file is cut short within its last row, which was left out.");
            return;
        }
        for (size_t at = 0; at < columns.width(); ++at) {
            const double value = parseCell(cells[at], '.').value_or(NAN);
            columns.add(at, (at >= leadingColumns && value == missingCode) || !(std::abs(value) < 1e37)
                                ? NAN
                                : value);
        }
    }
}

} // namespace

Rows readRows(Input& input, const Config& config, const FileRange& data, Recording& recording) {
    Columns columns(input, config);
    if (config.type)
        readBinary(input, config, data, columns);
    else
        readAscii(input, config, data, columns, recording);
    const std::vector<SampleSource> sources = columns.finish();
    return {columns.rowCount, sources[0], sources[1], {sources.begin() + leadingColumns, sources.end()}};
}

} // namespace sidelobe::io::comtrade
