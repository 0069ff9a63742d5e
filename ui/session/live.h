#pragma once

#include "core/base/stopwatch.h"
#include "core/io/follower.h"
#include "ui/session/growth.h"
#include "ui/session/session.h"

#include <map>
#include <set>

namespace sidelobe::ui {

/// Keeps one of the workspace's files up with the program that writes it. While that is paused, the file is
/// an ordinary recording of the length that it had.
class Live : public QObject {
    Q_OBJECT

public:
    explicit Live(Session& session);

    /// In place of any other. It waits until the file has samples, and then opens it if it is not open. It
    /// becomes the workspace's file `replaced`, if that is given and still there.
    void follow(const Path& path, const OpenOptions& options, std::optional<int> replaced = {});
    /// Takes what has been written by now, and leaves it open.
    void stop();
    /// Selects the time in view, so that the spectrum and the measurements stay with it.
    void pause();
    void resume();

    bool isFollowing() const { return follower_ != nullptr; }
    /// Whether the view moves with the end.
    bool isScrolling() const { return file_ && !paused_; }
    bool isPaused() const { return file_ && paused_; }
    bool follows(int file) const { return file_ == file; }
    /// Whether it is of that file, or derived from it.
    bool grows(const ChannelPointer& channel) const;
    /// Empty unless it follows.
    const Path& path() const { return path_; }
    /// Why there are no samples, or no new ones. Empty if all is well.
    const QString& problem() const { return problem_; }
    /// The greatest magnitude among the active channel's newest samples; NaN if there are none.
    double peak() const { return peak_; }

    /// The time constant of the spectrum's mean while it scrolls; 0 for the mean of all.
    double recentSeconds() const { return recentSeconds_; }
    void setRecentSeconds(double seconds);

signals:
    /// Any of the above, or the length of the recording.
    void changed();
    /// follow() was called.
    void began();

private:
    struct Step;

    void tick();
    void take(const Step& step);
    void tellWarnings(const Recording& recording);
    void fail(const std::exception& error);
    void followView();
    void end();

    Session& session_;
    std::shared_ptr<Follower> follower_;
    Path path_;
    OpenOptions options_;
    std::optional<int> file_; ///< none until it has samples
    std::optional<int> replaced_;
    /// Sidelobe's recorder only appends, and tells of its gaps itself.
    bool isRecorders_ = false;
    std::map<std::string, Stopwatch> untold_;
    std::set<std::string> told_;
    bool paused_ = false;
    bool stopping_ = false;
    bool movesView_ = false;
    std::optional<double> spanSeconds_; ///< none shows all
    double recentSeconds_ = 0.5;
    double peak_ = NAN;
    QString problem_;
    std::optional<Stopwatch> sinceFailure_;
    Stopwatch sinceStep_;
    QTimer timer_;
    JobRunner runner_;
};

} // namespace sidelobe::ui
