#pragma once

#include "core/project/recovery.h"
#include "ui/session/session.h"

class QWidget;

namespace sidelobe::ui {

/// Saves and opens the session's workspace, and keeps the copy that outlives a crash.
class WorkspaceFiles : public QObject {
public:
    WorkspaceFiles(Session& session, QWidget* window);

    /// From now on a copy is kept in this folder. One that a crash left there is restored if `restoreAtOnce`,
    /// and otherwise offered, as is one that has crashed twice.
    void startRecovery(const Path& folder, bool restoreAtOnce);

    /// These four ask before work is lost, and tell the user what went wrong.
    void open(const Path& path);
    void startNew() { start({}); }
    void start(const Workspace& workspace);
    bool mayDiscard();

    /// These return whether it was saved. Without a file so far, the first asks for one.
    bool save();
    bool saveAs();
    bool saveTo(const Path& path);

    /// Changes to a workspace that has a file. Without one, all that took more than a click: calibrations,
    /// measurements, shifts, derived channels, annotations, notes or a reference trace.
    bool hasUnsavedWork() const;

private:
    void restore(const Path& abandoned);
    void saveCopy();

    Session& session_;
    QWidget* window_;
    Workspace saved_;
    std::unique_ptr<Recovery> recovery_;
    bool copyFailed_ = false;
    QTimer copyTimer_;
    JobRunner copier_;
};

} // namespace sidelobe::ui
