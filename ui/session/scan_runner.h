#pragma once

#include "core/view/scan.h"
#include "ui/session/session.h"

namespace sidelobe::ui {

/// A runner for work that follows from the state, and so would start again at once after a cancel or a
/// failure. It halts instead, until the user resumes or its owner has something else for it.
class ScanRunner : public JobRunner {
    Q_OBJECT

public:
    /// `name` is that of its scans among the timed jobs.
    ScanRunner(Session& session, QString title, QString name);
    /// Its jobs use its members.
    ~ScanRunner() override { stopAndJoin(); }

    /// For a job of this runner: runs the scan for a while. A scan may take several jobs, and is timed as
    /// one.
    void run(Scan& scan, Backend& backend, const Control& control, double limitSeconds = HUGE_VAL);

    /// Runs the scan to its end, unless it is doing so already or has halted. Null stops it.
    /// `between` is called after each slice, on the scan's thread.
    void follow(const std::shared_ptr<Scan>& scan, const std::function<void()>& between = {});

    /// Starts a short job that makes something, unless a job is active or the runner has halted.
    template <class Work, class Done>
    void make(Work work, Done done) {
        if (halted_ || (active() && !scan_))
            return;
        scan_ = nullptr;
        start(std::move(work), std::move(done), [this](const std::exception& error) { fail(error); });
    }

    bool halted() const { return halted_; }
    void clearHalt() { halted_ = false; }

signals:
    /// There is more to see, or the runner has halted or may go on.
    void advanced();

private:
    void fail(const std::exception& error);

    Session& session_;
    const QString name_;
    std::shared_ptr<Scan> scan_;
    bool halted_ = false;
};

} // namespace sidelobe::ui
