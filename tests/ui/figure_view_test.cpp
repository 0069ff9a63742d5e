#include "ui/panes/figure_view.h"
#include "ui/theme.h"

#include <QSignalSpy>
#include <QTest>
#include <QWheelEvent>

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

/// Two panes over frequency, and one over time.
Figure threePanes() {
    PlotTrace ramp;
    for (int index = 0; index <= 100; ++index) {
        ramp.x.push_back(10 * index);
        ramp.y.push_back(-index);
    }
    return {.panes = {{{"Frequency", "Hz"}, {"Gain", "dB"}, {ramp}},
                      {{"Frequency", "Hz"}, {"Phase", "°"}, {ramp}},
                      {.x = {"Time", "s"},
                       .y = {"Frequency", "Hz"},
                       .image = PlotImage{2, 2, 0, 2, 0, 200, {-1, -2, -3, -4}, {"Level", "dBV"}}}}};
}

QPointF placeOf(FigureView& view, size_t pane, double x, double y) {
    return {view.panes().at(pane).x.pixel(x), view.panes().at(pane).y.pixel(y)};
}

void send(FigureView& view, QEvent::Type type, QPointF place, Qt::MouseButton button = Qt::NoButton) {
    QMouseEvent event(type, place, place, button, button, {});
    QApplication::sendEvent(&view, &event);
}

} // namespace

class FigureViewTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { applyTheme(lightTheme()); }

    void linkedPanesMoveTogether() {
        FigureView view;
        view.resize(1200, 250);
        view.setFigure(threePanes());
        const QPointF place = placeOf(view, 1, 250, -50);
        QWheelEvent turn(place, place, {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&view, &turn);
        QCOMPARE(view.panes()[0].x.range.low, 250 - 0.64 * 250);
        QCOMPARE(view.panes()[0].x.range.size(), 640.0);
        QCOMPARE(view.panes()[2].x.range, (Interval{0, 2}));

        send(view, QEvent::MouseButtonPress, placeOf(view, 0, 500, -50), Qt::LeftButton);
        send(view, QEvent::MouseMove, placeOf(view, 0, 400, -50));
        send(view, QEvent::MouseButtonRelease, {}, Qt::LeftButton);
        view.setFigure(threePanes());
        QCOMPARE(view.panes()[1].x.range.low, 190.0);
        QCOMPARE(view.shownFigure().panes[0].x.range.value().high, 830.0);

        send(view, QEvent::MouseButtonDblClick, place, Qt::LeftButton);
        QCOMPARE(view.panes()[1].x.range, (Interval{0, 1000}));
    }

    void thePointerReadsOutValues() {
        FigureView view;
        view.resize(700, 700);
        view.setFigure(threePanes());
        const QImage before = view.grab().toImage();
        const QSignalSpy told(&view, &FigureView::readOut);
        send(view, QEvent::MouseMove, placeOf(view, 0, 301, -30));
        QCOMPARE(told.last()[0].toString().simplified(), "300 Hz Gain −30.00 dB Phase −30.00 °");
        QVERIFY(view.grab().toImage() != before);
        send(view, QEvent::MouseMove, placeOf(view, 2, 1.2, 20));
        QCOMPARE(told.last()[0].toString().simplified(), "1.5 s 50 Hz Level −3.00 dBV");
        send(view, QEvent::MouseMove, {0, 0});
        QCOMPARE(told.last()[0].toString(), "");
        QCOMPARE(view.grab().toImage(), before);
    }

    void itFollowsTheTheme() {
        FigureView view;
        view.resize(700, 700);
        view.setFigure(threePanes());
        view.show();
        for (const Theme* colors : {&darkTheme(), &lightTheme()}) {
            applyTheme(*colors);
            QCoreApplication::processEvents();
            const QImage picture = view.grab().toImage();
            QCOMPARE(picture.pixelColor(0, 0), colors->canvas);
            const QColor onTrace =
                picture.pixelColor((placeOf(view, 0, 455, -45.5) - QPointF(0.5, 0.5)).toPoint());
            QVERIFY(onTrace.blue() > onTrace.red() + 60);
        }
    }
};

QTEST_MAIN(FigureViewTest)
#include "figure_view_test.moc"
