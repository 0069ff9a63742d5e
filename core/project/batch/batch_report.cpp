#include "core/project/batch/batch.h"
#include "core/project/batch/batch_plots.h"
#include "core/project/batch/outliers.h"
#include "core/project/batch/report_parts.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {
namespace {

constexpr size_t mostKinds = 8;
constexpr size_t mostTrends = 16;
/// The map of levels reads every spectrum again.
constexpr size_t mostMappedLevels = 500;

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
        cells.push_back({fullMessage(summary, row)});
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

DocumentSection kindSection(const Summary& summary, const ChannelKind& kind, const Path& folder) {
    DocumentSection section{
        .heading = fmt::format("{}, in {} of {} files", kind.name, kind.rows.size(), summary.files.size()),
        .level = 3};
    const auto isMeasured = [&](uint32_t row) { return std::isfinite(summary.rows[row].value(0)); };
    const auto measured = size_t(std::ranges::count_if(kind.rows, isMeasured));
    if (measured > 0)
        section.plots.emplace_back([&] { return spectraPlot(summary, kind, folder).pane; });
    if (const bool isMany = measured > mostMappedLevels;
        isMany ? !outliersOf(summary, kind, Summary::deviationColumn).empty() : measured >= crowd::leastCrowd)
        section.plots.emplace_back([&, isMany] {
            return mapPlot(summary, kind, folder, isMany ? MapOf::Deviation : MapOf::Levels).pane;
        });

    // Where there are too many, the columns that have outliers go first.
    std::vector<size_t> columns;
    for (size_t column = 0; column < summary.columns.size(); ++column) {
        const auto isKnown = [&](uint32_t row) { return std::isfinite(summary.rows[row].value(column)); };
        if (column != Summary::deviationColumn + 1 && std::ranges::count_if(kind.rows, isKnown) > 1)
            columns.push_back(column);
    }
    if (columns.size() > mostTrends) {
        std::ranges::stable_partition(
            columns, [&](size_t column) { return !outliersOf(summary, kind, column).empty(); });
        section.paragraphs.push_back({fmt::format("{} of {} trends are drawn.", mostTrends, columns.size())});
        columns.resize(mostTrends);
    }
    for (const size_t column : columns)
        section.plots.emplace_back(
            [&, column] { return trendPlot(summary, kind, column, Against::File).pane; });
    return section;
}

void addTrends(Document& document, const Summary& summary, const Path& folder) {
    std::vector<const ChannelKind*> kinds;
    for (const ChannelKind& kind : summary.kinds)
        if (!kind.name.empty())
            kinds.push_back(&kind);
    std::ranges::stable_sort(kinds, std::greater(),
                             [](const ChannelKind* kind) { return kind->rows.size(); });
    DocumentSection& trends = document.sections.emplace_back(DocumentSection{"Spectra and trends"});
    trends.paragraphs.push_back(
        {"Files are numbered in the order of their paths. An outlier differs from the other files by far "
         "more than those differ among themselves, in its spectrum or in a number."});
    if (kinds.size() > mostKinds) {
        trends.paragraphs.push_back(
            {fmt::format("The {} most common of {} channels are drawn.", mostKinds, kinds.size())});
        kinds.resize(mostKinds);
    }
    for (const ChannelKind* kind : kinds)
        document.sections.push_back(kindSection(summary, *kind, folder));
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

    std::vector<uint32_t> notable;
    for (uint32_t row = 0; row < summary.rows.size(); ++row)
        if (summary.rows[row].status != Status::Ok || summary.rows[row].outlier)
            notable.push_back(row);
    std::ranges::stable_sort(notable, std::greater(), [&](uint32_t row) {
        return std::pair(summary.rows[row].status, summary.rows[row].oddnessDb());
    });

    const bool onlyOutliers = summary.worstStatus() == Status::Ok && summary.outlierFiles > 0;
    DocumentSection banner{
        .paragraphs = {
            {summary.countsText(),
             onlyOutliers ? Tone::Notable : statusCell(summary.worstStatus(), summary.tested()).tone}}};
    for (const std::string& remark : summary.remarks)
        banner.paragraphs.push_back({remark, Tone::Notable});
    Document document{.title = "Batch report", .sections = {banner}};
    if (!notable.empty())
        document.sections.push_back(
            {.heading = "Errors, failures and outliers", .tables = {notableTable(summary, notable)}});
    addTrends(document, summary, folder);
    document.sections.push_back({.heading = "All files", .tables = {wholeTable(summary)}});
    document.sections.push_back(repeatSection(summary.settings, provenanceOf(summary)));
    saveDocument(path, document, control);
}

} // namespace sidelobe
