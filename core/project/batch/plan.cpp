#include "core/project/batch/plan.h"

#include "core/analyses/analysis.h"
#include "core/analyses/deviation/baseline.h"
#include "core/base/platform/file.h"
#include "core/base/version.h"
#include "core/io/export/shown_path.h"
#include "core/io/options.h"
#include "core/project/channel_words.h"
#include "core/project/file_parameters.h"

#include <QCryptographicHash>
#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {
namespace {

std::string optionsText(const std::map<std::string, std::string>& options) {
    std::string text;
    for (const auto& [name, value] : options)
        text += fmt::format("{}--{} {}", text.empty() ? "" : " ", name, value);
    return text;
}

std::string requestText(const Request& request) {
    std::string text =
        request.name + (request.parameters.empty() ? "" : " " + optionsText(request.parameters));
    for (const Limit& limit : request.limits) {
        text += limit.min ? fmt::format(" --min {}={}", limit.key, *limit.min) : "";
        text += limit.max ? fmt::format(" --max {}={}", limit.key, *limit.max) : "";
    }
    return text;
}

std::string digestOfFile(const Path& path) {
    const InputFile file(path);
    QCryptographicHash hash(QCryptographicHash::Sha256);
    std::string block(1 << 16, '\0');
    int64_t offset = 0;
    while (const size_t count = file.readSome(offset, std::as_writable_bytes(std::span(block)))) {
        hash.addData(QByteArrayView(block.data(), qsizetype(count)));
        offset += int64_t(count);
    }
    return hash.result().toHex().left(16).toStdString();
}

void addDerived(const Plan& plan, Properties& settings) {
    const Workspace& workspace = plan.workspace;
    for (const DerivedChannel& channel : workspace.derived)
        settings.emplace_back("Derived channel", channel.name + " = " + channel.expression +
                                                     (channel.unit.empty() ? "" : ", in " + channel.unit));
    for (const NamedInput& input : workspace.inputs) {
        const FileEntry* const file = workspace.file(input.channel.file);
        if (workspace.derived.empty() || !file ||
            (file->id != plan.standIn && !plan.fixed.contains(file->id)))
            continue;
        const std::string of =
            file->id == plan.standIn
                ? "each file"
                : fmt::format("{} ({}) {}", shownPath(plan, file->path),
                              stampOf(file->path, *plan.fixed.at(file->id)), optionsText(file->options));
        settings.emplace_back("Input", fmt::format("{} is channel {} (\"{}\") of {}", input.name,
                                                   input.channel.channel, input.nameInFile, of));
        if (file->shiftSeconds != 0)
            settings.back().second += fmt::format(", shifted by {} s", file->shiftSeconds);
    }
}

} // namespace

/// A file that was only opened for a look, as from a batch's table, gives way to the one of the same options
/// that the derived channels rest on.
const FileEntry* standInOf(const Workspace& workspace) {
    const FileEntry* shown = workspace.active ? fileBehind(workspace, workspace.active->file) : nullptr;
    if (shown == nullptr && !workspace.files.empty())
        shown = &workspace.files.front();
    if (shown == nullptr || workspace.derived.empty() || !dependentsOf(workspace, shown->id).empty())
        return shown;
    const FileEntry* const source = fileBehind(workspace, workspace.derived.front().id);
    return source != nullptr && source->options == shown->options ? source : shown;
}

Plan planFrom(Workspace workspace, const Control& control) {
    Plan plan;
    workspace.settings.measurements = portableMeasurements(workspace);
    if (const FileEntry* file = standInOf(workspace)) {
        plan.standIn = file->id;
        plan.options = file->options;
    }
    const std::vector<int> needed = withSources(workspace, dependentsOf(workspace, plan.standIn));
    std::erase_if(workspace.derived,
                  [&](const DerivedChannel& channel) { return std::ranges::count(needed, channel.id) == 0; });
    for (const int id : needed)
        if (const FileEntry* other = workspace.file(id); other != nullptr && id != plan.standIn)
            plan.fixed[id] =
                std::make_shared<const Recording>(openRecording(other->path, other->options, control));
    plan.workspace = std::move(workspace);
    return plan;
}

void checkPlan(const Plan& plan) {
    for (const Request& request : plan.workspace.settings.measurements) {
        checkRequest(request);
        if (request.parameters.contains("baseline"))
            openBaseline(pathFromUtf8(request.parameters.at("baseline")));
    }
    io::parseOptions(plan.options);
}

Properties settingsOf(const Plan& plan) {
    static constexpr std::array backends{"auto", "cpu", "gpu"};
    std::map<std::string, std::string> analysis;
    for (const Setting& entry : settingsTable())
        if (const std::string value = entry.get(plan.workspace.settings.analysis); !value.empty())
            analysis[entry.name] = value;
    if (analysis.contains("rbw"))
        analysis.erase("size");
    // Stored results are matched by this text, and those of version 1 may not name the CPU's path.
    if (!plan.workspace.settings.analysis.forceFftw)
        analysis.erase("cpu-path");
    Properties settings{
        {"Program", fmt::format("Sidelobe {}", version())},
        {"File options", plan.options.empty() ? "none" : optionsText(plan.options)},
        {"Channels", fmt::format("{}", fmt::join(splitAtCommas(plan.channels), ", "))},
        {"Time", fmt::format("from {} s to {}", plan.selection.startSeconds.value_or(0),
                             plan.selection.endSeconds ? fmt::format("{} s", *plan.selection.endSeconds)
                                                       : "the end")},
        {"Analysis", optionsText(analysis)},
        {"Back end asked for",
         std::string(backends.at(size_t(plan.backend))) + (plan.verify ? " --verify" : "")}};
    if (plan.absolutePaths)
        settings.emplace_back("Paths", "--absolute-paths");
    addDerived(plan, settings);
    // A file counts by what it holds, and not by where it lies, which may differ from node to node.
    const auto named = [&](const Path& file) {
        return fmt::format("{} (SHA-256 {})",
                           toUtf8(plan.absolutePaths ? absolutePath(file) : file.filename()),
                           digestOfFile(file));
    };
    for (const Request& request : withFilesChanged(plan.workspace.settings.measurements, named))
        settings.emplace_back("Measurement", requestText(request));
    return settings;
}

std::string digestOf(const std::string& text) {
    return QCryptographicHash::hash(QByteArrayView(text), QCryptographicHash::Sha256)
        .toHex()
        .left(16)
        .toStdString();
}

std::string digestOf(const Properties& properties) {
    std::string text;
    for (const auto& [name, value] : properties)
        text += fmt::format("{}: {}\n", name, value);
    return digestOf(text);
}

std::string stampOf(const Path& path) {
    try {
        InputFile file(path);
        file.watch();
        return file.watchedState();
    } catch (const Error&) {
        return "";
    }
}

std::string stampOf(const Path& path, const Recording& recording) {
    const SampleSource& source = recording.channels.front().source;
    return source.file && source.path == absolutePath(path) ? source.file->watchedState() : stampOf(path);
}

std::string shownPath(const Plan& plan, const Path& path) {
    return plan.absolutePaths ? toUtf8(absolutePath(path)) : shownPath(path);
}

std::string shownMessage(const Plan& plan, const Path& path, const std::string& message) {
    if (plan.absolutePaths)
        return message;
    std::vector folders{path.parent_path(), absolutePath(path).parent_path()};
    for (const auto& [id, other] : plan.fixed)
        folders.push_back(absolutePath(other->path).parent_path());
    for (const Path& file : filesNamedBy(plan.workspace.settings.measurements))
        folders.push_back(absolutePath(file).parent_path());
    return withoutFolders(message, folders);
}

} // namespace sidelobe
