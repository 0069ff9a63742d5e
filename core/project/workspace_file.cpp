#include "core/project/workspace_file.h"

#include "core/io/export/output_path.h"
#include "core/io/qt_path.h"
#include "core/project/json_channels.h"
#include "core/project/limits_file.h"

#include <QDir>
#include <QJsonDocument>

#include <algorithm>

namespace sidelobe {
namespace {

constexpr const char* formatName = "sidelobe-workspace";
constexpr int64_t maxFileBytes = 256 << 20;

QString textOf(const Path& path) {
    return QDir::fromNativeSeparators(pathText(path));
}

Path pathOf(const QString& text) {
    return toPath(QDir::toNativeSeparators(text));
}

QJsonObject fileToJson(const FileEntry& entry, const QDir& folder) {
    QJsonObject options;
    for (const auto& [name, value] : entry.options)
        options[QString::fromStdString(name)] = json::from(value);
    return {{"path", folder.relativeFilePath(textOf(entry.path))},
            {"absolute_path", textOf(entry.path)},
            {"options", options},
            {"annotations", json::from(entry.annotations)}};
}

FileEntry toFileEntry(const QJsonValue& value, int id, const QDir& folder) {
    const QString relative = QDir::cleanPath(folder.absoluteFilePath(value["path"].toString()));
    const QStringList places{relative, value["absolute_path"].toString(),
                             folder.absoluteFilePath(QFileInfo(relative).fileName())};
    const auto found = std::ranges::find_if(places, [](const QString& place) {
        std::error_code unknown;
        return std::filesystem::is_regular_file(pathOf(place), unknown);
    });
    FileEntry entry{id, pathOf(found == places.end() ? relative : *found)};
    const QJsonObject options = value["options"].toObject();
    for (auto option = options.begin(); option != options.end(); ++option)
        entry.options[option.key().toStdString()] = json::toText(option.value());
    entry.annotations = json::toAnnotations(value["annotations"]);
    return entry;
}

QJsonObject toJson(const Workspace& workspace, const QDir& folder) {
    QJsonArray files;
    for (const FileEntry& entry : workspace.files)
        files.append(fileToJson(entry, folder));
    QJsonArray overlays;
    for (const ChannelRef overlay : workspace.overlays)
        overlays.append(json::from(overlay, workspace));
    QJsonArray cursors;
    for (const std::optional<Cursor>& cursor : workspace.cursors)
        cursors.append(cursor
                           ? QJsonObject{{"time_s", cursor->seconds}, {"frequency_hz", cursor->frequencyHz}}
                           : QJsonValue());
    QJsonArray markers;
    for (const double frequencyHz : workspace.markersHz)
        markers.append(frequencyHz);
    return {{"format", formatName},
            {"version", workspaceVersion},
            {"files", files},
            {"inputs", json::inputsOf(workspace)},
            {"derived", json::derivedOf(workspace)},
            {"cross", json::crossOf(workspace)},
            {"active", json::from(workspace.active, workspace)},
            {"overlays", overlays},
            {"analysis", json::from(workspace.settings.analysis)},
            {"display", json::from(workspace.settings.display)},
            {"measurements", measurementsToJson(workspace.settings.measurements)},
            {"backend", json::from(workspace.backend)},
            {"view", json::from(workspace.view)},
            {"selection_s", json::from(workspace.selectionSeconds)},
            {"cursors", cursors},
            {"markers_hz", markers},
            {"reference", workspace.reference ? json::from(*workspace.reference) : QJsonValue()},
            {"notes", json::from(workspace.notes)}};
}

Workspace toWorkspace(const QJsonValue& root, const QDir& folder) {
    Workspace workspace{.settings = {json::toAnalysisSettings(root["analysis"]),
                                     json::toDisplaySettings(root["display"]),
                                     toMeasurements(root["measurements"])},
                        .backend = json::toText(root["backend"], "auto"),
                        .view = json::toView(root["view"]),
                        .selectionSeconds = json::toInterval(root["selection_s"]),
                        .notes = json::toText(root["notes"])};
    for (const QJsonValue file : root["files"].toArray())
        workspace.files.push_back(toFileEntry(file, int(workspace.files.size()), folder));
    json::readDerived(root["inputs"], root["derived"], workspace);
    workspace.cross = json::toCrossChoice(root["cross"], workspace);
    workspace.active = json::toChannelRef(root["active"], workspace);
    if (!workspace.active && !workspace.files.empty())
        workspace.active = ChannelRef();
    for (const QJsonValue overlay : root["overlays"].toArray())
        if (const auto channel = json::toChannelRef(overlay, workspace))
            workspace.overlays.push_back(*channel);
    for (int index = 0; index < std::ssize(workspace.cursors); ++index)
        if (const QJsonValue cursor = root["cursors"][index]; cursor.isObject())
            workspace.cursors[index] = {cursor["time_s"].toDouble(), cursor["frequency_hz"].toDouble()};
    for (const QJsonValue marker : root["markers_hz"].toArray())
        workspace.markersHz.push_back(marker.toDouble());
    if (root["reference"].isObject())
        workspace.reference = std::make_shared<const Trace>(json::toTrace(root["reference"]));
    return workspace;
}

QJsonValue readRoot(const Path& path) {
    const InputFile file(path);
    if (file.size() > maxFileBytes)
        throw fileError(path, "This is larger than 256 MiB, so it is not a workspace.");
    QByteArray text(file.size(), Qt::Uninitialized);
    file.read(0, std::as_writable_bytes(std::span(text.data(), size_t(text.size()))));
    QJsonParseError error{};
    const QJsonValue root = QJsonDocument::fromJson(text, &error).object();
    if (error.error != QJsonParseError::NoError)
        throw fileError(path, "This workspace is damaged: " + error.errorString().toStdString() +
                                  " at byte " + std::to_string(error.offset) + ".");
    if (root["format"] != formatName || root["version"].toInt() < 1)
        throw fileError(path, "This is not a Sidelobe workspace.");
    if (root["version"].toInt() > workspaceVersion)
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
    QJsonObject root = toJson(workspace, QFileInfo(textOf(absolutePath(path))).absoluteDir());
    if (!workspace.savedAs.empty() && workspace.savedAs != path)
        root["copy_of"] = textOf(workspace.savedAs);
    OutputFile file(path, audience);
    file.write(QJsonDocument(root).toJson().toStdString());
    file.commit();
}

Workspace loadWorkspace(const Path& path) {
    const QJsonValue root = readRoot(path);
    const QFileInfo info(textOf(absolutePath(path)));
    try {
        Workspace workspace = toWorkspace(root, info.absoluteDir());
        workspace.savedAs = pathOf(root["copy_of"].toString(info.absoluteFilePath()));
        return workspace;
    } catch (const Error& error) {
        throw fileError(path, error.what());
    }
}

} // namespace sidelobe
