#include "ui/session/job_runner.h"

#include "core/base/per_thread.h"
#include "core/base/stopwatch.h"

#include <QCoreApplication>
#include <QScopedValueRollback>

#include <algorithm>
#include <utility>

namespace sidelobe::ui {
namespace {

/// Each job has a thread of its own.
struct RunningJob {
    JobReport* report;
};

} // namespace

void countTowardsJob(const JobReport& report) {
    if (JobReport* const total = perThread<RunningJob>().report)
        total->add(report);
}

const JobRunner* Jobs::foremost() const {
    const auto found = std::ranges::find_if(
        runners_, [](const JobRunner* runner) { return runner->busy() && !runner->title().isEmpty(); });
    return found == runners_.end() ? nullptr : *found;
}

bool Jobs::idle() const {
    return std::ranges::none_of(runners_, &JobRunner::busy);
}

void Jobs::cancelAll() {
    for (JobRunner* runner : QList(runners_))
        if (!runner->title().isEmpty())
            runner->cancel();
}

JobRunner::JobRunner(Jobs& jobs, QString title, QObject* parent)
    : QObject(parent), jobs_(&jobs), title_(std::move(title)), label_(JobLabel{title_}) {
    jobs.runners_.append(this);
    connect(this, &JobRunner::progressed, &jobs, &Jobs::changed);
    connect(this, &JobRunner::busyChanged, &jobs, &Jobs::changed);
}

JobRunner::~JobRunner() {
    stopAndJoin();
    if (jobs_)
        jobs_->runners_.removeOne(this);
}

void JobRunner::stopAndJoin() {
    const bool wasBusy = busy();
    thread_ = {};
    if (jobs_ && wasBusy)
        QMetaObject::invokeMethod(jobs_, &Jobs::changed, Qt::QueuedConnection);
}

void JobRunner::stop() {
    waiting_ = {};
    thread_.request_stop();
}

void JobRunner::stopAndWait() {
    stop();
    while (busy())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents | QEventLoop::ExcludeUserInputEvents);
}

void JobRunner::cancel() {
    const bool wasActive = active();
    stop();
    if (wasActive)
        emit cancelled();
}

void JobRunner::submit(Job job) {
    waiting_ = std::move(job);
    if (busy())
        thread_.request_stop();
    else
        startWaiting();
}

void JobRunner::startWaiting() {
    progress_ = 0;
    thread_ = std::jthread(
        [this, job = std::exchange(waiting_, {})](const std::stop_token& stop) { runOnThread(job, stop); });
    emit busyChanged(true);
}

void JobRunner::runOnThread(const Job& job, const std::stop_token& stop) {
    const auto announce = [this] {
        progressPosted_ = false;
        emit progressed(progress_);
    };
    const auto progress = [&](double fraction) {
        progress_ = fraction;
        if (!progressPosted_.exchange(true))
            QMetaObject::invokeMethod(this, announce, Qt::QueuedConnection);
    };
    Ending ending;
    try {
        ending = runTimed(job, {stop, progress});
    } catch (const std::exception&) {
        ending = [this, failure = std::current_exception(), failed = job.failed] {
            try {
                std::rethrow_exception(failure);
            } catch (const std::exception& error) {
                if (failed)
                    failed(error);
                else if (jobs_)
                    emit jobs_->failed(messageOf(error));
            }
        };
    }
    QMetaObject::invokeMethod(
        this, [this, ending] { finish(ending); }, Qt::QueuedConnection);
}

JobRunner::Ending JobRunner::runTimed(const Job& job, const Control& control) {
    const Stopwatch stopwatch;
    JobReport report;
    const QScopedValueRollback<JobReport*> counting(perThread<RunningJob>().report, &report);
    Ending ending = job.run(control);
    if (!job.label || (job.label->name.isEmpty() && report.backend.empty()))
        return ending;
    report.timing.total = stopwatch.seconds();
    if (report.backend.empty())
        report.backend = "cpu";
    JobLabel label = *job.label;
    if (label.name.isEmpty())
        label.name = "Analysis";
    return [this, ending, label, report] {
        if (jobs_)
            emit jobs_->timed(label, report);
        ending();
    };
}

void JobRunner::finish(const Ending& ending) {
    const bool stopped = thread_.get_stop_token().stop_requested();
    thread_ = {};
    // The ending may start another job, or delete this runner.
    const QPointer<JobRunner> alive(this);
    if (!stopped)
        ending();
    if (!alive || busy())
        return;
    if (waiting_.run)
        startWaiting();
    else
        emit busyChanged(false);
}

QString messageOf(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error))
        return "There is not enough memory for this. Choose a smaller size.";
    return QString::fromUtf8(error.what());
}

} // namespace sidelobe::ui
