// Getting recordings in: the import dialog, recent files, and what is told of a file.

#include "core/signal/block_reader.h"
#include "tests/ui/dialog_hands.h"
#include "tests/ui/stepped_tone.h"
#include "ui/session/annotations.h"

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

void typeOption(Workbench& bench, const QString& name, const QString& text) {
    auto* control = bench.window.findChild<QWidget*>("option-" + name);
    if (auto* edit = qobject_cast<QLineEdit*>(control))
        edit->selectAll();
    QTest::keyClicks(control, text);
    bench.window.waitUntilIdle();
}

void acceptImport(Workbench& bench) {
    bench.click(bench.find("importOpen"));
    returnTo(bench.window);
}

} // namespace

class ImportTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { prepareApplication(); }

    void aRawFileIsAskedAboutAndRemembered() {
        Workbench bench;
        const Path path = writeTone(bench, "R&D.bin");
        bench.window.open({path});
        bench.window.waitUntilIdle();
        QVERIFY(!bench.find("importOpen")->isEnabled());
        QVERIFY(bench.find<QLabel>("importNotice")->text().contains("“Sample type”"));
        QVERIFY(!bench.find("option-separator")->isVisible());

        typeOption(bench, "format", "f32");
        QVERIFY(bench.find<QLabel>("importNotice")->text().contains("sample rate"));
        typeOption(bench, "rate", "lots");
        QVERIFY(!bench.find("importOpen")->isEnabled());
        typeOption(bench, "rate", "8.192k");
        QCOMPARE(bench.cell("importChannels", 0, 4), "2 s");
        const PlotTrace& spectrum = bench.pane("importSpectrum").traces.at(0);
        QCOMPARE(spectrum.x.at(std::ranges::max_element(spectrum.y) - spectrum.y.begin()), 1000.0);
        acceptImport(bench);
        QCOMPARE(bench.session.activeChannel()->rateHz.value(), 8192.0);

        Session later;
        MainWindow laterWindow(later);
        laterWindow.show();
        auto* recent = laterWindow.findChild<QToolButton*>("recent");
        QVERIFY(recent && recent->text().startsWith("R&&D.bin"));
        QTest::mouseClick(recent, Qt::LeftButton);
        laterWindow.waitUntilIdle();
        QCOMPARE(later.activeChannel()->rateHz.value(), 8192.0);
    }

    void anAmbiguousTableIsSettledByAnOption() {
        Workbench bench;
        bench.window.open(
            {bench.scratch.write("log.csv", "Date,Level\n01/02/2024 10:00:00,1.5\n"
                                            "01/02/2024 10:00:02,2.5\n01/02/2024 10:00:04,3.5\n"),
             bench.scratch.write("marks.csv", "Level\n\"1,500\"\n\"2,250\"\n\"3,125\"\n")});
        bench.window.waitUntilIdle();
        QVERIFY(bench.find<QPlainTextEdit>("importHead")->toPlainText().contains("2,250"));
        QVERIFY(bench.find<QLabel>("importNotice")->text().contains("“Decimal mark”"));
        typeOption(bench, "decimal", "comma");
        acceptImport(bench);
        QCOMPARE(bench.session.workspace().files.size(), size_t(2));
        std::vector<double> values(3);
        BlockReader(bench.session.activeChannel()->source).readValues(0, values);
        QCOMPARE(values, (std::vector{1.5, 2.25, 3.125}));
    }

    void anOpenRecordingTakesOtherOptions() {
        Workbench bench;
        bench.window.open({writeTone(bench)});
        bench.window.waitUntilIdle();
        QCOMPARE(bench.messages.back().actionText, "Set the rate…");
        selectTime(bench.session, {100, 9000});
        bench.press(Qt::Key_I, Qt::ControlModifier);
        typeOption(bench, "rate", "4096");
        typeOption(bench, "channels", "2");
        bench.tick("option-iq");
        typeOption(bench, "center", "1G");
        // Enter waits for the preview that is still under way.
        QTest::keyClicks(bench.find("option-unit"), "V");
        QTest::keyClick(bench.find("option-unit"), Qt::Key_Return);
        returnTo(bench.window);
        const Channel& channel = *bench.session.activeChannel();
        QCOMPARE(bench.session.workspace().files.size(), size_t(1));
        QVERIFY(channel.source.complex && channel.centerHz == 1e9 && channel.unit == "V");
        QVERIFY(!bench.session.workspace().selectionSeconds);
    }

    void marksStayOnTheSignalWhenTheRateIsSet() {
        Workbench bench;
        bench.window.open({writeTone(bench)});
        bench.window.waitUntilIdle();
        bench.press(Qt::Key_P);
        bench.press(Qt::Key_C);
        annotate(bench.session, {0, 8192}, Interval{0.125, 0.25});
        bench.press(Qt::Key_I, Qt::ControlModifier);
        typeOption(bench, "rate", "8192");
        acceptImport(bench);
        const Workspace& workspace = bench.session.workspace();
        QVERIFY(within(workspace.markersHz.at(0), 1000, 0.1));
        QVERIFY(within(workspace.cursors[0].value().seconds, 2.0 / 3, 1e-9));
        QVERIFY(within(workspace.cursors[0].value().frequencyHz, 4096.0 / 3, 1e-9));
        QCOMPARE(workspace.files.at(0).annotations.at(0).lowHz.value(), 1024.0);
        QCOMPARE(workspace.files.at(0).annotations.at(0).highHz.value(), 2048.0);
    }

    void missingSamplesAtTheEndsDoNotCostTheOnlyFrame() {
        Workbench bench;
        const auto tone = [](double seconds) {
            return seconds < 2.0 / 1024 || seconds >= 1026.0 / 1024 ? NAN : 0.5 * sine(100, seconds);
        };
        bench.open(bench.write("gaps.f32", 1024, 1027.0 / 1024, tone), "1024");
        QCOMPARE(bench.cell("peaks", 0, 2), "−6.02 dBFS");
        QVERIFY(within(bench.pictures().levelAt(0.5, 100), -6.02, 0.01));
        bench.press(Qt::Key_E, Qt::ControlModifier);
        nameFile(bench.window, bench.scratch.path("cells.csv"));
        QVERIFY(bench.messages.back().text.startsWith("Saved"));

        bench.type("end", "0.501953125");
        QCOMPARE(bench.traces().spectrum.resolution.size, int64_t(512));
        bench.tick("alsoMax");
        bench.focus(bench.spectrum());
        bench.press(Qt::Key_E, Qt::ControlModifier);
        nameFile(bench.window, bench.scratch.path("levels.csv"));
        const std::vector<double> row = numbersIn(bench.scratch.path("levels.csv")).at(50);
        QVERIFY(row.at(0) == 100 && within(row.at(1), 0.125, 1e-6) && within(row.at(2), 0.125, 1e-6));
    }

    void aFilesSingleValuesAreListed() {
        Workbench bench;
        bench.window.open(
            {bench.scratch.write("run.csv", "# Speed: 1500\nTime (s),Level\n0,1\n1,2\n2,3\n3,4\n")});
        QCOMPARE(bench.cell("scalars", 0, 0) + ' ' + bench.cell("scalars", 0, 1), "Speed 1500");
        QVERIFY(bench.window.tabs()->isTabVisible(bench.window.tabs()->indexOf(bench.find("scalars"))));
    }

    void aWarningNamesItsFile() {
        Workbench bench;
        bench.window.open({bench.scratch.write("holes.csv", "Time (s),Level\n0,1\n1,\n2,3\n3,4\n")});
        bench.window.waitUntilIdle();
        QVERIFY(bench.messages.back().text.startsWith("holes.csv: "));
    }
};

QTEST_MAIN(ImportTest)
#include "import_test.moc"
