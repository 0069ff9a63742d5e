#include "ui/dialogs/file_chooser.h"

#include "ui/format.h"
#include "ui/session/session.h"

#include <QFileDialog>

namespace sidelobe::ui {
namespace {

QString lastExportFolder;

} // namespace

Path activeFolder(const Session& session) {
    const FileEntry* file = session.activeFile();
    return file != nullptr ? file->path.parent_path() : Path();
}

void askWhereToSave(QWidget* parent, const QString& title, const Path& suggestion,
                    const QList<SaveFormat>& formats, std::function<void(const Path&, int)> chosen) {
    QStringList filters;
    for (const SaveFormat& format : formats)
        filters.append(format.name + " (*." + format.extension + ")");
    auto* dialog = new QFileDialog(
        parent, title, lastExportFolder.isEmpty() ? pathText(suggestion.parent_path()) : lastExportFolder);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    dialog->setDefaultSuffix(formats.front().extension);
    dialog->selectFile(pathText(suggestion.filename()) + '.' + formats.front().extension);
    const auto picked = [dialog, filters] {
        return std::max(0, int(filters.indexOf(dialog->selectedNameFilter())));
    };
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                     [dialog, formats, picked] { dialog->setDefaultSuffix(formats[picked()].extension); });
    QObject::connect(dialog, &QFileDialog::fileSelected, parent,
                     [picked, chosen = std::move(chosen)](const QString& name) {
                         lastExportFolder = pathText(toPath(name).parent_path());
                         chosen(toPath(name), picked());
                     });
    dialog->open();
}

void askForFiles(QWidget* parent, const QString& title, const Path& folder, const QString& filter,
                 std::function<void(const std::vector<Path>&)> chosen) {
    auto* dialog = new QFileDialog(parent, title, pathText(folder), filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    // Queued, so that this dialog has gone before the next one comes.
    QObject::connect(
        dialog, &QFileDialog::filesSelected, parent,
        [chosen = std::move(chosen)](const QStringList& names) {
            std::vector<Path> paths;
            for (const QString& name : names)
                paths.push_back(toPath(name));
            chosen(paths);
        },
        Qt::QueuedConnection);
    dialog->open();
}

void askWhatToOpen(QWidget* parent, const QString& title, const Path& folder, const QString& filter,
                   std::function<void(const Path&)> chosen) {
    askForFiles(parent, title, folder, filter, [chosen = std::move(chosen)](const std::vector<Path>& paths) {
        std::ranges::for_each(paths, chosen);
    });
}

} // namespace sidelobe::ui
