#pragma once

#include "tests/support/scratch.h"
#include "ui/format.h"
#include "ui/panes/figure_plot.h"
#include "ui/panes/figure_view.h"
#include "ui/panes/measurement_view.h"
#include "ui/panes/page_view.h"
#include "ui/session/picture_model.h"
#include "ui/session/spectrum_model.h"
#include "ui/shell/main_window.h"

#include <QTest>

#include <numbers>

namespace sidelobe::ui {

/// Interpolated between its points.
inline double valueAt(const PlotTrace& trace, double x) {
    const size_t above = std::ranges::upper_bound(trace.x, x) - trace.x.begin();
    return std::lerp(trace.y.at(above - 1), trace.y.at(above),
                     (x - trace.x[above - 1]) / (trace.x[above] - trace.x[above - 1]));
}

inline bool keepSettingsIn(const Path& folder) {
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, pathText(folder));
    return true;
}

/// A window at the least size that it must work at, and a user's hands.
struct Workbench {
    testing::Scratch scratch;
    /// The window keeps its recent files in the user's settings, which tests must leave alone.
    bool ownSettings = keepSettingsIn(scratch.path("settings"));
    Session session;
    MainWindow window{session};
    QList<Message> messages;

    Workbench() {
        QObject::connect(&session, &Session::told, &window,
                         [this](const Message& told) { messages.append(told); });
        session.edit([](Workspace& workspace) { workspace.backend = "cpu"; });
        window.resize(1280, 720);
        window.show();
        window.activateWindow();
        if (!QTest::qWaitForWindowActive(&window))
            qFatal("The window did not become active.");
    }

    /// Writes a raw file of floats, whose value at each time in seconds is given.
    Path write(const char* name, double rateHz, double seconds,
               const std::function<double(double)>& signal) const {
        std::vector<float> samples(size_t(rateHz * seconds));
        for (size_t index = 0; index < samples.size(); ++index)
            samples[index] = float(signal(double(index) / rateHz));
        return scratch.write(name, std::as_bytes(std::span(samples)));
    }

    void open(const Path& path, const char* rate, const char* format = "f32") {
        window.open({path}, {{"format", format}, {"rate", rate}});
        window.waitUntilIdle();
    }

    template <class Widget = QWidget>
    Widget* find(const char* name) const {
        return window.findChild<Widget*>(name);
    }

    const PlotPane& pane(const char* view, size_t index = 0) const {
        return find<FigureView>(view)->figure().panes.at(index);
    }

    /// The first plot of the first pane of that kind on the page.
    NavigablePlot* plot(PaneKind kind) const {
        for (const PaneView* view : window.pageView().views())
            if (view->pane().kind == kind)
                return view->plots().value(0);
        qFatal("The page has no such pane.");
    }
    NavigablePlot* waveform() const { return plot(PaneKind::Waveform); }
    NavigablePlot* spectrogram() const { return plot(PaneKind::Spectrogram); }
    NavigablePlot* spectrum() const { return plot(PaneKind::Spectrum); }
    PictureModel& pictures() const { return static_cast<PictureModel&>(spectrogram()->model()); }

    /// The current pane, which must be a measurement's.
    MeasurementView& measured() const { return dynamic_cast<MeasurementView&>(window.pageView().current()); }
    const PlotPane& resultPane(qsizetype index = 0) const {
        return dynamic_cast<FigurePlot&>(*measured().plots().at(index)).pane();
    }

    void focus(QWidget* widget) {
        widget->setFocus();
        window.waitUntilIdle();
    }

    void trigger(const QString& command) {
        window.refreshCommands();
        if (!window.action(command)->isEnabled())
            qFatal("%s is not enabled.", qPrintable(command));
        window.action(command)->trigger();
        window.waitUntilIdle();
    }

    /// A widget, for which it goes through the panes until one has it among its settings, and opens their
    /// folds.
    QWidget* reach(const char* name) {
        window.waitUntilIdle();
        for (qsizetype tried = 0; find(name) == nullptr && tried < window.pageView().views().size(); ++tried)
            trigger("nextPane");
        if (find(name) == nullptr)
            qFatal("No pane has %s.", name);
        for (QToolButton* fold : window.findChildren<QToolButton*>("fold"))
            fold->setChecked(true);
        return find(name);
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QTest::keyClick(QApplication::focusWidget(), key, modifiers);
        window.waitUntilIdle();
    }

    void pressIn(const char* name, Qt::Key key) {
        reach(name)->setFocus();
        press(key);
    }

    void writeNotes(const QString& text) {
        window.showTab("Notes");
        find("notes")->setFocus();
        QTest::keyClicks(find("notes"), text);
    }

    /// Replaces the text of a field of the settings panel.
    void type(const char* name, const QString& text) {
        reach(name)->setFocus();
        press(Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(find(name), text);
        press(Qt::Key_Return);
    }

    void hover(QWidget* widget, QPoint point, Qt::MouseButtons held = {},
               Qt::KeyboardModifiers modifiers = {}) {
        for (NavigablePlot* plot : window.pageView().plots())
            if (QEvent leave(QEvent::Leave); plot != widget)
                QApplication::sendEvent(plot, &leave);
        QMouseEvent move(QEvent::MouseMove, point, widget->mapToGlobal(point), Qt::NoButton, held, modifiers);
        QApplication::sendEvent(widget, &move);
        window.waitUntilIdle();
    }

    void click(QWidget* widget, QPoint point = {}) {
        QTest::mouseClick(widget, Qt::LeftButton, {}, point);
        window.waitUntilIdle();
    }

    void tick(const char* checkBox) {
        QWidget* box = reach(checkBox);
        click(box, {6, box->height() / 2});
    }

    void drag(QWidget* widget, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {}) {
        QTest::mousePress(widget, Qt::LeftButton, modifiers, from);
        for (const QPoint point : {(from + to) / 2, to})
            hover(widget, point, Qt::LeftButton, modifiers);
        QTest::mouseRelease(widget, Qt::LeftButton, modifiers, to);
        window.waitUntilIdle();
    }

    void turnWheel(QWidget* widget, QPoint point, int notches) {
        QWheelEvent turn(point, widget->mapToGlobal(point), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase,
                         false);
        QApplication::sendEvent(widget, &turn);
        window.waitUntilIdle();
    }

    QString cell(const char* table, int row, int column) {
        window.waitUntilIdle();
        return find<QTreeView>(table)->model()->index(row, column).data().toString().remove(QChar(0x202f));
    }

    QString readout() const { return find<QLabel>("readout")->text().remove(QChar(0x202f)); }
    const Traces& traces() const { return *tracesInView(session); }
    Interval shown(Dimension dimension) const { return shownRange(session, dimension); }
};

inline QPoint pointOf(const NavigablePlot* plot, double x, double y) {
    return {int(plot->xAxis->coordToPixel(x)), int(plot->yAxis->coordToPixel(y)) + 1};
}

inline double sine(double frequencyHz, double seconds) {
    return std::sin(2 * std::numbers::pi * frequencyHz * seconds);
}

inline bool within(double value, double expected, double tolerance) {
    if (std::abs(value - expected) <= tolerance)
        return true;
    qWarning("%.12g is not within %g of %.12g", value, tolerance, expected);
    return false;
}

} // namespace sidelobe::ui
