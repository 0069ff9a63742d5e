#include "tests/ui/dialog_hands.h"

using namespace sidelobe;
using namespace sidelobe::ui;

class BatchTest : public QObject {
    Q_OBJECT

    static Path writeTone(const Workbench& bench, const char* name, double amplitude) {
        return bench.write(name, 8000, 2, [=](double seconds) { return amplitude * sine(1000, seconds); });
    }

private slots:
    void initTestCase() { prepareApplication(); }

    void rowsSortByNumberAndOpenTheirRecording() {
        Workbench bench;
        writeTone(bench, "b.f32", 10);
        const Path loudest = writeTone(bench, "c.f32", 200);
        bench.open(writeTone(bench, "a.f32", 9), "8k");
        bench.window.action("batch")->trigger();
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

    void aReportCoversTheSelection() {
        Workbench bench;
        bench.open(writeTone(bench, "a.f32", 0.5), "8k");
        bench.session.edit([](Workspace& workspace) { workspace.selectionSeconds = {0.5, 1.5}; });
        bench.window.action("report")->trigger();
        nameFile(bench.window, bench.scratch.path("a.html"));
        const QByteArray page = contentsOf(bench.scratch.path("a.html"));
        QVERIFY(page.contains("from 0.5 s to 1.5 s"));
        QVERIFY(page.contains("RMS 0.353553"));
    }
};

QTEST_MAIN(BatchTest)
#include "batch_test.moc"
