#include "core/audio/speaker.h"
#include "ui/format.h"
#include "ui/session/navigation.h"
#include "ui/shell/commands/exchange.h"
#include "ui/shell/main_window.h"

#include <QActionGroup>
#include <QMenu>
#include <QToolBar>

namespace sidelobe::ui {
namespace {

/// What is heard, if that is not simply the recording.
QString explanationOf(const Session& session, const SoundPlan& plan) {
    QStringList sentences;
    if (!plan.channel.rateHz)
        sentences << "The sample rate is unknown. Playing " + formatCount(std::llround(plan.rateHz)) +
                         " samples a second.";
    else if (plan.speed() > 1)
        sentences << "Playing " + formatSi(plan.speed(), "", 3) + " times as fast.";
    else if (plan.speed() < 1)
        sentences << "Playing " + formatSi(1 / plan.speed(), "", 3) + " times as slowly.";
    if (plan.tuned && plan.listening != Listening::Stretched) {
        const double centerHz = plan.channel.offsetHz();
        const char* as = std::array{"upper sideband", "AM", "FM"}.at(size_t(plan.listening));
        sentences << QString("Listening to %1 around %2, as %3. Zoom in frequency to tune.")
                         .arg(formatSi(plan.bandHz.size() / plan.speed(), frequencyUnit(session), 3),
                              formatPlace(session, frequencyAxis(session, nullptr),
                                          centerHz + plan.bandHz.center() / plan.speed()),
                              as);
    }
    return sentences.join(' ');
}

class Player : public QObject {
public:
    explicit Player(MainWindow& window)
        : QObject(&window), window_(window), session_(window.session()), runner_(session_.jobs(), "Playing") {
        runner_.leaveUntimed();
        connect(&runner_, &JobRunner::progressed, this, &Player::movePlayhead);
        connect(&runner_, &JobRunner::busyChanged, this, &Player::movePlayhead);
        connect(&runner_, &JobRunner::busyChanged, this, [this] { window_.refreshCommands(); });
        connect(&session_, &Session::channelChanged, this, [this] {
            if (channel_ != session_.activeChannel())
                runner_.stop();
        });
    }

    bool playing() const { return runner_.active(); }
    Listening listening() const { return listening_; }

    void toggle() {
        if (playing())
            runner_.stop();
        else
            play();
    }

    void listenAs(Listening listening) {
        listening_ = listening;
        if (playing())
            play();
    }

private:
    void play() {
        channel_ = session_.activeChannel();
        range_ = session_.selectedRange(*session_.workspace().active);
        const SoundPlan plan =
            planSound(*channel_, range_, listening_, shownRange(session_, Dimension::Frequency));
        const auto explain = [this, text = explanationOf(session_, plan)] {
            if (!text.isEmpty())
                session_.tell({Severity::Note, text});
        };
        runner_.start(
            [this, plan, explain](const Control& control) {
                playSound(
                    plan, [&] { QMetaObject::invokeMethod(this, explain, Qt::QueuedConnection); }, control);
            },
            [] {});
    }

    void movePlayhead() {
        const double sample = double(range_.first) + runner_.progress() * double(range_.count());
        session_.setPlayhead(playing() ? std::optional(sample / channel_->rateOrOne()) : std::nullopt);
    }

    MainWindow& window_;
    Session& session_;
    Listening listening_ = Listening::Direct;
    ChannelPointer channel_;
    SampleRange range_;
    JobRunner runner_;
};

} // namespace

void addPlayback(MainWindow& window) {
    Session& session = window.session();
    auto* player = new Player(window);
    QMenu* const tools = window.menu(Menu::Tools);
    QAction* play = window.addCommand(tools, {"play",
                                              "&Play the selection",
                                              {"Space"},
                                              "play_arrow",
                                              [player] { player->toggle(); },
                                              [&session] { return session.activeChannel() != nullptr; },
                                              [player] { return player->playing(); }});
    window.toolBar()->addSeparator();
    window.toolBar()->addAction(play);

    QMenu* const ways = tools->addMenu("&Listen as");
    auto* group = new QActionGroup(ways);
    const std::initializer_list<std::tuple<Listening, const char*, const char*>> entries{
        {Listening::Direct, "listenDirect", "&Sound; I/Q as upper sideband"},
        {Listening::Am, "listenAm", "&AM of the band on screen"},
        {Listening::Fm, "listenFm", "&FM of the band on screen"},
        {Listening::Stretched, "listenStretched", "&Whole band, slowed down or sped up"}};
    for (const auto& [way, name, text] : entries)
        group->addAction(
            window.addCommand(ways, {.name = name,
                                     .text = text,
                                     .run = [player, way = way] { player->listenAs(way); },
                                     .checked = [player, way = way] { return player->listening() == way; }}));
    tools->addSeparator();
}

} // namespace sidelobe::ui
