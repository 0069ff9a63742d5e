#include "core/project/calibration_sheet.h"
#include "ui/shell/main_window.h"

#include "ui/dialogs/file_chooser.h"
#include "ui/format.h"
#include "ui/shell/workspace_files.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QToolBar>

namespace sidelobe::ui {
namespace {

QString fileFilters() {
    QStringList filters;
    for (const FileType& type : readableFileTypes()) {
        QStringList patterns;
        for (const std::string& extension : type.extensions)
            patterns.append("*." + toQString(extension));
        // Many other files have these extensions too, so the readers do not claim them.
        if (patterns.contains("*.cff"))
            patterns << "*.cfg";
        if (patterns.contains("*.blue"))
            patterns << "*.tmp"
                     << "*.prm";
        filters.append(toQString(type.name) + " (" + patterns.join(' ') + ")");
    }
    // A raw recording may have any name, so all files come first.
    return (QStringList{"All files (*)"} + filters + QStringList{"Workspaces (*.sidelobe)"}).join(";;");
}

void askAndOpen(MainWindow& window) {
    std::vector<Path> paths;
    for (const QString& name : QFileDialog::getOpenFileNames(
             &window, "Open", pathText(activeFolder(window.session())), fileFilters()))
        paths.push_back(toPath(name));
    window.open(paths);
}

void locate(MainWindow& window, int file) {
    const FileEntry* entry = window.session().workspace().file(file);
    if (!entry)
        return;
    const QString name = QFileDialog::getOpenFileName(&window, "Locate " + pathText(entry->path.filename()),
                                                      pathText(entry->path.parent_path()), fileFilters());
    if (!name.isEmpty())
        window.session().library().relocate(file, toPath(name));
}

void reload(Session& session, int file) {
    if (const FileEntry* entry = session.workspace().file(file))
        session.library().reopen(file, entry->path, entry->options);
}

/// What else goes with a file or a derived channel. Empty if nothing does.
QStringList lossesOf(const Workspace& workspace, int id) {
    QStringList losses;
    if (!workspace.annotationsOf(id).empty())
        losses << "your annotations of it";
    if (workspace.file(id) != nullptr && isCalibrated(workspace.file(id)->options))
        losses << "its calibration";
    if (workspace.file(id) != nullptr && workspace.file(id)->shiftSeconds != 0)
        losses << "its shift in time";
    QStringList names;
    for (const int dependent : dependentsOf(workspace, id))
        names << toQString(workspace.derivedChannel(dependent)->name);
    if (!names.isEmpty())
        losses << "what is made from it (" + names.join(", ") + ")";
    return losses;
}

void closeActive(MainWindow& window) {
    Session& session = window.session();
    const int id = session.workspace().active->file;
    const bool isFile = session.workspace().file(id) != nullptr;
    if (const QStringList losses = lossesOf(session.workspace(), id); !losses.isEmpty()) {
        const QString text = isFile ? "Closing this recording removes %1. Close it?"
                                    : "Removing this channel also removes %1. Go on?";
        const auto yes = isFile ? QMessageBox::Close : QMessageBox::Yes;
        if (QMessageBox::question(&window, "Sidelobe", text.arg(losses.join(" and ")),
                                  yes | QMessageBox::Cancel, QMessageBox::Cancel) != yes)
            return;
    }
    session.edit([&](Workspace& workspace) {
        removeWithDependents(workspace, id);
        workspace.view = {};
        workspace.selectionSeconds.reset();
    });
}

void tellOfProblems(MainWindow& window) {
    Session& session = window.session();
    QObject::connect(
        &session.library(), &Library::problemFound, &window,
        [&](int file, const QString& text, bool missing) {
            if (missing)
                session.tell({Severity::Error, text, "Locate…", [&window, file] { locate(window, file); }});
            else
                session.tell(
                    {Severity::Warning, text, "Reload", [&session, file] { reload(session, file); }});
        });
}

} // namespace

void addFileCommands(MainWindow& window) {
    Session& session = window.session();
    WorkspaceFiles& files = window.workspaceFiles();
    QMenu* const menu = window.menu(Menu::File);
    const auto hasFile = [&] { return session.activeFile() != nullptr; };

    window.addCommand(menu, {"open", "&Open…", {"Ctrl+O"}, "folder_open", [&] { askAndOpen(window); }});
    menu->addSeparator()->setObjectName("afterOpen");
    window.addCommand(menu, {"new", "&New workspace", {"Ctrl+N"}, {}, [&] { files.startNew(); }});
    window.addCommand(menu, {"save", "&Save workspace", {"Ctrl+S"}, "save", [&] { files.save(); }});
    window.addCommand(menu, {"saveAs", "Save workspace &as…", {"Ctrl+Shift+S"}, {}, [&] { files.saveAs(); }});
    menu->addSeparator()->setObjectName("afterSave");
    window.menu(Menu::Recording)
        ->addActions(
            {window.addCommand(menu, {"reload",
                                      "&Reload recording",
                                      {"F5"},
                                      {},
                                      [&] { reload(session, session.activeFile()->id); },
                                      hasFile}),
             window.addCommand(menu, {"locate",
                                      "&Locate recording…",
                                      {},
                                      {},
                                      [&] { locate(window, session.activeFile()->id); },
                                      hasFile}),
             window.addCommand(menu, {"close",
                                      "&Close recording",
                                      {"Ctrl+W"},
                                      {},
                                      [&] { closeActive(window); },
                                      [&session, hasFile] { return hasFile() && !activeDerived(session); }}),
             window.addCommand(menu, {"removeDerived",
                                      "Remove &derived channel",
                                      {},
                                      {},
                                      [&] { closeActive(window); },
                                      [&] { return activeDerived(session) != nullptr; }})});
    menu->addSeparator()->setObjectName("beforeQuit");
    window.addCommand(menu, {"quit", "&Quit", {"Ctrl+Q"}, {}, [&] { window.close(); }});

    QMenu* const edit = window.menu(Menu::Edit);
    window.addCommand(edit, {"undo",
                             "&Undo",
                             {"Ctrl+Z"},
                             "undo",
                             [&] { session.undo(); },
                             [&] { return session.settingsHistory().canGoBack(); }});
    window.addCommand(edit, {"redo",
                             "&Redo",
                             {"Ctrl+Shift+Z", "Ctrl+Y"},
                             "redo",
                             [&] { session.redo(); },
                             [&] { return session.settingsHistory().canGoForward(); }});
    edit->addSeparator();

    for (const char* name : {"open", "save", "undo", "redo"})
        window.toolBar()->addAction(window.action(name));
    window.toolBar()->insertSeparator(window.action("undo"));
    tellOfProblems(window);
}

} // namespace sidelobe::ui
