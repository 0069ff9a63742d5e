#include "ui/live/live_bar.h"

#include "ui/dialogs/file_chooser.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/live/level_meter.h"
#include "ui/live/source_dialog.h"
#include "ui/panels/panels.h"
#include "ui/session/live.h"
#include "ui/shell/main_window.h"

#include <QComboBox>
#include <QEvent>
#include <QHBoxLayout>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>

namespace sidelobe::ui {
namespace {

QStringList partsOf(const RecorderState& state) {
    QStringList parts;
    if (state.rateHz > 0)
        parts << formatFixed(double(state.frames) / state.rateHz, 1) + " s";
    parts << QString("%1 dropped").arg(state.dropped);
    if (const std::optional<double> kept = state.keptSeconds)
        parts << QString("Keeps the last %1")
                     .arg(*kept >= 120 ? QString::number(std::floor(*kept / 6) / 10) + " minutes"
                                       : formatSi(*kept, "s", 3));
    if (state.triggers > 0)
        parts << QString("Event %1: %2").arg(state.triggers).arg(toQString(state.lastReason));
    return parts;
}

class LiveBar : public QWidget {
public:
    LiveBar(MainWindow& window, Recorder& recorder)
        : window_(window), live_(window.session().live()), recorder_(recorder) {
        setObjectName("liveBar");
        state_->setObjectName("liveState");
        about_->setObjectName("liveAbout");
        auto* averaging = new QComboBox;
        averaging->setObjectName("liveAveraging");
        averaging->setAccessibleName("Averaging");
        averaging->setToolTip("How the spectrum is averaged while the view scrolls");
        averaging->setFocusPolicy(Qt::NoFocus);
        for (const double seconds : {0.1, 0.5, 2.0, 10.0})
            averaging->addItem("Exponential, " + formatSi(seconds, "s", 2), seconds);
        averaging->addItem("Running mean of all", 0.0);
        averaging->setCurrentIndex(averaging->findData(live_.recentSeconds()));
        connect(averaging, &QComboBox::currentIndexChanged, this,
                [this, averaging] { live_.setRecentSeconds(averaging->currentData().toDouble()); });
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins(10, 3, 6, 3);
        row->setSpacing(10);
        for (QWidget* widget :
             std::initializer_list<QWidget*>{state_, about_, event_, meter_, averaging, pause_, stop_})
            row->addWidget(widget, widget == about_ ? 1 : 0);
        for (QPushButton* button : {event_, pause_, stop_})
            button->setFocusPolicy(Qt::NoFocus);
        connect(&live_, &Live::changed, this, &LiveBar::refresh);
        connect(&recorder, &Recorder::changed, this, &LiveBar::refresh);
        window.installEventFilter(this);
        hide();
    }

protected:
    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() != QEvent::Close || !recorder_.keepsSamples() ||
            QMessageBox::question(&window_, "Sidelobe", "Stop the recording, and close?",
                                  QMessageBox::Yes | QMessageBox::Cancel,
                                  QMessageBox::Cancel) == QMessageBox::Yes)
            return false;
        event->ignore();
        return true;
    }

private:
    void refresh() {
        setVisible(live_.isFollowing() || recorder_.isRunning());
        const ChannelPointer channel = window_.session().activeChannel();
        const bool hasSamples = live_.grows(channel);
        const bool isUnseen = recorder_.isRunning() && recorder_.state().frames > 0 && !live_.isFollowing();
        state_->setText(live_.isScrolling() && live_.problem().isEmpty() ? "Live"
                        : live_.isPaused()                               ? "Paused"
                        : isUnseen                                       ? "Recording"
                                                                         : "Waiting");
        pause_->setEnabled(live_.isScrolling() || live_.isPaused());
        pause_->setText(live_.isPaused() ? "Go live" : "Pause");
        QStringList parts = recorder_.isRunning() ? partsOf(recorder_.state()) : QStringList();
        if (!recorder_.isRunning() && hasSamples && channel->rateHz)
            parts << formatFixed(double(channel->sampleCount()) / *channel->rateHz, 1) + " s";
        if (!live_.problem().isEmpty())
            parts << live_.problem();
        // Last, since a long name is what may be cut off.
        parts << (recorder_.isRunning() ? recorder_.name() : pathText(live_.path().filename()));
        about_->setText(parts.join("    "));
        if (hasSamples)
            meter_->take(*channel, live_.peak());
        event_->setVisible(recorder_.isRunning() && recorder_.state().triggers > 0);
        meter_->setVisible(hasSamples && live_.isScrolling());
        window_.refreshCommands();
    }

    MainWindow& window_;
    Live& live_;
    Recorder& recorder_;
    QLabel* state_ = plainLabel({}, "heading");
    QLabel* about_ = elidingLabel();
    LevelMeter* meter_ = new LevelMeter;
    QPushButton* event_ =
        pushButton("liveEvent", "Open the event", [this] { window_.open({recorder_.state().lastEvent}); });
    QPushButton* pause_ = pushButton("livePause", {}, [this] { window_.action("goLive")->trigger(); });
    QPushButton* stop_ = pushButton("liveStop", "Stop", [this] { window_.action("stopLive")->trigger(); });
};

} // namespace

void addLive(MainWindow& window) {
    Session& session = window.session();
    Live& live = session.live();
    Recorder& recorder = *new Recorder(session, &window);
    QMenu* const menu = window.menu(Menu::File);
    window.addCommand(
        menu, {"record", "&Watch or record…", {"Ctrl+Shift+A"}, {}, [&] { askForSource(recorder, &window); }},
        "afterOpen");
    const auto ask = [&] {
        askWhatToOpen(&window, "Follow a file that is being written", activeFolder(session), {},
                      [&live](const Path& path) { live.follow(path, {}); });
    };
    const auto followActive = [&] {
        const FileEntry file = *session.activeFile();
        live.follow(file.path, file.options);
    };
    window.addCommand(menu, {"followFile", "&Follow a file as it grows…", {}, {}, ask}, "afterOpen");
    window.menu(Menu::Recording)
        ->addAction(window.addCommand(
            menu,
            {"followActive",
             "Follow this recording",
             {},
             {},
             followActive,
             [&] { return session.activeFile() != nullptr && !live.follows(session.activeFile()->id); }},
            "afterOpen"));
    window.addCommand(window.menu(Menu::View),
                      {"goLive",
                       "Scroll with the live &end",
                       {"End", "Pause"},
                       {},
                       [&] { live.isPaused() ? live.resume() : live.pause(); },
                       [&] { return live.isScrolling() || live.isPaused(); },
                       [&] { return live.isScrolling(); }},
                      "back");
    window.addCommand(menu,
                      {"stopLive",
                       "Stop recording or following",
                       {},
                       {},
                       [&] { recorder.isRunning() ? recorder.stop() : live.stop(); },
                       [&] { return recorder.isRunning() || live.isFollowing(); }},
                      "afterOpen");
    window.addBar(new LiveBar(window, recorder));
}

} // namespace sidelobe::ui
