#pragma once

#include "core/base/stopwatch.h"
#include "core/live/recorder_state.h"
#include "ui/session/session.h"

namespace sidelobe::ui {

struct RecorderJob {
    std::string source;
    /// Options of `sidelobe-cli record`, without their dashes.
    Parameters values;
    /// Empty to watch: then only the last seconds are kept, and only while the window lives.
    Path output;
    double keptSeconds = 300;
    /// Whether a failed limit of the workspace is the trigger.
    bool onLimits = false;
    /// For showing it.
    OpenOptions options;
};

/// Whether it is the temporary file of a watch.
bool isWatched(const Path& path);

/// Starts `sidelobe-cli record`, and has the session follow what that writes. The recorder is a process of
/// its own, which outlives a crash of the window.
class Recorder : public QObject {
    Q_OBJECT

public:
    Recorder(Session& session, QObject* parent);
    /// Stops a recorder that it started.
    ~Recorder() override;

    /// After the end of any other. It takes the place of an earlier watch of the same source in the
    /// workspace, and so has its calibration and derived channels. Otherwise it has the calibration of that
    /// source's last recording, or of the file that a limit trigger's limits were set on.
    void start(RecorderJob job);
    /// Also one that another program started, if the session follows its file.
    void stop();

    bool isRunning() const { return !output_.empty(); }
    /// Whether it was started here, and its samples are to be kept.
    bool keepsSamples() const { return job_ && (!job_->output.empty() || job_->values.contains("events")); }
    /// That of the latest start.
    const RecorderJob& latestJob() const { return latest_; }
    /// The source of a watch, or else the file's name.
    QString name() const;
    const RecorderState& state() const { return state_; }

signals:
    void changed();
    /// The first samples have come.
    void began();
    /// If nothing is connected, the user is told the message.
    void failedToBegin(const QString& message);

private:
    void launch(RecorderJob job);
    void poll();
    void end(const QString& failure);
    void removeUnusedWatches();

    Session& session_;
    Path output_;                    ///< empty unless a recorder is running
    std::optional<RecorderJob> job_; ///< of that recorder, if it was started here
    std::optional<RecorderJob> next_;
    RecorderJob latest_;
    RecorderState state_;
    std::optional<int> replaced_;
    std::map<Path, std::string> sources_; ///< of what was watched or recorded here
    bool hasBegun_ = false;
    bool stopping_ = false;
    Stopwatch sinceLaunch_;
    QTimer timer_;
};

} // namespace sidelobe::ui
