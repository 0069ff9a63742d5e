#include "core/project/batch/recording_report.h"

#include "core/base/platform/file.h"
#include "core/io/export/output_path.h"
#include "core/present/presentation.h"
#include "core/project/batch/report_parts.h"
#include "core/spectra/labels.h"

#include <QDateTime>
#include <fmt/core.h>

namespace sidelobe {
namespace {

constexpr int64_t plotColumns = 900;

std::function<PlotPane()> ready(PlotPane pane) {
    return [pane = std::move(pane)] { return pane; };
}

/// The least and the greatest sample of each column.
PlotPane waveformOf(const Origin& origin, Backend& backend, Report& report, const Control& control) {
    const Channel& channel = origin.channel;
    const FramesJob job{.source = channel.source,
                        .precision = origin.settings.precision,
                        .envelopeEdges = evenEdges(origin.range.first, origin.range.end,
                                                   std::min(2 * plotColumns, origin.range.count()))};
    const FramesResult result = runFrames(backend, job, control);
    report.add(result.report);
    PlotPane pane{{"Time", timeUnit(channel)}, {"Waveform", channel.unit}};
    const int parts = channel.source.parts();
    for (int part = 0; part < parts; ++part) {
        PlotTrace trace{.name = parts == 1 ? "" : part == 0 ? "I" : "Q", .colour = part};
        for (int64_t column = 0; column < job.envelopeColumns(); ++column) {
            const auto extremes = result.envelope().subspan((column * parts + part) * 2, 2);
            trace.x.insert(trace.x.end(), 2, double(job.envelopeEdges[column]) / channel.rateOrOne());
            trace.y.insert(trace.y.end(), extremes.begin(), extremes.end());
        }
        pane.traces.push_back(std::move(trace));
    }
    return pane;
}

void addPictures(Section& section, const ChannelAnalysis& analysis, Backend& backend, Report& report,
                 const Control& control) {
    const Origin& origin = analysis.origin;
    const Spectrum& spectrum = *analysis.spectrum;
    section.paragraphs.push_back({fmt::format("RMS {:.6g} {}", analysis.rms, origin.channel.unit)});
    section.paragraphs.push_back({spectrumSummary(origin, spectrum)});
    section.plots.push_back(ready(waveformOf(origin, backend, report, control)));
    if (spectrum.averages > 1) {
        const SpectrogramShape shape{std::min(plotColumns, spectrum.averages),
                                     std::min<int64_t>(200, spectrum.resolution.axis.bins)};
        const Spectrogram spectrogram =
            computeSpectrogram(backend, origin.channel, origin.range, origin.settings, shape, control);
        report.add(spectrogram.report);
        section.plots.push_back(ready(spectrogramPlot(origin, spectrogram).panes.front()));
    }
    section.plots.push_back(
        ready(spectrumPlot(std::array{ChannelSpectrum{origin, spectrum}}, 5).panes.front()));
    std::vector<std::vector<Cell>> peaks;
    peaks.reserve(analysis.peaks.size());
    for (const Peak& peak : analysis.peaks)
        peaks.push_back({{frequencyText(peak.frequencyHz, spectrum.resolution.axis, origin.channel)},
                         {fmt::format("{:.6g} {}", peak.amplitude, origin.channel.unit)}});
    section.tables.push_back(tableOf({"Peak", "Amplitude"}, peaks));
}

Section measurementSection(const MeasurementResult& result) {
    Section section{.heading = result.title, .level = 3, .paragraphs = {{summaryText(result)}}};
    for (const Verdict& verdict : result.verdicts)
        section.paragraphs.push_back({verdictText(verdict), verdict.passed() ? Tone::Good : Tone::Bad});
    for (const std::string& note : result.notes)
        section.paragraphs.push_back({note});
    if (PlotPane pane = paneOf(result); !pane.traces.empty())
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
    return section;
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
    const auto take = [&](const ChannelAnalysis& analysis) {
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
            addPictures(section, analysis, backends.subject, outcome.report, {control.stop});
        document.sections.push_back(std::move(section));
        for (const std::optional<MeasurementResult>& result : analysis.measurements)
            if (result)
                document.sections.push_back(measurementSection(*result));
        if (analysis.check)
            provenance.emplace_back("Cross-check of " + name,
                                    fmt::format("the {}'s result {}",
                                                analysis.report.backend == "gpu" ? "GPU" : "CPU",
                                                checkText(*analysis.check)));
    };
    analyse(plan, recording, backends, true, take, control);
    document.sections.front().tables.push_back(tableOf({"Channel", "Status", ""}, verdicts));
    document.sections.push_back(repeatSection(settingsOf(plan), provenance));
    saveDocument(path, document, {control.stop});
    return outcome;
}

} // namespace sidelobe
