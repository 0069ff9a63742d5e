#include "core/project/report/recording_report.h"

#include "core/base/platform/file.h"
#include "core/io/export/output_path.h"
#include "core/project/arranging.h"
#include "core/project/batch/report_parts.h"
#include "core/project/file_parameters.h"
#include "core/project/report/sections.h"

#include <QDateTime>
#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {
namespace {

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

/// Those of the chosen channels that each recording has, as findChannels() takes them. Empty if there is
/// none.
std::string chosenWords(const Plan& plan) {
    const Workspace& workspace = plan.workspace;
    std::vector<std::string> words;
    for (const ChannelRef chosen : chosenIn(workspace)) {
        if (isOwnFile(plan, chosen.file))
            words.push_back(std::to_string(chosen.channel));
        else if (std::ranges::count(dependentsOf(workspace, plan.standIn), chosen.file) > 0)
            words.push_back(workspace.derivedChannel(chosen.file)->name);
    }
    return fmt::format("{}", fmt::join(words, ","));
}

} // namespace

Status ReportMatter::status() const {
    Status worst = Status::Ok;
    for (const ChannelAnalysis& channel : channels)
        worst = std::max(worst, channel.status());
    return worst;
}

std::vector<std::string> ReportMatter::problems() const {
    std::vector<std::string> texts;
    for (const ChannelAnalysis& channel : channels)
        for (const std::string& problem : channel.problems())
            texts.push_back(fmt::format("{}: {}", channel.origin.channel.name, problem));
    return texts;
}

JobReport ReportMatter::report() const {
    JobReport all;
    for (const ChannelAnalysis& channel : channels)
        all.add(channel.report);
    for (const PanePicture& picture : pictures)
        all.add(picture.report);
    return all;
}

ReportMatter gatherReport(Plan plan, const std::shared_ptr<const Recording>& recording, Backends backends,
                          const Control& control) {
    checkPlan(plan);
    tidy(plan.workspace);
    const std::optional<ReportChoices>& choices = plan.workspace.report;
    if (const std::string chosen = chosenWords(plan);
        plan.channels == "all" && choices && !choices->allChannels && !chosen.empty())
        plan.channels = chosen;
    ReportMatter matter{shownPath(plan, recording->path), recording->channels.size(),
                        analyse(plan, recording, backends, {.checksSpectra = true}, control.part(0, 0.6))};
    matter.pictures = drawPanes(plan, recording, matter.channels, backends, control.part(0.6, 1));
    matter.settings = settingsOf(plan);
    std::ranges::copy(filesOf(plan, *recording), std::back_inserter(matter.settings));
    for (const ChannelAnalysis& channel : matter.channels)
        if (channel.check)
            matter.settings.emplace_back("Cross-check of " + channel.origin.channel.name,
                                         fmt::format("the {}'s result {}",
                                                     channel.report.backend == "gpu" ? "GPU" : "CPU",
                                                     checkText(*channel.check)));
    return matter;
}

Document reportOf(const ReportMatter& matter, Workspace workspace) {
    tidy(workspace);
    const ReportChoices choices = workspace.report.value_or(ReportChoices());
    const std::string name = toUtf8(pathFromUtf8(matter.file).filename());
    Document document{choices.title.empty() ? "Report on " + name : choices.title,
                      firstPage(matter, choices, choices.notes ? workspace.notes : ""), choices.logo,
                      choices.title.empty() ? "" : choices.title + ": " + name};
    std::ranges::move(pageSections(matter, workspace, size_t(choices.tableRows)),
                      std::back_inserter(document.sections));
    if (choices.settings)
        document.sections.push_back(repeatSection(matter.settings, {}));
    return document;
}

ReportMatter saveRecordingReport(const Path& path, const Plan& plan,
                                 const std::shared_ptr<const Recording>& recording, Backends backends,
                                 const Control& control) {
    refuseToOverwrite(path, recording->files);
    refuseToOverwrite(path, filesNamedBy(plan.workspace.settings.measurements));
    ReportMatter matter = gatherReport(plan, recording, backends, control);
    saveDocument(path, reportOf(matter, plan.workspace), {control.stop});
    return matter;
}

} // namespace sidelobe
