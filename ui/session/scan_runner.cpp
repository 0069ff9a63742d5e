#include "ui/session/scan_runner.h"

namespace sidelobe::ui {

ScanRunner::ScanRunner(Session& session, QString title, QString name)
    : JobRunner(session.jobs(), std::move(title)), session_(session), name_(std::move(name)) {
    leaveUntimed();
    connect(this, &JobRunner::progressed, this, &ScanRunner::advanced);
    connect(this, &JobRunner::cancelled, this, [this] {
        halted_ = true;
        session_.tell({Severity::Note, "Cancelled. The plots show what had been read.", "Resume",
                       [&session = session_] { session.resume(); }});
        emit advanced();
    });
    connect(&session, &Session::resumed, this, [this] {
        clearHalt();
        emit advanced();
    });
}

void ScanRunner::run(Scan& scan, Backend& backend, const Control& control, double limitSeconds) {
    if (scan.complete())
        return;
    scan.run(backend, control, limitSeconds);
    if (!scan.complete())
        return;
    Jobs& jobs = session_.jobs();
    const auto announce = [&jobs, report = scan.report(),
                           label = JobLabel{scan.plan().sparse ? "Preview" : name_,
                                            QString::fromStdString(scan.channel().name)}] {
        emit jobs.timed(label, report);
    };
    QMetaObject::invokeMethod(&jobs, announce, Qt::QueuedConnection);
}

void ScanRunner::follow(const std::shared_ptr<Scan>& scan, const std::function<void()>& between) {
    if (active() && scan && scan == scan_)
        return;
    scan_ = scan;
    if (!scan || scan->complete() || halted_) {
        stop();
        return;
    }
    // The few frames of a preview are not worth a trip to the GPU.
    Backend& backend =
        scan->plan().sparse ? session_.engine().backend(BackendChoice::Cpu) : session_.backend();
    start(
        [this, scan, between, &backend](const Control& control) {
            run(*scan, backend, {control.stop, [&](double fraction) {
                                     control.progress(fraction);
                                     if (between)
                                         between();
                                 }});
        },
        [this] {
            scan_ = nullptr;
            emit advanced();
        },
        [this](const std::exception& error) { fail(error); });
}

void ScanRunner::fail(const std::exception& error) {
    halted_ = true;
    session_.tell(
        {Severity::Error, messageOf(error), "Try again", [&session = session_] { session.resume(); }});
    emit advanced();
}

} // namespace sidelobe::ui
