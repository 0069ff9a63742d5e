// Times the window at 1920x1080 on the CPU.
// Usage: bench_window complete|busy FILE, channels FILE COUNT, or live RATE
//   live      watches ci16 from standard input, and notes each painting of the spectrogram
//   complete  waits for the whole picture, and then pans and zooms
//   busy      pans and zooms while the first pass runs, and then cancels it
//   channels  opens that many interleaved channels, and then pans and zooms 16 waveforms and 4 other panes

#include "core/base/json.h"
#include "core/base/platform/system.h"
#include "core/base/stopwatch.h"
#include "core/project/arranging.h"
#include "ui/format.h"
#include "ui/live/recorder.h"
#include "ui/panes/navigable_plot.h"
#include "ui/panes/page_view.h"
#include "ui/session/live.h"
#include "ui/session/picture_model.h"
#include "ui/session/spectrum_model.h"
#include "ui/shell/main_window.h"

#include <ctime>
#include <iostream>

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

constexpr int frameMilliseconds = 16;

/// Notes when a plot has been painted.
class PaintWatch : public QObject {
public:
    explicit PaintWatch(QWidget& plot) { plot.installEventFilter(this); }

    /// Since the last call.
    bool wasPainted() { return std::exchange(painted_, false); }

    void waitForPaint() {
        painted_ = false;
        while (!painted_)
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }

protected:
    bool eventFilter(QObject*, QEvent* event) override {
        painted_ = painted_ || event->type() == QEvent::Paint;
        return false;
    }

private:
    bool painted_ = false;
};

void idleFor(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
}

/// The milliseconds from each turn of the wheel until the window has been painted. It zooms far in and out
/// again, with pans between.
Json timeSteps(const Session& session, NavigablePlot& plot, PaintWatch& watch) {
    Json milliseconds = Json::array();
    const auto step = [&](QPoint turn, Qt::KeyboardModifiers modifiers) {
        const QPoint point = plot.axisRect()->center();
        QWheelEvent event(point, plot.mapToGlobal(point), {}, turn, {}, modifiers, Qt::NoScrollPhase, false);
        const View before = session.workspace().view;
        const Stopwatch stopwatch;
        QApplication::sendEvent(&plot, &event);
        if (session.workspace().view == before)
            return;
        watch.waitForPaint();
        milliseconds.push(1000 * stopwatch.seconds());
        idleFor(frameMilliseconds);
    };
    for (const int direction : {120, -120}) {
        for (int notch = 0; notch < 40; ++notch) {
            step({0, direction}, {});
            step({notch % 2 == 0 ? 120 : -120, 0}, {});
            if (notch % 8 == 4)
                step({0, direction}, Qt::ControlModifier);
        }
    }
    return milliseconds;
}

NavigablePlot& plotOf(const MainWindow& window, PaneKind kind) {
    return *window.pageView()
                .views()
                .at(std::ranges::find(window.session().panes().models(), kind,
                                      [](const auto& model) { return model->pane().kind; }) -
                    window.session().panes().models().begin())
                ->plots()
                .at(0);
}

void timeChannels(MainWindow& window, const Path& file, const std::string& count, Json& result) {
    Session& session = window.session();
    const Stopwatch sinceOpen;
    window.open({file}, {{"format", "i16"}, {"rate", "48k"}, {"channels", count}});
    while (tracesInView(session)->empty())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    window.repaint();
    result.set("first_picture_s", sinceOpen.seconds());
    window.waitUntilIdle();
    result.set("complete_picture_s", sinceOpen.seconds());

    session.edit([](Workspace& workspace) {
        workspace.overlays.clear();
        for (int channel = 1; channel < 16; ++channel)
            workspace.overlays.push_back({0, channel});
        Arrangement& arrangement = workspace.settings.arrangement;
        const auto add = [&](PaneKind kind, bool wholeFile) {
            return Layout{enlist(arrangement, {.kind = kind, .wholeFile = wholeFile})};
        };
        const Layout others{.parts = {add(PaneKind::Spectrogram, false), add(PaneKind::Spectrum, true),
                                      add(PaneKind::ChannelMap, true), add(PaneKind::ChannelTable, true)}};
        const Layout waveforms = add(PaneKind::Waveform, false);
        addPage(arrangement, {"Steps", {.sideBySide = true, .parts = {waveforms, others}}, false});
        focusOn(workspace, waveforms.pane);
    });
    window.waitUntilIdle();
    for (const auto& [key, kind] :
         {std::pair{"step_ms", PaneKind::Waveform}, {"frequency_step_ms", PaneKind::Spectrum}}) {
        PaintWatch watch(plotOf(window, kind));
        result.set(key, timeSteps(session, plotOf(window, kind), watch));
        window.waitUntilIdle();
    }
}

void timeOneChannel(MainWindow& window, const Path& file, bool busy, Json& result) {
    Session& session = window.session();
    NavigablePlot& plot = plotOf(window, PaneKind::Spectrogram);
    PaintWatch watch(plot);
    const Stopwatch sinceOpen;
    window.open({file}, {{"rate", "10M"}});
    const auto reachesTheEnd = [&] {
        const Interval seconds = shownRange(session, Dimension::Time);
        return !std::isnan(static_cast<PictureModel&>(plot.model()).levelAt(pointAt(seconds, 0.999), 0));
    };
    while (!reachesTheEnd())
        watch.waitForPaint();
    result.set("first_picture_s", sinceOpen.seconds());
    if (!busy) {
        window.waitUntilIdle();
        result.set("complete_picture_s", sinceOpen.seconds());
    }
    result.set("step_ms", timeSteps(session, plot, watch));
    if (!busy)
        return;
    if (session.jobs().idle())
        qFatal("The file is too short to keep the window busy.");
    const Stopwatch sinceCancel;
    window.action("cancelWork")->trigger();
    window.waitUntilIdle();
    result.set("cancel_s", sinceCancel.seconds());
}

/// Rows of the steady clock's seconds, the samples that are in the picture, the CPU seconds and the peak
/// bytes.
void timeLive(MainWindow& window, const std::string& rate, Json& result) {
    Session& session = window.session();
    Recorder& recorder = *window.findChild<Recorder*>();
    recorder.start({.source = "-", .values = {{"format", "ci16"}, {"rate", rate}}});
    while (!session.activeChannel())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    NavigablePlot& plot = plotOf(window, PaneKind::Spectrogram);
    PaintWatch watch(plot);
    Json rows = Json::array();
    int64_t shown = 0;
    while (recorder.isRunning() || session.live().isFollowing() || !session.jobs().idle()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        const ChannelView* view = static_cast<PictureModel&>(plot.model()).view();
        if (!watch.wasPainted() || view == nullptr || !view->firstPass()->complete() ||
            view->channel().sampleCount() == shown)
            continue;
        shown = view->channel().sampleCount();
        const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
        rows.push(std::vector{now.count(), double(shown), double(std::clock()) / CLOCKS_PER_SEC,
                              double(peakMemoryBytes())});
    }
    result.set("paintings", rows);
    result.set("frames", recorder.state().frames - recorder.state().dropped);
}

} // namespace

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    if (arguments.size() != (arguments.value(1) == "channels" ? 4 : 3))
        return 2;
    applyTheme(darkTheme());
    Session session({.threads = 2});
    session.edit([](Workspace& workspace) { workspace.backend = "cpu"; });
    MainWindow window(session);
    window.resize(1920, 1080);
    window.show();
    window.waitUntilIdle();
    QObject::connect(&session, &Session::told, [](const Message& message) {
        if (message.severity == Severity::Error)
            qFatal("%s", qPrintable(message.text));
    });

    Json result = Json::object();
    if (arguments[1] == "channels")
        timeChannels(window, toPath(arguments[2]), arguments[3].toStdString(), result);
    else if (arguments[1] == "live")
        timeLive(window, arguments[2].toStdString(), result);
    else
        timeOneChannel(window, toPath(arguments[2]), arguments[1] == "busy", result);
    result.set("peak_mib", double(peakMemoryBytes()) / (1 << 20));
    std::cout << result.dump();
}
