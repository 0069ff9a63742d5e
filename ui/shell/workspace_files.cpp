#include "ui/shell/workspace_files.h"

#include "core/project/calibration_sheet.h"
#include "core/project/workspace_file.h"
#include "ui/format.h"

#include <QFileDialog>
#include <QMessageBox>

namespace sidelobe::ui {
namespace {

constexpr int copyMilliseconds = 1000;

} // namespace

WorkspaceFiles::WorkspaceFiles(Session& session, QWidget* window)
    : QObject(window), session_(session), window_(window), copier_(session.jobs(), {}) {
    copyTimer_.setSingleShot(true);
    connect(&copyTimer_, &QTimer::timeout, this, &WorkspaceFiles::saveCopy);
    connect(&session, &Session::changed, this, [this] {
        if (recovery_ && !copyTimer_.isActive())
            copyTimer_.start(copyMilliseconds);
    });
}

void WorkspaceFiles::startRecovery(const Path& folder, bool restoreAtOnce) {
    recovery_ = std::make_unique<Recovery>(folder);
    const Path abandoned = recovery_->findAbandoned();
    if (abandoned.empty())
        return;
    if (restoreAtOnce && !Recovery::wasAdopted(abandoned))
        restore(abandoned);
    else
        session_.tell({Severity::Note, "Sidelobe did not close properly last time. That work has been kept.",
                       "Restore", [this, abandoned] { restore(abandoned); }});
}

void WorkspaceFiles::restore(const Path& abandoned) {
    if (!mayDiscard())
        return;
    try {
        copier_.stopAndWait();
        saved_ = {};
        session_.replace(recovery_->adopt(abandoned));
        session_.tell({Severity::Note,
                       "Sidelobe did not close properly last time. Your work has been restored.",
                       "Start afresh", [this] { startNew(); }});
    } catch (const Error& error) {
        session_.tell({Severity::Error, messageOf(error)});
    }
}

void WorkspaceFiles::saveCopy() {
    copier_.start([this, workspace = session_.workspace()](const Control&) { recovery_->save(workspace); },
                  [this] { copyFailed_ = false; },
                  [this](const std::exception& error) {
                      if (!std::exchange(copyFailed_, true))
                          session_.tell(
                              {Severity::Warning, "Your work would not outlive a crash, since its copy "
                                                  "cannot be written. " +
                                                      messageOf(error)});
                  });
}

void WorkspaceFiles::open(const Path& path) {
    try {
        Workspace workspace = loadWorkspace(path);
        if (!mayDiscard())
            return;
        // The answer may have been to save to this very file.
        if (workspace.savedAs == session_.workspace().savedAs)
            workspace = loadWorkspace(path);
        saved_ = workspace;
        session_.replace(workspace);
    } catch (const Error& error) {
        session_.tell({Severity::Error, messageOf(error)});
    }
}

void WorkspaceFiles::start(const Workspace& workspace) {
    if (!mayDiscard())
        return;
    saved_ = workspace;
    session_.replace(workspace);
}

bool WorkspaceFiles::hasUnsavedWork() const {
    Workspace now = session_.workspace();
    if (now.savedAs.empty())
        return !now.notes.empty() || now.report.value_or(ReportChoices()) != ReportChoices() ||
               now.reference || !now.derived.empty() ||
               (!now.settings.measurements.empty() &&
                now.settings.measurements != saved_.settings.measurements) ||
               std::ranges::any_of(now.files, [](const FileEntry& entry) {
                   return !entry.annotations.empty() || entry.shiftSeconds != 0 ||
                          isCalibrated(entry.options);
               });
    now.view = saved_.view;
    now.focus = saved_.focus;
    return now != saved_;
}

bool WorkspaceFiles::mayDiscard() {
    if (!hasUnsavedWork())
        return true;
    const auto answer = QMessageBox::question(window_, "Sidelobe", "The workspace has changes. Save them?",
                                              QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel,
                                              QMessageBox::Save);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

bool WorkspaceFiles::save() {
    return session_.workspace().savedAs.empty() ? saveAs() : saveTo(Path(session_.workspace().savedAs));
}

bool WorkspaceFiles::saveAs() {
    Path suggestion = session_.workspace().savedAs;
    if (suggestion.empty() && session_.activeFile())
        suggestion = Path(session_.activeFile()->path).replace_extension("sidelobe");
    QFileDialog dialog(window_, "Save workspace", pathText(suggestion), "Workspaces (*.sidelobe)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("sidelobe");
    if (dialog.exec() != QDialog::Accepted)
        return false;
    Path path = toPath(dialog.selectedFiles().value(0));
    if (!isWorkspacePath(path))
        path += ".sidelobe";
    return saveTo(path);
}

bool WorkspaceFiles::saveTo(const Path& path) {
    Workspace workspace = session_.workspace();
    workspace.savedAs = absolutePath(path);
    try {
        saveWorkspace(workspace.savedAs, workspace);
    } catch (const Error& error) {
        session_.tell({Severity::Error, messageOf(error), "Save elsewhere…", [this] { saveAs(); }});
        return false;
    }
    saved_ = workspace;
    session_.edit([&](Workspace& edited) { edited.savedAs = workspace.savedAs; });
    // The title shows whether there are changes.
    emit session_.changed();
    return true;
}

} // namespace sidelobe::ui
