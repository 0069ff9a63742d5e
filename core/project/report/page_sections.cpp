#include "core/present/drawing/ranges.h"
#include "core/present/linear_levels.h"
#include "core/present/result_figure.h"
#include "core/present/result_text.h"
#include "core/project/arranging.h"
#include "core/project/pane_looks.h"
#include "core/project/report/sections.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace sidelobe {
namespace {

constexpr size_t readingsAcross = 3;
constexpr size_t mostPlotsAcross = 3;

PlotRow rowOf(PlotPane pane, double height = 1) {
    PlotRow row([pane = std::move(pane)] { return pane; });
    row.height = height;
    return row;
}

DocumentTable readingsOf(const Result& result) {
    const size_t down = (result.readings.size() + readingsAcross - 1) / readingsAcross;
    std::vector<std::vector<Cell>> rows(down);
    for (size_t index = 0; index < result.readings.size(); ++index) {
        const auto& [quantity, value] = result.readings[index];
        const std::string decibels = std::isnan(value) ? "" : decibelText(quantity, value);
        rows[index % down].push_back({quantity.label, Tone::Faint});
        rows[index % down].push_back(
            {valueText(quantity, value) + (decibels.empty() ? "" : ", " + decibels)});
    }
    return tableOf({}, rows);
}

/// Those whose words, such as a burst's bits, would not fit beside the others.
std::vector<size_t> codeColumnsOf(const ResultTable& table) {
    constexpr size_t mostLetters = 32;
    std::set<size_t> columns;
    for (size_t row = 0; row < table.rows.size(); ++row) {
        if (table.rows[row].texts.empty())
            continue;
        const std::vector<std::string> texts = rowTexts(table, row);
        for (size_t column = 1; column < texts.size(); ++column)
            if (texts[column].size() > mostLetters && texts[column].find(' ') == std::string::npos)
                columns.insert(column);
    }
    return {columns.begin(), columns.end()};
}

DocumentTable documentTableOf(const ResultTable& table, size_t printedRows) {
    const auto cellsOf = [table](size_t row) {
        std::vector<Cell> cells;
        for (const std::string& text : rowTexts(table, row))
            cells.push_back({text});
        return cells;
    };
    return {headerTexts(table), table.rows.size(),   cellsOf, false, table.title,
            printedRows,        codeColumnsOf(table)};
}

class Composer {
public:
    Composer(const ReportMatter& matter, const Workspace& workspace, size_t tableRows)
        : matter_(matter), workspace_(workspace), tableRows_(tableRows) {}

    std::vector<DocumentSection> sections() && {
        for (const Page& page : workspace_.settings.arrangement.pages) {
            sections_.push_back({page.name});
            const size_t first = sections_.size();
            add(page.layout);
            if (sections_.size() == first)
                sections_.pop_back();
        }
        return std::move(sections_);
    }

private:
    void add(const Layout& layout) {
        if (layout.parts.empty()) {
            add(*workspace_.settings.arrangement.pane(layout.pane));
            return;
        }
        for (const Layout& part : layout.parts) {
            const size_t before = sections_.size();
            add(part);
            if (layout.sideBySide && &part != &layout.parts.front() && sections_.size() == before + 1)
                joinLastTwo();
        }
    }

    /// Puts a lone plot beside the one before it.
    void joinLastTwo() {
        const auto isLone = [](const DocumentSection& section) {
            return section.plots.size() == 1 && section.heading.empty() && section.tables.empty() &&
                   section.paragraphs.empty();
        };
        DocumentSection& earlier = sections_[sections_.size() - 2];
        if (!isLone(earlier) || !isLone(sections_.back()) || earlier.plots[0].plots.size() == mostPlotsAcross)
            return;
        earlier.plots[0].plots.push_back(sections_.back().plots[0].plots[0]);
        earlier.plots[0].height = 1;
        earlier.caption += sections_.back().caption;
        sections_.pop_back();
    }

    void add(const Pane& pane) {
        if (!pane.display.inReport)
            return;
        if (pane.kind == PaneKind::Measurement) {
            for (const ChannelAnalysis& channel : matter_.channels)
                if (pane.measurement < channel.measurements.size() && channel.measurements[pane.measurement])
                    addResult(pane, *channel.measurements[pane.measurement]);
            return;
        }
        const auto picture = std::ranges::find(matter_.pictures, contentOf(pane), &PanePicture::pane);
        if (picture == matter_.pictures.end() || std::ranges::count(shown_, picture->pane) > 0)
            return;
        shown_.push_back(picture->pane);
        DocumentSection& section = sections_.emplace_back(DocumentSection{.tables = picture->tables});
        for (const std::string& problem : picture->problems)
            section.paragraphs.push_back({problem, Tone::Notable});
        for (const PlotPane& plot : picture->plots)
            section.plots.push_back(
                rowOf(framed(plot, pane, false), pane.kind == PaneKind::Waveform ? 0.62 : 0.9));
        section.caption = picture->remark;
    }

    /// With the ranges that the window shows, as far as the plot has anything there.
    PlotPane framed(PlotPane plot, const Pane& pane, bool ownFrequencies) const {
        const View& view = workspace_.view;
        const auto own = [&](const std::string& axis) {
            const auto found = view.own.find({pane.id, axis});
            return found == view.own.end() ? std::nullopt : std::optional(found->second);
        };
        const auto chosenFor = [&](const PlotAxis& axis, bool across) {
            if (axis.label == "Time")
                return pane.linksTime ? view.seconds : own("time");
            if (axis.label == "Frequency" && !ownFrequencies)
                return pane.linksFrequency ? view.frequenciesHz : own("frequency");
            if (across)
                return own("across " + axis.label);
            if (pane.kind == PaneKind::Spectrum)
                return own(pane.display.linear ? "linear" : "level");
            return own(pane.kind == PaneKind::Waveform ? "amplitude" : axis.label + ' ' + axis.unit);
        };
        if (pane.display.logFrequency)
            showLogFrequency(plot);
        const drawing::PaneRanges whole = drawing::rangesOf({.panes = {plot}}).front();
        const auto choose = [&](PlotAxis& axis, Interval extent, bool across) {
            const std::optional<Interval> chosen = chosenFor(axis, across);
            if (chosen && chosen->low < extent.high && chosen->high > extent.low)
                axis.range = across || plot.image ? confined(*chosen, extent, 0, axis.logarithmic) : *chosen;
        };
        choose(plot.x, whole.x, true);
        choose(plot.y, whole.y, false);
        if (plot.image && pane.display.colorRangeDb && plot.image->colourBar.unit.starts_with("dB"))
            plot.image->colourBar.range = pane.display.colorRangeDb;
        return plot;
    }

    void addResult(const Pane& pane, const Result& result) {
        const bool namesSubject =
            matter_.channels.size() > 1 || result.subject != channelText(result.origin.channel);
        const auto page = std::find_if(sections_.rbegin(), sections_.rend(), [](const DocumentSection& each) {
            return each.level == 2 && !each.heading.empty();
        });
        DocumentSection section{.heading = namesSubject ? result.title + ", " + result.subject
                                           : page->heading == result.title ? ""
                                                                           : result.title,
                                .level = 3,
                                .caption = summaryText(result)};
        for (const Verdict& verdict : result.verdicts)
            section.paragraphs.push_back({verdictText(verdict), verdict.passed() ? Tone::Good : Tone::Bad});
        for (const std::string& note : result.notes)
            section.paragraphs.push_back({note});
        std::vector<PlotPane> plots = pane.display.plot ? panesOf(result) : std::vector<PlotPane>();
        bool besideSquare = false;
        for (const size_t index : chosenPlots(plotNames(plots), pane.display)) {
            PlotPane& plot = plots[index];
            if (pane.display.linear)
                makeLinear(plot, result);
            PlotRow row =
                rowOf(framed(plot, pane, result.demodulatedHz.has_value()), plot.square ? 1.25 : 0.9);
            if (std::exchange(besideSquare, plot.square && !besideSquare))
                section.plots.back().plots.push_back(row.plots.front());
            else
                section.plots.push_back(std::move(row));
        }
        if (pane.display.tables || section.plots.empty()) {
            section.tables.push_back(readingsOf(result));
            for (const ResultTable& table : result.tables)
                section.tables.push_back(documentTableOf(table, tableRows_));
        }
        sections_.push_back(std::move(section));
    }

    const ReportMatter& matter_;
    const Workspace& workspace_;
    size_t tableRows_;
    std::vector<DocumentSection> sections_;
    std::vector<Pane> shown_;
};

} // namespace

std::vector<DocumentSection> pageSections(const ReportMatter& matter, const Workspace& workspace,
                                          size_t tableRows) {
    return Composer(matter, workspace, tableRows).sections();
}

} // namespace sidelobe
