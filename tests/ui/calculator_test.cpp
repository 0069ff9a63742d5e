// Derived channels.

#include "core/project/workspace_file.h"
#include "tests/ui/dialog_hands.h"
#include "ui/shell/commands/command_line.h"
#include "ui/shell/page_bar.h"
#include "ui/shell/workspace_files.h"

#include <QProcess>

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

void openTones(Workbench& bench) {
    const auto tones = [](double seconds) { return 0.5 * sine(1000, seconds) + 0.1 * sine(3000, seconds); };
    bench.open(bench.write("tones.f32", 8192, 16, tones), "8192");
}

void typeKeys(Workbench& bench, const QString& text) {
    QTest::keyClicks(bench.find("expression"), text);
    bench.window.waitUntilIdle();
}

void calculateNew(Workbench& bench, const QString& name, const QString& expression) {
    bench.press(Qt::Key_K, Qt::ControlModifier);
    bench.find<QLineEdit>("channelName")->setText(name);
    bench.find<QPlainTextEdit>("expression")->insertPlainText(expression);
    bench.press(Qt::Key_Return);
}

QString noticeOf(const Workbench& bench, const char* name = "calculated") {
    return bench.find<QLabel>(name)->text();
}

bool strongestIs(const Workbench& bench, double frequencyHz, double amplitude) {
    const std::vector<Peak>& peaks = bench.traces().peaks;
    return !peaks.empty() && within(peaks[0].frequencyHz, frequencyHz, 0.01) &&
           within(peaks[0].amplitude, amplitude, 1e-3 * amplitude);
}

} // namespace

class CalculatorTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { prepareApplication(); }

    void theEditorCompletesMarksFaultsAndGivesNumbers() {
        Workbench bench;
        openTones(bench);
        bench.press(Qt::Key_K, Qt::ControlModifier);
        auto* editor = bench.find<QPlainTextEdit>("expression");
        for (const char* start : {"rm", "chan"}) {
            typeKeys(bench, start);
            QVERIFY(QApplication::activePopupWidget());
            QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Tab);
        }
        QCOMPARE(editor->toPlainText(), "rms(Channel_0");
        QVERIFY(noticeOf(bench, "calculatorHint").startsWith("rms("));
        typeKeys(bench, ") * wrong + 1");
        QCOMPARE(editor->extraSelections().at(0).cursor.selectedText(), "wrong");
        QVERIFY(noticeOf(bench).contains("wrong"));

        editor->setPlainText("rms(Channel_0)^2");
        QVERIFY(editor->extraSelections().isEmpty());
        bench.pressIn("expression", Qt::Key_Return);
        QVERIFY(within(noticeOf(bench).section(" = ", 1).toDouble(), 0.13, 1e-6));
        QVERIFY(bench.session.workspace().derived.empty());
    }

    void aDerivedChannelIsAChannelLikeAnyOther() {
        Workbench bench;
        openTones(bench);
        calculateNew(bench, "high", "highpass(Channel_0, 2500)");
        QVERIFY(strongestIs(bench, 3000, 0.1));
        calculateNew(bench, "loud", "high * 10");
        QVERIFY(strongestIs(bench, 3000, 1));
        const ChannelRef high{1};
        const ChannelRef loud{2};
        bench.session.edit([&](Workspace& workspace) { workspace.overlays = {loud}; });

        bench.session.activate(high);
        bench.press(Qt::Key_K, Qt::ControlModifier | Qt::ShiftModifier);
        bench.find<QLineEdit>("channelName")->setText("low");
        bench.find<QPlainTextEdit>("expression")->setPlainText("lowpass(Channel_0, 1500)");
        bench.press(Qt::Key_Return);
        QCOMPARE(bench.session.workspace().derived.at(1).expression, "low * 10");
        QVERIFY(strongestIs(bench, 1000, 0.5));
        QVERIFY(within(bench.traces().shown.at(1).trace.levelAt(1000) - bench.traces().main().levelAt(1000),
                       20, 1e-3));

        bench.press(Qt::Key_G, Qt::ControlModifier);
        QVERIFY2(noticeOf(bench, "verdict").contains("agree"), qPrintable(noticeOf(bench, "verdict")));
        bench.window.pageBar().turnTo(0);
        bench.session.activate(loud);
        selectTime(bench.session, {2, 3});
        bench.press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        nameFile(bench.window, bench.scratch.path("loud.csv"), "CSV");
        const auto rows = numbersIn(bench.scratch.path("loud.csv"));
        QCOMPARE(rows.size(), 8192U);
        QVERIFY(within(rows[3].back(), 5 * sine(1000, 3.0 / 8192), 0.005));

        QVERIFY(bench.window.workspaceFiles().hasUnsavedWork());
        saveWorkspace(bench.scratch.path("w.sidelobe"), bench.session.workspace());
        bench.window.action("removeDerived")->trigger();
        bench.window.waitUntilIdle();
        QVERIFY(bench.session.workspace().overlays.empty() && strongestIs(bench, 1000, 0.5));

        Workbench later;
        later.window.open({bench.scratch.path("w.sidelobe")});
        later.window.waitUntilIdle();
        QVERIFY(strongestIs(later, 1000, 5));
    }

    void aChannelTakesAUnitAndNumbersTakeSmallPrefixes() {
        Workbench bench;
        openTones(bench);
        bench.press(Qt::Key_K, Qt::ControlModifier);
        bench.find<QLineEdit>("channelUnit")->setText("Pa");
        bench.find<QPlainTextEdit>("expression")->insertPlainText("Channel_0 * 2m / 52u");
        bench.press(Qt::Key_Return);
        QVERIFY(strongestIs(bench, 1000, 0.5 * 2000 / 52));
        QCOMPARE(bench.traces().reference.unit, "dB SPL");
    }

    void aDerivedChannelFollowsItsFile() {
        Workbench bench;
        openTones(bench);
        calculateNew(bench, {}, "Channel_0 / max(Channel_0)");
        bench.write("tones.f32", 8192, 16, [](double seconds) { return 7 * sine(2048, seconds); });
        bench.press(Qt::Key_F5);
        QVERIFY(strongestIs(bench, 2048, 1));

        const Workspace workspace = bench.session.workspace();
        std::filesystem::rename(workspace.files[0].path, bench.scratch.path("elsewhere"));
        bench.session.replace(workspace);
        bench.window.waitUntilIdle();
        QVERIFY(!bench.session.activeChannel());
        QVERIFY(bench.session.library().problem(1).contains("missing"));
    }

    void theCopiedCommandsGiveTheNumbersOnScreen() {
        Workbench bench;
        openTones(bench);
        calculateNew(bench, "square", "-Channel_0^2");
        calculateNew(bench, "both", "square + Channel_0");
        for (const QStringList& words : commandsFor(computationOf(bench.spectrum()->model()))) {
            QProcess command;
            command.setWorkingDirectory(pathText(bench.scratch.path("")));
            command.start(QCoreApplication::applicationDirPath() + '/' + words[0], words.mid(1));
            QVERIFY(command.waitForFinished());
            QVERIFY2(command.exitCode() == 0, command.readAllStandardError());
        }
        const auto rows = numbersIn(bench.scratch.path("spectrum.csv"));
        for (const int bin : {0, 500, 1000, 2000})
            QVERIFY(within(rows.at(bin)[1] / bench.traces().spectrum.levels[bin], 1, 1e-5));
    }

    void aBoxExtractsItsBand() {
        Workbench bench;
        openTones(bench);
        NavigablePlot* plot = bench.spectrogram();
        bench.pressIn("spectrogram", Qt::Key_X);
        bench.drag(plot, pointOf(plot, 4, 2800), pointOf(plot, 12, 3200));
        QVERIFY(activeDerived(bench.session));
        QVERIFY(bench.session.activeChannel()->rateHz < 2048);
        QVERIFY(strongestIs(bench, 3000, 0.1));
        const Interval selection = bench.session.workspace().selectionSeconds.value_or(Interval());
        QVERIFY(within(selection.low, 4, 0.05) && within(selection.high, 12, 0.05));
    }

    void aReferenceInHertzKeepsOffAnAxisWithoutARate() {
        Workbench bench;
        openTones(bench);
        QCOMPARE(bench.traces().peaks.size(), 2U);
        bench.pressIn("spectrum", Qt::Key_R);
        bench.window.open({bench.write("short.f32", 100, 1, [](double at) { return sine(10, at); })},
                          {{"format", "f32"}});
        bench.window.waitUntilIdle();
        QVERIFY(bench.traces().shown.back().trace.levelsDb.empty());
        QCOMPARE(bench.shown(Dimension::Frequency).high, 0.5);
        QCOMPARE(bench.find<QComboBox>("size")->currentText(), "100");
    }
};

QTEST_MAIN(CalculatorTest)
#include "calculator_test.moc"
