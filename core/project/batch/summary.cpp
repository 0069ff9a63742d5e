#include "core/project/batch/summary.h"

#include "core/analyses/deviation/findings.h"
#include "core/io/export/csv.h"
#include "core/io/export/xlsx.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

double numberIn(const Json& json) {
    return json.isNull() ? NAN : json.number();
}

class Gatherer {
public:
    explicit Gatherer(Summary& summary) : summary_(summary) {}

    void addFile(uint32_t file, const Json& result) {
        const size_t firstRow = summary_.rows.size();
        uint32_t place = 0;
        for (const Json& channel : result["channels"].items())
            addChannel({.file = file, .channel = place++, .date = numberIn(channel["date"])}, channel);
        if (const Json error = result["error"]; !error.isNull())
            add({.file = file, .kind = kindOf({}), .status = Status::Error, .message = error.text()});
        Status worst = Status::Ok;
        for (const SummaryRow& row : std::span(summary_.rows).subspan(firstRow))
            worst = std::max(worst, row.status);
        ++summary_.filesByStatus.at(size_t(worst));
    }

private:
    uint32_t kindOf(ChannelKind kind) {
        const auto [found, isNew] = kinds_.try_emplace(
            {kind.name, kind.unit, kind.frequencyUnit, kind.levelUnit}, uint32_t(summary_.kinds.size()));
        if (isNew)
            summary_.kinds.push_back(std::move(kind));
        return found->second;
    }

    size_t columnOf(const Json& column) {
        std::vector<SummaryColumn>& columns = summary_.columns;
        const std::string key = column["key"].text();
        const size_t index = std::ranges::find(columns, key, &SummaryColumn::key) - columns.begin();
        if (index == columns.size())
            columns.push_back({key, column["label"].text()});
        return index;
    }

    void add(SummaryRow row) {
        summary_.kinds[row.kind].rows.push_back(uint32_t(summary_.rows.size()));
        summary_.rows.push_back(std::move(row));
    }

    /// Results of earlier releases have none, and are not compared.
    void takeBins(SummaryRow& row, const Json& bins) {
        if (bins.isNull())
            return;
        const FrequencyAxis axis{bins["center_hz"].number(), bins["center_bin"].integer(),
                                 bins["step_hz"].number(), bins["count"].integer()};
        if (!(axis.stepHz > 0) || axis.centerBin < 0 || axis.centerBin >= axis.bins || axis.bins > maxFftSize)
            return;
        row.axis = axis;
        row.averages = std::max(bins["averages"].number(), 1.0);
        AnalysisSettings settings;
        setting("window").set(settings, bins["window"].text());
        summary_.window = settings.window;
    }

    void addChannel(SummaryRow row, const Json& channel) {
        const std::vector<Json> columns = channel["columns"].items();
        row.kind = kindOf({channel["name"].text(), channel["unit"].text(), columns.at(1)["unit"].text(),
                           channel["level_unit"].text()});
        const std::string status = channel["status"].text();
        row.status = status == nameOf(Status::Ok)     ? Status::Ok
                     : status == nameOf(Status::Fail) ? Status::Fail
                                                      : Status::Error;
        row.rateHz = numberIn(channel["sample_rate"]);
        row.samples = channel["frames"].integer();
        for (const char* list : {"problems", "warnings"})
            for (const Json& text : channel[list].items())
                row.message += (row.message.empty() ? "" : " ") + text.text();
        std::vector<std::string>& units = summary_.kinds[row.kind].units;
        row.values.reserve(columns.size() + 2);
        row.values.resize(Summary::deviationColumn + 2, NAN);
        units.resize(summary_.columns.size());
        units[Summary::deviationColumn] = "dB";
        units[Summary::deviationColumn + 1] = summary_.kinds[row.kind].frequencyUnit;
        takeBins(row, channel["bins"]);
        for (const Json& column : columns) {
            const size_t index = columnOf(column);
            row.tested = row.tested || summary_.columns[index].isMargin();
            row.values.resize(std::max(row.values.size(), index + 1), NAN);
            units.resize(summary_.columns.size());
            // Of two limits on one number, the nearer counts.
            row.values[index] = std::fmin(row.values[index], numberIn(column["value"]));
            units[index] = column["unit"].text();
        }
        if (const std::string backend = channel["backend"].text(); !backend.empty())
            ++summary_.rowsByBackend[backend];
        if (const Json check = channel["verify"]; !check.isNull()) {
            ++summary_.checkedRows;
            summary_.worstCheck.keepWorst(
                {std::fmin(numberIn(check["error"]), HUGE_VAL), check["limit"].number()});
        }
        add(std::move(row));
    }

    Summary& summary_;
    std::map<std::array<std::string, 4>, uint32_t> kinds_;
};

void writeRows(RowWriter& out, const Summary& summary) {
    const auto number = [&](double value) { std::isnan(value) ? out.text("") : out.number(value); };
    for (const char* name : {"file", "channel", "status"})
        out.text(name);
    for (const SummaryColumn& column : summary.columns)
        out.text(column.key);
    for (const char* name : {"unit", "sample_rate", "frames", "outlier", "message"})
        out.text(name);
    out.endRow();
    for (const SummaryRow& row : summary.rows) {
        out.text(summary.files[row.file].name);
        out.text(summary.kinds[row.kind].name);
        out.text(nameOf(row.status));
        for (size_t column = 0; column < summary.columns.size(); ++column)
            number(row.value(column));
        out.text(summary.kinds[row.kind].unit);
        number(row.rateHz);
        row.values.empty() ? out.text("") : out.count(row.samples);
        out.text(outlierWords(row));
        out.text(fullMessage(summary, row));
        out.endRow();
    }
}

} // namespace

bool SummaryRow::isCompared() const {
    return !std::isnan(value(Summary::deviationColumn));
}

Status Summary::worstStatus() const {
    return filesByStatus[2] > 0 ? Status::Error : filesByStatus[1] > 0 ? Status::Fail : Status::Ok;
}

bool Summary::tested() const {
    return std::ranges::any_of(columns, &SummaryColumn::isMargin);
}

std::string Summary::countsText() const {
    const std::string total = fmt::format("{} file{}", files.size(), files.size() == 1 ? "" : "s");
    const std::string odd =
        outlierFiles == 0 ? ""
        : files.size() == 1
            ? " Not all its channels are alike."
            : fmt::format(" {} {}.", outlierFiles, outlierFiles == 1 ? "is an outlier" : "are outliers");
    if (!tested() && filesByStatus[1] == 0)
        return fmt::format("{}: {} measured against no limit, {} with an error.{}", total, filesByStatus[0],
                           filesByStatus[2], odd);
    return fmt::format("{}: {} ok, {} failed a limit, {} with an error.{}", total, filesByStatus[0],
                       filesByStatus[1], filesByStatus[2], odd);
}

void gather(Summary& summary, const ResultStore& store, const Control& control) {
    Gatherer gatherer(summary);
    summary.rows.reserve(summary.files.size());
    for (uint32_t file = 0; file < summary.files.size(); ++file) {
        control.advance(double(file) / double(summary.files.size()));
        store.read(summary.files[file].resultName,
                   [&](const Json& result) { gatherer.addFile(file, result); });
    }
    for (ChannelKind& kind : summary.kinds)
        kind.units.resize(summary.columns.size());
}

std::string numberText(const Summary& summary, const SummaryRow& row, size_t column) {
    const double value = row.value(column);
    const std::string& unit = summary.kinds[row.kind].units[column];
    const int digits = unit == "Hz" && value > 1e5 ? 10 : column == Summary::deviationColumn ? 3 : 6;
    return std::isnan(value) ? "" : fmt::format("{:.{}g}{}{}", value, digits, unit.empty() ? "" : " ", unit);
}

std::string outlierText(const Summary& summary, const SummaryRow& row) {
    std::string text;
    if (!row.findings.empty())
        text = fmt::format("Its spectrum lies {}.",
                           findingsText(row.findings, summary.kinds[row.kind].frequencyUnit));
    if (row.outlierColumn)
        text += fmt::format("{}{} stands out, at {}.", text.empty() ? "" : " ",
                            summary.columns[*row.outlierColumn].label,
                            numberText(summary, row, *row.outlierColumn));
    return text;
}

std::string fullMessage(const Summary& summary, const SummaryRow& row) {
    return row.message + (row.outlier && !row.message.empty() ? " " : "") + outlierText(summary, row);
}

std::string outlierWords(const SummaryRow& row) {
    return row.findings.empty() ? (row.outlier ? "yes" : "")
           : row.outlierColumn  ? "spectrum yes"
                                : "spectrum";
}

void writeSummaryCsv(const Path& path, const Summary& summary) {
    CsvWriter csv(path, {});
    writeRows(csv, summary);
    csv.commit();
}

void writeSummaryXlsx(const Path& path, const Summary& summary) {
    constexpr size_t fixedColumns = 8;
    writeXlsx(path, summary.rows.size() + 1, summary.columns.size() + fixedColumns, summary.settings,
              [&](RowWriter& sheet) { writeRows(sheet, summary); });
}

} // namespace sidelobe
