#include "core/project/batch/recording_report.h"

#include "core/base/platform/file.h"
#include "core/io/export/output_path.h"
#include "core/present/result_figure.h"
#include "core/present/result_text.h"
#include "core/project/batch/report_parts.h"
#include "core/spectra/labels.h"

#include <QDateTime>
#include <fmt/core.h>

namespace sidelobe {
namespace {

std::function<PlotPane()> ready(PlotPane pane) {
    return [pane = std::move(pane)] { return pane; };
}

void addResult(Section& section, const Result& result) {
    section.paragraphs.push_back({summaryText(result)});
    for (const Verdict& verdict : result.verdicts)
        section.paragraphs.push_back({verdictText(verdict), verdict.passed() ? Tone::Good : Tone::Bad});
    for (const std::string& note : result.notes)
        section.paragraphs.push_back({note});
    for (PlotPane& pane : panesOf(result))
        section.plots.push_back(ready(std::move(pane)));
    std::vector<std::vector<Cell>> readings;
    readings.reserve(result.readings.size());
    for (const auto& [quantity, value] : result.readings)
        readings.push_back({{quantity.label}, {valueText(quantity, value)}, {decibelText(quantity, value)}});
    section.tables.push_back(tableOf({}, readings));
    for (const ResultTable& table : result.tables) {
        section.tables.push_back({headerTexts(table), table.rows.size(), [table](size_t row) {
                                      std::vector<Cell> cells;
                                      for (const std::string& text : rowTexts(table, row))
                                          cells.push_back({text});
                                      return cells;
                                  }});
    }
}

/// Under the heading of its channel, which it names only if it tells of others too.
std::string titleIn(const Result& result) {
    return result.subject == channelText(result.origin.channel) ? result.title
                                                                : result.title + ", " + result.subject;
}

Properties filesOf(const Plan& plan, const Recording& recording) {
    Properties files;
    for (const Path& path : recording.files) {
        std::string text = shownPath(plan, path);
        try {
            const FileStamp stamp = InputFile(path).stamp();
            const auto changed =
                QDateTime::fromSecsSinceEpoch(stamp.modifiedNanoseconds / 1'000'000'000).toUTC();
            text += fmt::format(", {} bytes, changed {}", stamp.bytes,
                                changed.toString(Qt::ISODate).toStdString());
        } catch (const Error&) {
            text += ", which has been moved or removed";
        }
        files.emplace_back("File", text);
    }
    files.emplace_back("Format", recording.format);
    for (const std::string& note : recording.notes)
        files.emplace_back("Reading", note);
    return files;
}

} // namespace

RecordingOutcome saveRecordingReport(const Path& path, const Plan& plan,
                                     const std::shared_ptr<const Recording>& recording, Backends backends,
                                     const Control& control) {
    checkPlan(plan);
    refuseToOverwrite(path, recording->files);
    RecordingOutcome outcome;
    Document document{"Report on " + toUtf8(recording->path.filename()), {{}}};
    std::vector<std::vector<Cell>> verdicts;
    Properties provenance = filesOf(plan, *recording);
    for (ChannelAnalysis& analysis :
         analyse(plan, recording, backends, {.checksSpectra = true, .drawsPictures = true}, control)) {
        const std::string& name = analysis.origin.channel.name;
        outcome.status = std::max(outcome.status, analysis.status());
        outcome.report.add(analysis.report);
        Section section{.heading = name};
        std::string problems;
        for (const std::string& problem : analysis.problems()) {
            outcome.problems.push_back(fmt::format("{}: {}", name, problem));
            problems += problem + ' ';
        }
        verdicts.push_back({{name}, statusCell(analysis.status(), analysis.tested()), {problems}});
        for (const std::string& warning : analysis.report.warnings)
            section.paragraphs.push_back({warning, Tone::Notable});
        if (analysis.spectrum)
            section.paragraphs.push_back(
                {fmt::format("RMS {:.6g} {}", analysis.rms, analysis.origin.channel.unit)});
        for (PlotPane& pane : analysis.pictures)
            section.plots.push_back(ready(std::move(pane)));
        if (analysis.spectrum)
            addResult(section, *analysis.spectrum);
        document.sections.push_back(std::move(section));
        for (const std::optional<Result>& result : analysis.measurements)
            if (result)
                addResult(document.sections.emplace_back(Section{.heading = titleIn(*result), .level = 3}),
                          *result);
        if (analysis.check)
            provenance.emplace_back("Cross-check of " + name,
                                    fmt::format("the {}'s result {}",
                                                analysis.report.backend == "gpu" ? "GPU" : "CPU",
                                                checkText(*analysis.check)));
    }
    document.sections.front().tables.push_back(tableOf({"Channel", "Status", ""}, verdicts));
    document.sections.push_back(repeatSection(settingsOf(plan), provenance));
    saveDocument(path, document, {control.stop});
    return outcome;
}

} // namespace sidelobe
