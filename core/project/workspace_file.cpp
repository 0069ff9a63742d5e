#include "core/project/workspace_file.h"

#include "core/io/export/output_path.h"
#include "core/io/qt_path.h"
#include "core/project/file_parameters.h"
#include "core/project/json_channels.h"
#include "core/project/json_pages.h"
#include "core/project/json_values.h"
#include "core/project/limits_file.h"
#include "core/project/report/choices.h"

#include <QDir>

#include <algorithm>

namespace sidelobe {
namespace {

constexpr const char* formatName = "sidelobe-workspace";
constexpr int64_t maxFileMib = 256;

QString textOf(const Path& path) {
    return QDir::fromNativeSeparators(pathText(path));
}

Path pathOf(const QString& text) {
    return toPath(QDir::toNativeSeparators(text));
}

/// JSON holds only UTF-8, and a name on Linux is any bytes.
Json placeToJson(const QString& place) {
    const std::string bytes = toUtf8(toPath(place));
    if (validUtf8(bytes) == bytes)
        return bytes;
    return Json::object({{"bytes", QByteArray::fromStdString(bytes).toPercentEncoding("/").toStdString()}});
}

QString toPlace(const Json& value) {
    const std::string bytes = value.textOr(
        QByteArray::fromPercentEncoding(QByteArray::fromStdString(value["bytes"].textOr())).toStdString());
    try {
        return pathText(pathFromUtf8(bytes));
    } catch (const std::filesystem::filesystem_error&) {
        // Windows has no name for what Linux may call a file.
        return QString::fromStdString(bytes);
    }
}

Json fileToJson(const FileEntry& entry, const QDir& folder) {
    Json options = Json::object();
    for (const auto& [name, value] : entry.options)
        options.set(name, value);
    return Json::object({{"path", placeToJson(folder.relativeFilePath(textOf(entry.path)))},
                         {"absolute_path", placeToJson(textOf(entry.path))},
                         {"options", options},
                         {"annotations", json::from(entry.annotations)},
                         {"shift_s", entry.shiftSeconds}});
}

FileEntry toFileEntry(const Json& value, int id, const QDir& folder) {
    const QString relative = QDir::cleanPath(folder.absoluteFilePath(toPlace(value["path"])));
    const QStringList places{relative, toPlace(value["absolute_path"]),
                             folder.absoluteFilePath(QFileInfo(relative).fileName())};
    const auto found = std::ranges::find_if(places, [](const QString& place) {
        std::error_code unknown;
        return std::filesystem::is_regular_file(pathOf(place), unknown);
    });
    FileEntry entry{id, pathOf(found == places.end() ? relative : *found)};
    for (const auto& [name, option] : value["options"].members())
        entry.options[name] = json::toText(option);
    entry.annotations = json::toAnnotations(value["annotations"]);
    entry.shiftSeconds = value["shift_s"].numberOr(0);
    return entry;
}

Json batchToJson(const BatchSetup& batch, const QDir& folder) {
    const auto placeOf = [&](const Path& path) {
        return path.empty() ? Json()
                            : placeToJson(QDir::cleanPath(folder.relativeFilePath(textOf(path)) + "/."));
    };
    return Json::object({{"input", placeOf(batch.input)},
                         {"match", batch.pattern},
                         {"output", placeOf(batch.output)},
                         {"active_only", batch.activeOnly},
                         {"reports", batch.reports},
                         {"plot", batch.plot},
                         {"by_date", batch.byDate}});
}

BatchSetup toBatch(const Json& value, const QDir& folder) {
    const auto folderOf = [&](const Json& place) {
        return place.isNull() ? Path() : pathOf(QDir::cleanPath(folder.absoluteFilePath(toPlace(place))));
    };
    return {folderOf(value["input"]),          json::toText(value["match"]),
            folderOf(value["output"]),         value["active_only"].booleanOr(false),
            value["reports"].booleanOr(false), json::toText(value["plot"]),
            value["by_date"].booleanOr(false)};
}

Json toJson(const Workspace& workspace, const QDir& folder) {
    Json files = Json::array();
    for (const FileEntry& entry : workspace.files)
        files.push(fileToJson(entry, folder));
    Json overlays = Json::array();
    for (const ChannelRef overlay : workspace.overlays)
        overlays.push(json::from(overlay, workspace));
    Json cursors = Json::array();
    for (const std::optional<Cursor>& cursor : workspace.cursors)
        cursors.push(cursor ? Json::object({{"time_s", cursor->seconds},
                                            {"frequency_hz", cursor->frequencyHz},
                                            {"other", cursor->other}})
                            : Json());
    return Json::object(
        {{"format", formatName},
         {"version", workspaceVersion},
         {"files", files},
         {"inputs", json::inputsOf(workspace)},
         {"derived", json::derivedOf(workspace)},
         {"active", json::from(workspace.active, workspace)},
         {"overlays", overlays},
         {"analysis", json::from(workspace.settings.analysis)},
         {"display", json::from(workspace.settings.display)},
         {"measurements", measurementsToJson(withFilesRelativeTo(pathOf(folder.absolutePath()),
                                                                 workspace.settings.measurements))},
         {"pages", json::pagesOf(workspace)},
         {"backend", workspace.backend},
         {"view", json::from(workspace.view)},
         {"selection_s", json::from(workspace.selectionSeconds)},
         {"cursors", cursors},
         {"markers_hz", workspace.markersHz},
         {"markers_s", workspace.markersSeconds},
         {"reference", workspace.reference ? json::from(*workspace.reference) : Json()},
         {"notes", workspace.notes},
         {"report", workspace.report ? reportToJson(*workspace.report) : Json()},
         {"batch", workspace.batch ? batchToJson(*workspace.batch, folder) : Json()}});
}

Workspace toWorkspace(const Json& root, const QDir& folder, WorkspaceUse use) {
    Workspace workspace{.settings = {json::toAnalysisSettings(root["analysis"]),
                                     json::toDisplaySettings(root["display"]),
                                     withFilesFoundFrom(pathOf(folder.absolutePath()), measurementsIn(root))},
                        .backend = json::toText(root["backend"], "auto"),
                        .view = json::toView(root["view"]),
                        .selectionSeconds = json::toInterval(root["selection_s"]),
                        .notes = json::toText(root["notes"])};
    for (const Json& file : root["files"].itemsOrNone())
        workspace.files.push_back(toFileEntry(file, int(workspace.files.size()), folder));
    json::readDerived(root["inputs"], root["derived"], workspace);
    if (const std::optional<Request> cross = json::toCrossRequest(root["cross"], workspace);
        cross && use == WorkspaceUse::Window)
        workspace.settings.measurements.push_back(*cross);
    workspace.active = json::toChannelRef(root["active"], workspace);
    if (!workspace.active && !workspace.files.empty())
        workspace.active = ChannelRef();
    for (const Json& overlay : root["overlays"].itemsOrNone())
        if (const auto channel = json::toChannelRef(overlay, workspace))
            workspace.overlays.push_back(*channel);
    for (int index = 0; index < std::ssize(workspace.cursors); ++index)
        if (const Json cursor = root["cursors"].item(index); cursor.isObject())
            workspace.cursors[index] = {cursor["time_s"].numberOr(0), cursor["frequency_hz"].numberOr(0),
                                        cursor["other"].numberOr(0)};
    for (const Json& marker : root["markers_hz"].itemsOrNone())
        workspace.markersHz.push_back(marker.numberOr(0));
    for (const Json& marker : root["markers_s"].itemsOrNone())
        workspace.markersSeconds.push_back(marker.numberOr(0));
    json::readPages(root, workspace);
    if (root["report"].isObject())
        workspace.report = toReportChoices(root["report"]);
    if (root["batch"].isObject())
        workspace.batch = toBatch(root["batch"], folder);
    if (root["reference"].isObject())
        workspace.reference = std::make_shared<const Trace>(json::toTrace(root["reference"]));
    return workspace;
}

Json readRoot(const Path& path) {
    Json root = json::readFile(path, maxFileMib, "workspace");
    const int64_t version = root["version"].integerOr(0);
    if (root["format"] != formatName || version < 1)
        throw fileError(path, "This is not a Sidelobe workspace.");
    if (version > workspaceVersion)
        throw fileError(path, "A newer Sidelobe wrote this workspace. Update Sidelobe to open it.");
    return root;
}

} // namespace

bool isWorkspacePath(const Path& path) {
    return extensionOf(path) == "sidelobe";
}

void saveWorkspace(const Path& path, const Workspace& workspace, Audience audience) {
    for (const FileEntry& entry : workspace.files)
        refuseToOverwrite(path, {&entry.path, 1});
    refuseToOverwrite(path, filesNamedBy(workspace.settings.measurements));
    Json root = toJson(workspace, QFileInfo(textOf(absolutePath(path))).absoluteDir());
    if (!workspace.savedAs.empty() && workspace.savedAs != path)
        root.set("copy_of", placeToJson(textOf(workspace.savedAs)));
    OutputFile file(path, audience);
    file.write(root.dump());
    file.commit();
}

Workspace loadWorkspace(const Path& path, WorkspaceUse use) {
    const Json root = readRoot(path);
    const QFileInfo info(textOf(absolutePath(path)));
    try {
        Workspace workspace = toWorkspace(root, info.absoluteDir(), use);
        workspace.savedAs =
            pathOf(!root["copy_of"].isNull() ? toPlace(root["copy_of"]) : info.absoluteFilePath());
        return workspace;
    } catch (const Error& error) {
        throw fileError(path, error.what());
    }
}

} // namespace sidelobe
