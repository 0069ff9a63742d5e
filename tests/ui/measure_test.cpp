// Measurements, limits and calibration in the window. The numbers themselves are tested in tests/app/cli.

#include "core/project/limits_file.h"
#include "core/project/workspace_file.h"
#include "tests/ui/dialog_hands.h"
#include "ui/shell/workspace_files.h"
#include "ui/theme.h"

#include <random>

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

/// A tone whose third harmonic is at -60 dB in the first half and at -40 dB in the second, and a burst at 3
/// s.
void openTone(Workbench& bench) {
    std::mt19937 random(1);
    std::normal_distribution<double> noise(0, 1e-5);
    const auto signal = [&](double seconds) {
        const double burst = seconds >= 3 && seconds < 3.2 ? 0.01 * sine(3500, seconds) : 0;
        return 0.5 * (sine(317, seconds) + (seconds < 2 ? 1e-3 : 1e-2) * sine(951, seconds)) + burst +
               noise(random);
    };
    bench.open(bench.write("tone.f32", 8192, 4, signal), "8192");
}

void trigger(Workbench& bench, const char* action) {
    bench.trigger(action);
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

void select(Workbench& bench, Interval seconds) {
    selectTime(bench.session, seconds);
    bench.window.waitUntilIdle();
}

QString notice(const Workbench& bench) {
    return bench.find<QLabel>("resultNotice")->text();
}

} // namespace

class MeasureTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { prepareApplication(); }

    void everyPlotOpensTheContextMenuOfItsPane() {
        Workbench bench;
        openTone(bench);
        trigger(bench, "measure-distortion");
        QVERIFY(bench.window.pageView().plots().size() > 1);
        for (NavigablePlot* plot : bench.window.pageView().plots()) {
            const QPoint middle = plot->rect().center();
            QContextMenuEvent request(QContextMenuEvent::Mouse, middle, plot->mapToGlobal(middle));
            QApplication::sendEvent(plot, &request);
            QCOMPARE(QApplication::activePopupWidget(), bench.window.menu(Menu::Plot));
            QVERIFY(bench.window.pageView().current().isAncestorOf(plot));
            bench.window.menu(Menu::Plot)->close();
        }
    }

    void theAxesAreAmongTheSettingsOnceTheWindowIsIdle() {
        Workbench bench;
        openTone(bench);
        trigger(bench, "measure-distortion");
        QVERIFY(bench.find("parameter-harmonics") != nullptr && bench.find("levelFrom") != nullptr);

        int links = 0;
        std::function<void()> chain = [&] {
            if (++links < 10)
                QMetaObject::invokeMethod(&bench.window, chain, Qt::QueuedConnection);
        };
        chain();
        bench.window.waitUntilIdle();
        QCOMPARE(links, 10);
    }

    void aLabelGivesWayToAMarker() {
        Workbench bench;
        openTone(bench);
        select(bench, {0, 1.9});
        trigger(bench, "measure-distortion");
        NavigablePlot* plot = bench.measured().plots().at(0);
        const PlotMarker tone = bench.resultPane().markers.at(0);
        // Right of the line and of a marker's name, only "Fundamental" is written.
        const auto isWritten = [&](int abovePixels) {
            const QImage part =
                plot->grab({pointOf(plot, tone.x, tone.y) + QPoint(13, -abovePixels), QSize(15, 8)})
                    .toImage();
            for (int pixel = 0; pixel < part.width() * part.height(); ++pixel)
                if (std::abs(part.pixelColor(pixel % part.width(), pixel / part.width()).lightness() -
                             theme().canvas.lightness()) > 100)
                    return true;
            return false;
        };
        QVERIFY(isWritten(16) && !isWritten(32));
        QVERIFY(plot->mark());
        bench.window.waitUntilIdle();
        QVERIFY(!isWritten(16) && isWritten(32));
    }

    void followsTheSelectionAndKeepsItsLimits() {
        Workbench bench;
        openTone(bench);
        select(bench, {0, 1.9});
        trigger(bench, "measure-distortion");
        QCOMPARE(bench.cell("result-readings", 1, 1), "−60.00 dB");
        QCOMPARE_GT(bench.measured().plots().at(0)->height(), 350);
        QAbstractItemModel* limits = bench.find<QTreeView>("result-limits")->model();
        limits->setData(limits->index(1, 2), "-50");
        QVERIFY(notice(bench).startsWith("PASS by "));
        select(bench, {2.1, 2.9});
        QCOMPARE(bench.cell("result-readings", 1, 1), "−40.00 dB");
        QVERIFY(bench.cell("result-limits", 1, 3).startsWith("FAIL by "));
        QCOMPARE(bench.find<QTabBar>("pages")->tabText(1), "Distortion: FAIL");
        auto* tab = bench.find<QTreeView>("result-limits");
        bench.find("resultTables")->findChild<QTabWidget*>()->setCurrentWidget(tab);
        bench.find("resultTables")->setMaximumWidth(260);
        bench.window.waitUntilIdle();
        QVERIFY(tab->width() <= 260 &&
                tab->visualRect(limits->index(1, 3)).right() < tab->viewport()->width());
        for (int row = 0; row < limits->rowCount(); ++row) {
            for (const int column : {0, 3}) {
                const QModelIndex cell = limits->index(row, column);
                const QRect room = tab->visualRect(cell);
                const QRect text =
                    tab->fontMetrics().boundingRect(room, Qt::TextWordWrap, cell.data().toString());
                QVERIFY2(text.width() <= room.width() && text.height() <= room.height(),
                         qPrintable(cell.data().toString()));
            }
        }

        bench.type("parameter-harmonics", "2");
        QCOMPARE(bench.find<QTabBar>("pages")->tabText(1), "Distortion: PASS");
        trigger(bench, "copyCommand");
        QVERIFY(QApplication::clipboard()->text().contains("--harmonics 2 --max thd_db=-50"));

        const std::vector<Request> expected{{"distortion", {{"harmonics", "2"}}, {{"thd_db", {}, -50.0}}}};
        saveWorkspace(bench.scratch.path("work.sidelobe"), bench.session.workspace());
        QVERIFY(loadLimits(bench.scratch.path("work.sidelobe")) == expected);
        trigger(bench, "saveLimits");
        nameFile(bench.window, bench.scratch.path("limits.json"));
        trigger(bench, "closePane");
        QVERIFY(bench.session.workspace().settings.measurements.empty());
        trigger(bench, "loadLimits");
        nameFile(bench.window, bench.scratch.path("limits.json"));
        QVERIFY(bench.session.workspace().settings.measurements == expected);

        bench.type("parameter-harmonics", "many");
        QVERIFY(notice(bench).startsWith("“Harmonics” must be"));
    }

    void aClickGoesToAnEvent() {
        Workbench bench;
        openTone(bench);
        select(bench, {0, 1});
        trigger(bench, "measure-events");
        auto* table = bench.find<QTreeView>("result-events");
        const QModelIndex last = table->model()->index(table->model()->rowCount() - 1, 0);
        bench.click(table->viewport(), table->visualRect(last).center());
        QVERIFY(within(bench.shown(Dimension::Time).center(), 3.1, 0.02));
        QVERIFY(bench.shown(Dimension::Time).size() < 2);
        QVERIFY(bench.shown(Dimension::Frequency).contains(3500));
    }

    void eachEventHasAMarkInThePlot() {
        Workbench bench;
        std::mt19937 random(1);
        std::normal_distribution<double> noise(0, 1e-3);
        const auto pulses = [&](double at) {
            const double within = std::fmod(at, 0.05) / 0.01;
            return noise(random) +
                   (at > 1 && at < 2 && within < 1 ? 0.5 * sine(0.5, within) * sine(12000, at) : 0);
        };
        bench.open(bench.write("pulses.f32", 48000, 4, pulses), "48k");
        trigger(bench, "measure-events");
        QCOMPARE(bench.cell("result-readings", 0, 1), "20");
        const std::vector<double>& marks = bench.resultPane().traces.back().x;
        QCOMPARE(marks.size(), 20U);
        QVERIFY(within(marks[7], 1.355, 0.004));
    }

    void aCalibratorToneSetsTheUnitsEverywhere() {
        Workbench bench;
        openTone(bench);
        select(bench, {0, 1.9});
        trigger(bench, "calibrate");
        bench.click(bench.find("calibrateFromTone"));
        QTest::keyClick(bench.find("calibration-gain"), Qt::Key_Return);
        returnTo(bench.window);
        QCOMPARE(bench.session.activeChannel()->unit, "Pa");
        QCOMPARE(bench.traces().reference.unit, "dB SPL");
        QVERIFY(within(bench.traces().levelDb(bench.traces().peaks.front()), 94, 0.01));
        QVERIFY(bench.window.workspaceFiles().hasUnsavedWork());
        trigger(bench, "measure-band");
        QCOMPARE(bench.cell("result-readings", 0, 2), "94.00 dB SPL");
    }
};

QTEST_MAIN(MeasureTest)
#include "measure_test.moc"
