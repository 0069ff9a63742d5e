#pragma once

#include "ui/session/growth.h"
#include "ui/session/session.h"

namespace sidelobe::ui {

/// In place of one of the theme's colours: that of the many traces that no legend names one by one.
inline constexpr int crowdColor = -2;
inline constexpr int frozenColor = -1;

struct ShownChannel {
    ChannelRef place;
    ChannelPointer channel;
    std::string name;
    double startSeconds = 0; ///< of its first sample
    int color = 0;           ///< no two of a pane have the same, but for crowdColor
    bool operator==(const ShownChannel&) const = default;
};

/// Whether two channels share their axes, which one with a rate and one without do not.
inline bool comparable(const Channel& one, const Channel& other) {
    return one.rateHz.has_value() == other.rateHz.has_value();
}

/// Such as "left", or "take2.wav: left" once several files are open.
std::string nameOf(const Session& session, ChannelRef channel);

/// The active channel, and then the others that are chosen. All are open.
std::vector<ChannelRef> chosenChannels(const Session& session);

/// Those that are open. A measurement has none, since its request names them.
std::vector<ShownChannel> channelsOf(const Session& session, const Pane& pane);

/// A pane of the page in view with its latest result, which it keeps up with the session.
class PaneModel : public QObject {
    Q_OBJECT

public:
    PaneModel(Session& session, Pane pane) : session_(session), pane_(std::move(pane)) {}

    Session& session() const { return session_; }
    const Pane& pane() const { return pane_; }
    const PaneDisplay& display() const { return pane_.display; }
    const AnalysisSettings& analysis() const { return analysis_; }
    const std::vector<ShownChannel>& channels() const { return channels_; }
    /// The active channel if it is among them, and else the first. Null if there are none.
    const ShownChannel* lead() const { return channels_.empty() ? nullptr : &channels_[lead_]; }

    /// Takes the pane as it now is, and finds its channels.
    void follow(const Pane& pane);
    /// Starts on the work that follows from that.
    virtual void update() {}
    /// Empty if it needs nothing of its own.
    virtual CatchUp catchUp() { return {}; }
    /// Ends all work, once the pane is out of view. It then has no channels.
    void retire();

    /// Changes the pane in the workspace.
    void edit(const std::function<void(Pane&)>& change, int64_t gesture = 0) const;

signals:
    /// There is something else to draw, other than by a change of the workspace.
    void changed();

private:
    Session& session_;
    Pane pane_;
    AnalysisSettings analysis_;
    std::vector<ShownChannel> channels_;
    size_t lead_ = 0;
};

/// The models of the page in view.
class Panes : public QObject {
public:
    explicit Panes(Session& session);

    /// In reading order.
    const std::vector<std::shared_ptr<PaneModel>>& models() const { return models_; }
    /// Null unless the pane is on that page.
    std::shared_ptr<PaneModel> model(int pane) const;
    PaneModel& current() const { return *model(session_.workspace().focus.pane); }
    /// The current one if it is of one of these kinds, and else the first that is. Null if there is none.
    PaneModel* foremost(std::initializer_list<PaneKind> kinds) const;

private:
    void followSession();

    Session& session_;
    std::vector<std::shared_ptr<PaneModel>> models_;
};

} // namespace sidelobe::ui
