#include "ui/session/scan_runner.h"

namespace sidelobe::ui {

ScanRunner::ScanRunner(Session& session, QString title)
    : JobRunner(session.jobs(), std::move(title)), session_(session) {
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
        [scan, between, &backend](const Control& control) {
            scan->run(backend, {control.stop, [&](double fraction) {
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
