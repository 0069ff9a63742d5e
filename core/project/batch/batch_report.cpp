#include "core/project/batch/batch.h"
#include "core/project/batch/report_parts.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {
namespace {

constexpr size_t mostKinds = 8;
constexpr size_t mostTrends = 16;
constexpr size_t mostNamedOutliers = 3;
constexpr int outlierColour = 7;

std::string shortName(const Summary& summary, uint32_t row) {
    const uint32_t file = summary.rows[row].file;
    return fmt::format("{}: {}", file + 1, toUtf8(pathFromUtf8(summary.files[file].name).filename()));
}

std::string numberText(const Summary& summary, const SummaryRow& row, size_t column) {
    const double value = row.value(column);
    const std::string& unit = summary.kinds[row.kind].units[column];
    const int digits = unit == "Hz" && value > 1e5 ? 10 : 6;
    return std::isnan(value) ? "" : fmt::format("{:.{}g}{}{}", value, digits, unit.empty() ? "" : " ", unit);
}

std::vector<Cell> leadingCells(const Summary& summary, const SummaryRow& row) {
    return {{summary.files[row.file].name},
            {std::to_string(row.file + 1)},
            {summary.kinds[row.kind].name},
            row.outlier && row.status == Status::Ok ? Cell{"outlier", Tone::Notable}
                                                    : statusCell(row.status, row.tested)};
}

DocumentTable notableTable(const Summary& summary, const std::vector<uint32_t>& rows) {
    const auto cellsOf = [&summary, rows](size_t index) {
        const SummaryRow& row = summary.rows[rows[index]];
        std::vector<Cell> cells = leadingCells(summary, row);
        cells.push_back({row.message});
        if (row.outlier)
            cells.back().text += fmt::format("{}{} stands out, at {}.", row.message.empty() ? "" : " ",
                                             summary.columns[row.outlierColumn].label,
                                             numberText(summary, row, row.outlierColumn));
        return cells;
    };
    return {{"File", "No.", "Channel", "Status", "Why"}, rows.size(), cellsOf};
}

DocumentTable wholeTable(const Summary& summary) {
    std::vector<std::string> header{"File", "No.", "Channel", "Status"};
    for (const SummaryColumn& column : summary.columns)
        header.push_back(column.label);
    header.emplace_back("Message");
    const auto cellsOf = [&summary](size_t index) {
        const SummaryRow& row = summary.rows[index];
        std::vector<Cell> cells = leadingCells(summary, row);
        for (size_t column = 0; column < summary.columns.size(); ++column)
            cells.push_back({numberText(summary, row, column)});
        cells.push_back({row.message});
        return cells;
    };
    return {header, summary.rows.size(), cellsOf, true};
}

PlotPane trendOf(const Summary& summary, const ChannelKind& kind, size_t column) {
    PlotTrace all{.name = "each file", .points = kind.rows.size() <= 150};
    for (const uint32_t row : kind.rows) {
        all.x.push_back(summary.rows[row].file + 1);
        all.y.push_back(summary.rows[row].value(column));
    }
    PlotPane pane{{"File number"}, {summary.columns[column].label, kind.units[column]}, {all}};
    std::vector<uint32_t> outliers = outliersOf(summary, kind, column);
    for (const uint32_t row : std::span(outliers).first(std::min(outliers.size(), mostNamedOutliers)))
        pane.markers.push_back(
            {summary.rows[row].file + 1.0, summary.rows[row].value(column), shortName(summary, row)});
    std::ranges::sort(outliers);
    // A gap after each point keeps a line from joining them.
    PlotTrace marked{.name = "outliers", .colour = outlierColour, .points = true};
    for (const uint32_t row : outliers) {
        marked.x.insert(marked.x.end(), 2, summary.rows[row].file + 1);
        marked.y.insert(marked.y.end(), {summary.rows[row].value(column), NAN});
    }
    if (!outliers.empty())
        pane.traces.push_back(marked);
    return pane;
}

/// Of the file with the middle RMS, and of the first few that stand out.
PlotPane spectraOf(const Summary& summary, const ChannelKind& kind, const ResultStore& store,
                   std::vector<uint32_t> rows) {
    std::vector<uint32_t> shown;
    for (const uint32_t row : rows)
        if ((summary.rows[row].outlier || summary.rows[row].status == Status::Fail) &&
            shown.size() < mostNamedOutliers)
            shown.push_back(row);
    std::ranges::stable_sort(rows, {}, [&](uint32_t row) { return summary.rows[row].value(0); });
    const uint32_t typical = rows[rows.size() / 2];
    std::erase(shown, typical);
    shown.push_back(typical);

    PlotPane pane{{"Frequency", kind.frequencyUnit}, {"Level", "dB re 1 " + kind.levelUnit}};
    for (const uint32_t row : shown) {
        PlotTrace trace =
            store.spectrum(summary.files[summary.rows[row].file].resultName, int(summary.rows[row].channel));
        for (double& level : trace.y)
            level = toDecibels(level, summary.scale);
        trace.name = shortName(summary, row) + (row == typical ? " (typical)" : "");
        trace.colour = row == typical ? 0 : int(pane.traces.size()) + 1;
        pane.traces.push_back(std::move(trace));
    }
    return pane;
}

Section kindSection(const Summary& summary, const ChannelKind& kind, const ResultStore& store) {
    Section section{
        .heading = fmt::format("{}, in {} of {} files", kind.name, kind.rows.size(), summary.files.size()),
        .level = 3};
    std::vector<uint32_t> measured = kind.rows;
    std::erase_if(measured, [&](uint32_t row) { return summary.rows[row].status == Status::Error; });
    if (!measured.empty())
        section.plots.emplace_back([&, measured] { return spectraOf(summary, kind, store, measured); });

    // Where there are too many, the columns that have outliers go first.
    std::vector<size_t> columns;
    for (size_t column = 0; column < summary.columns.size(); ++column) {
        const auto isKnown = [&](uint32_t row) { return std::isfinite(summary.rows[row].value(column)); };
        if (std::ranges::count_if(kind.rows, isKnown) > 1)
            columns.push_back(column);
    }
    if (columns.size() > mostTrends) {
        std::ranges::stable_partition(
            columns, [&](size_t column) { return !outliersOf(summary, kind, column).empty(); });
        section.paragraphs.push_back({fmt::format("{} of {} trends are drawn.", mostTrends, columns.size())});
        columns.resize(mostTrends);
    }
    for (const size_t column : columns)
        section.plots.emplace_back([&, column] { return trendOf(summary, kind, column); });
    return section;
}

void addTrends(Document& document, const Summary& summary, const ResultStore& store) {
    std::vector<const ChannelKind*> kinds;
    for (const ChannelKind& kind : summary.kinds)
        if (!kind.name.empty())
            kinds.push_back(&kind);
    std::ranges::stable_sort(kinds, std::greater(),
                             [](const ChannelKind* kind) { return kind->rows.size(); });
    Section& trends = document.sections.emplace_back(Section{"Spectra and trends"});
    trends.paragraphs.push_back(
        {"Files are numbered in the order of their paths. An outlier lies more than five robust "
         "standard deviations from the median of its channel."});
    if (kinds.size() > mostKinds) {
        trends.paragraphs.push_back(
            {fmt::format("The {} most common of {} channels are drawn.", mostKinds, kinds.size())});
        kinds.resize(mostKinds);
    }
    for (const ChannelKind* kind : kinds)
        document.sections.push_back(kindSection(summary, *kind, store));
}

Properties provenanceOf(const Summary& summary) {
    std::vector<std::string> backends;
    backends.reserve(summary.rowsByBackend.size());
    for (const auto& [name, rows] : summary.rowsByBackend)
        backends.push_back(fmt::format("{} for {} channels", name == "gpu" ? "GPU" : "CPU", rows));
    return {{"Back end used", backends.empty() ? "none" : fmt::format("{}", fmt::join(backends, ", "))},
            {"Cross-check", summary.checkedRows == 0
                                ? "none was made"
                                : fmt::format("made on {} channels; the result {}", summary.checkedRows,
                                              checkText(summary.worstCheck))},
            {"Files", "as listed above; the folder \"results\" has the whole path, size and time of each"}};
}

} // namespace

void saveBatchReport(const Path& path, const Summary& summary, const Path& folder, const Control& control) {
    const ResultStore store(folder, digestOf(summary.settings));
    std::vector<uint32_t> notable;
    for (uint32_t row = 0; row < summary.rows.size(); ++row)
        if (summary.rows[row].status != Status::Ok || summary.rows[row].outlier)
            notable.push_back(row);
    std::ranges::stable_sort(notable, std::greater(), [&](uint32_t row) { return summary.rows[row].status; });

    Document document{
        "Batch report",
        {{.paragraphs = {{summary.countsText(), statusCell(summary.worstStatus(), summary.tested()).tone}}}}};
    if (!notable.empty())
        document.sections.push_back(
            {.heading = "Errors, failures and outliers", .tables = {notableTable(summary, notable)}});
    addTrends(document, summary, store);
    document.sections.push_back({.heading = "All files", .tables = {wholeTable(summary)}});
    document.sections.push_back(repeatSection(summary.settings, provenanceOf(summary)));
    saveDocument(path, document, control);
}

} // namespace sidelobe
