#pragma once

#include "core/compute/control.h"

#include <QObject>
#include <QPointer>

#include <atomic>
#include <thread>

namespace sidelobe::ui {

class JobRunner;

/// All runners of a session, for the status bar.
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
        submit({run, std::move(failed)});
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

signals:
    void progressed(double fraction);
    void cancelled();
    void busyChanged(bool busy);

private:
    using Ending = std::function<void()>;
    struct Job {
        std::function<Ending(const Control&)> run;
        Failure failed;
    };

    void submit(Job job);
    void startWaiting();
    void runOnThread(const Job& job, const std::stop_token& stop);
    void finish(const Ending& ending);

    QPointer<Jobs> jobs_;
    QString title_;
    Job waiting_;
    std::atomic<double> progress_ = 0;
    std::atomic<bool> progressPosted_ = false;
    std::jthread thread_;
};

/// What to tell the user about something that a job threw.
QString messageOf(const std::exception& error);

} // namespace sidelobe::ui
