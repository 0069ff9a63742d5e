#pragma once

#include "core/compute/control.h"
#include "core/compute/job_report.h"

#include <QObject>
#include <QPointer>

#include <atomic>
#include <optional>
#include <thread>

namespace sidelobe::ui {

class JobRunner;

/// How a job is listed among the timed ones.
struct JobLabel {
    QString name;    ///< such as "Spectrum"
    QString subject; ///< what it works on; empty for the active channel
};

/// Counts a call to a back end towards the job that runs on this thread, if there is one.
void countTowardsJob(const JobReport& report);

/// All runners of a session, for the status bar and the list of timed jobs.
class Jobs : public QObject {
    Q_OBJECT

public:
    /// The busy runner with a title that was made first, or null.
    const JobRunner* foremost() const;
    bool idle() const;
    /// Cancels the runners that have a title.
    void cancelAll();

signals:
    void changed();
    /// A job threw, and had no handler of its own.
    void failed(const QString& message);
    /// A job that has a title, or that used a back end, ran to its end. The total is its wall time.
    void timed(const sidelobe::ui::JobLabel& label, const sidelobe::JobReport& report);

private:
    friend class JobRunner;
    QList<JobRunner*> runners_;
};

/// Runs one job at a time off the GUI thread. The newest wins: it stops the one that runs, and replaces the
/// one that waits. The destructor stops and waits, so declare a runner after all that its jobs refer to.
class JobRunner : public QObject {
    Q_OBJECT

public:
    using Failure = std::function<void(const std::exception&)>;

    /// With a title, such as "Exporting", the status bar shows its progress and can cancel it.
    JobRunner(Jobs& jobs, QString title, QObject* parent = nullptr);
    ~JobRunner() override;

    /// Calls work(control) on another thread. Then, on this one and unless the job was stopped, it calls
    /// `done` with the result, if there is one, or `failed` with what was thrown.
    template <class Work, class Done>
    void start(Work work, Done done, Failure failed = {}) {
        const auto run = [work = std::move(work), done = std::move(done)](const Control& control) -> Ending {
            if constexpr (std::is_void_v<decltype(work(control))>) {
                work(control);
                return done;
            } else {
                const auto result = std::make_shared<decltype(work(control))>(work(control));
                return [done, result] { done(std::move(*result)); };
            }
        };
        submit({run, std::move(failed), label_});
    }

    /// Stops the running job and drops the waiting one, without a signal.
    void stop();
    void stopAndWait();
    /// As stop(), at the user's wish.
    void cancel();

    bool busy() const { return thread_.joinable(); }
    /// Whether a job runs or waits whose result is still wanted.
    bool active() const { return waiting_.run || (busy() && !thread_.get_stop_token().stop_requested()); }
    const QString& title() const { return title_; }
    void setTitle(QString title) { title_ = std::move(title); }
    double progress() const { return progress_; }
    /// For the jobs that are started from now on. Until then they go by the title.
    void setLabel(JobLabel label) { label_ = std::move(label); }
    /// For a runner whose jobs are timed in another way, or take as long as the user likes.
    void leaveUntimed() { label_.reset(); }

signals:
    void progressed(double fraction);
    void cancelled();
    void busyChanged(bool busy);

protected:
    void stopAndJoin();

private:
    using Ending = std::function<void()>;
    struct Job {
        std::function<Ending(const Control&)> run;
        Failure failed;
        std::optional<JobLabel> label;
    };

    void submit(Job job);
    void startWaiting();
    void runOnThread(const Job& job, const std::stop_token& stop);
    Ending runTimed(const Job& job, const Control& control);
    void finish(const Ending& ending);

    QPointer<Jobs> jobs_;
    QString title_;
    std::optional<JobLabel> label_;
    Job waiting_;
    std::atomic<double> progress_ = 0;
    std::atomic<bool> progressPosted_ = false;
    std::jthread thread_;
};

/// What to tell the user about something that a job threw.
QString messageOf(const std::exception& error);

} // namespace sidelobe::ui
