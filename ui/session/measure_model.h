#pragma once

#include "core/base/stopwatch.h"
#include "ui/session/subject.h"

namespace sidelobe::ui {

/// What has come of one of the workspace's measurements. Both are empty while it waits or runs.
struct Outcome {
    std::shared_ptr<const std::vector<Result>> results; ///< with the verdicts on its present limits
    QString problem;
    std::vector<ChannelRef> places; ///< by Result::channel
};

/// Keeps the results of the workspace's measurements up with the active channel and the selection. Nothing is
/// computed unless one of them is on the page in view, and those that are come first.
class MeasureModel : public QObject {
    Q_OBJECT

public:
    explicit MeasureModel(Session& session);

    const std::vector<Request>& requests() const { return session_.workspace().settings.measurements; }
    Outcome outcome(size_t index) const;

signals:
    void changed();

private:
    /// All that a result follows from. Limits are judged afterwards, so a change to them costs no pass.
    struct Key {
        std::optional<Subject> subject; ///< none while no channel is active
        std::string problem;            ///< why there is none in spite of that
        BackendChoice backend = BackendChoice::Auto;
        std::string name;
        Parameters parameters;
        bool operator==(const Key&) const = default;
    };
    struct Entry {
        Key key;
        Outcome unjudged;
        std::vector<Limit> limits;
        Outcome judged;
        bool outdated = false; ///< whether it shows the result for an earlier snapshot meanwhile
    };

    Key keyOf(const Request& request) const;
    /// The entry of the same measurement on an earlier snapshot, while the view scrolls. Null otherwise.
    const Entry* earlierOf(const Key& key) const;
    void follow();
    void start(const Key& key);
    void finish(const Outcome& outcome);

    Session& session_;
    std::vector<Entry> entries_; ///< one for each request

    std::optional<Key> running_;
    Stopwatch sinceStart_;
    QTimer rest_; ///< runs for as long as a result of a channel that grows is not renewed
    JobRunner runner_;
};

} // namespace sidelobe::ui
