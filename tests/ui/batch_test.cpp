#include "core/present/result_json.h"
#include "core/project/workspace_file.h"
#include "tests/ui/dialog_hands.h"

#include <random>

using namespace sidelobe;
using namespace sidelobe::ui;

class BatchTest : public QObject {
    Q_OBJECT

    static Path writeTone(const Workbench& bench, const char* name, double amplitude) {
        return bench.write(name, 8000, 2, [=](double seconds) { return amplitude * sine(1000, seconds); });
    }

    /// Twelve of one tone in noise. The tenth has a second, weak one.
    static void writeUnits(const Workbench& bench) {
        std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
        std::normal_distribution<double> noise(0, 0.01);
        for (int unit = 1; unit <= 12; ++unit)
            bench.write(("unit" + std::to_string(unit) + ".f32").c_str(), 8000, 8, [&](double at) {
                return 0.5 * sine(1000, at) + (unit == 10 ? 0.01 * sine(2345, at) : 0) + noise(random);
            });
    }

private slots:
    void initTestCase() { prepareApplication(); }

    void rowsSortByNumberAndOpenTheirRecording() {
        Workbench bench;
        writeTone(bench, "b.f32", 10);
        const Path loudest = writeTone(bench, "c.f32", 200);
        bench.open(writeTone(bench, "a.f32", 9), "8k");
        bench.trigger("batch");
        QTest::keyClicks(bench.find("batchPattern"), "*.f32");
        bench.click(bench.find("batchRun"));
        QVERIFY(bench.find<QLabel>("batchNotice")->text().startsWith("3 files: 3 measured against no limit"));
        QVERIFY(std::filesystem::exists(bench.scratch.path("batch") / "report.html"));

        auto* table = bench.find<QTreeView>("batchTable");
        constexpr int amplitudeColumn = 5;
        table->sortByColumn(amplitudeColumn, Qt::DescendingOrder);
        for (const auto& [row, amplitude] : {std::pair{0, 200}, {1, 10}, {2, 9}})
            QVERIFY(within(bench.cell("batchTable", row, amplitudeColumn).toDouble(), amplitude, 1e-2));
        table->setCurrentIndex(table->model()->index(0, 0));
        QTest::keyClick(table, Qt::Key_Return);
        bench.window.waitUntilIdle();
        QVERIFY(bench.session.activeFile()->path == loudest);
        QCOMPARE(bench.session.activeChannel()->rateOrOne(), 8000.0);
    }

    void theOddOneIsNamedOpenedAndKept() {
        Workbench bench;
        writeUnits(bench);
        bench.open(bench.scratch.path("unit1.f32"), "8k");
        bench.trigger("batch");
        QTest::keyClicks(bench.find("batchPattern"), "*.f32");
        bench.click(bench.find("batchRun"));
        const QString notice = bench.find<QLabel>("batchNotice")->text();
        QVERIFY2(notice.contains("unit10.f32"), qPrintable(notice));
        QCOMPARE(QFileInfo(bench.cell("batchTable", 0, 0)).fileName(), "unit10.f32");
        QCOMPARE(bench.cell("batchTable", 0, 2), "outlier");
        bench.find<QTreeView>("batchTable")->sortByColumn(0, Qt::AscendingOrder);
        QCOMPARE(QFileInfo(bench.cell("batchTable", 1, 0)).fileName(), "unit2.f32");

        auto* plots = bench.find<QComboBox>("batchPlot");
        plots->setCurrentIndex(plots->findData("deviation_db"));
        emit plots->activated(plots->currentIndex());
        bench.window.waitUntilIdle();
        auto* figure = bench.find<FigureView>("batchFigure");
        const PlotMarker odd = bench.pane("batchFigure").markers.at(0);
        QVERIFY(toQString(odd.label).contains("unit10"));
        const drawing::PaneMap map = figure->panes().front();
        bench.click(figure, {int(map.x.pixel(odd.x)), int(map.y.pixel(odd.y))});
        QVERIFY(bench.session.activeFile()->path.filename() == "unit10.f32");
        QVERIFY(bench.window.showsPanes());

        saveWorkspace(bench.scratch.path("stand.sidelobe"), bench.session.workspace());
        Workbench later;
        later.window.open({bench.scratch.path("stand.sidelobe")});
        later.trigger("batch");
        QCOMPARE(later.cell("batchTable", 0, 2), "outlier");
        QCOMPARE(later.find<QComboBox>("batchPlot")->currentData().toString(), "deviation_db");
    }

    void aBaselineOfTheGoodFilesFindsTheOddOne() {
        Workbench bench;
        writeUnits(bench);
        bench.open(bench.scratch.path("unit10.f32"), "8k");
        bench.trigger("batch");
        bench.click(bench.find("batchRun"));
        bench.click(bench.find("batchBaseline"));
        nameFile(bench.window, bench.scratch.path("good.json"));
        const Json result = resultJson(*bench.measured().result());
        QCOMPARE(result["count"].integer(), 1);
        QVERIFY(within(result["deviation_hz"].number(), 2345, 3));
        QVERIFY(std::ranges::any_of(bench.resultPane().traces,
                                    [](const PlotTrace& trace) { return !trace.lowY.empty(); }));
    }

    void aLimitThatArrivesUnderTheDialogIsInTheReport() {
        Workbench bench;
        bench.open(writeTone(bench, "a.f32", 0.5), "8k");
        bench.session.edit([](Workspace& workspace) {
            workspace.settings.measurements = {{"waveform", {}, {{"max", {}, 0.6}}}};
        });
        bench.trigger("report");
        bench.session.edit(
            [](Workspace& workspace) { workspace.settings.measurements[0].limits[0].max = 0.4; });
        bench.window.waitUntilIdle();
        bench.click(bench.find("saveReport"));
        nameFile(bench.window, bench.scratch.path("a.html"), "Web");
        const QByteArray page = contentsOf(bench.scratch.path("a.html"));
        QVERIFY(page.contains("FAIL") && !page.contains("PASS"));
    }

    void aReportCoversTheSelectionAndTheChoices() {
        Workbench bench;
        bench.open(writeTone(bench, "a.f32", 0.5), "8k");
        bench.session.edit([](Workspace& workspace) { workspace.selectionSeconds = {0.5, 1.5}; });
        bench.trigger("report");
        QCOMPARE(bench.find<QLabel>("reportNotice")->text(), "1 page.");
        QTest::keyClicks(bench.find("reportTitle"), "Pump <7>");
        QTest::keyClicks(bench.find("reportNotes"), "Runs warm");
        bench.find<QTreeWidget>("reportPanes")->topLevelItem(0)->child(1)->setCheckState(0, Qt::Unchecked);
        bench.click(bench.find("saveReport"));
        nameFile(bench.window, bench.scratch.path("a.html"), "Web");
        const QByteArray page = contentsOf(bench.scratch.path("a.html"));
        for (const char* words :
             {"from 0.5 s to 1.5 s", "0.353553", "Pump &lt;7&gt;", "Runs warm", "Spectrum of"})
            QVERIFY2(page.contains(words), words);
        QVERIFY(!page.contains("Spectrogram of"));

        saveWorkspace(bench.scratch.path("a.sidelobe"), bench.session.workspace());
        const Workspace loaded = loadWorkspace(bench.scratch.path("a.sidelobe"));
        QCOMPARE(loaded.report.value().title, "Pump <7>");
        QVERIFY(!loaded.settings.arrangement.panes.at(1).display.inReport);
    }
};

QTEST_MAIN(BatchTest)
#include "batch_test.moc"
