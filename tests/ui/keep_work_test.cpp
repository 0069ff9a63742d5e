// Comparing recordings, annotating them, and keeping the work through closes, crashes and vanishing files.

#include "core/project/workspace_file.h"
#include "tests/ui/workbench.h"
#include "ui/format.h"
#include "ui/shell/workspace_files.h"

using namespace sidelobe;
using namespace sidelobe::ui;
namespace fs = std::filesystem;

namespace {

Path writeTone(const Workbench& bench, const char* name, double rateHz, double amplitude) {
    return bench.write(name, rateHz, 4, [=](double seconds) { return amplitude * sine(1000, seconds); });
}

/// Answers the next file dialog.
void answerWith(const Path& path) {
    QTimer::singleShot(0, [path] {
        auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
        if (!dialog) {
            answerWith(path);
            return;
        }
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(pathText(path));
        static_cast<QDialog*>(dialog)->accept();
    });
}

void clickMessageButton(Workbench& bench) {
    bench.click(bench.find("messages")->findChildren<QPushButton*>().back());
}

} // namespace

class KeepWorkTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        QStandardPaths::setTestModeEnabled(true);
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        applyTheme(lightTheme());
    }

    void filesOpenByDialogAndByDrop() {
        Workbench bench;
        answerWith(writeTone(bench, "gqrx_20240101_120000_433920000_16000_fc.raw", 16000, 0.5));
        bench.window.action("open")->trigger();
        bench.window.waitUntilIdle();
        QCOMPARE(bench.shown(Dimension::Frequency).center(), 433.92e6);

        QMimeData dropped;
        dropped.setUrls({QUrl::fromLocalFile(pathText(writeTone(bench, "süß.cf32", 8000, 0.5)))});
        QDragEnterEvent enter({400, 300}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QDropEvent drop({400, 300}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QApplication::sendEvent(&bench.window, &enter);
        QApplication::sendEvent(&bench.window, &drop);
        QTRY_COMPARE(bench.session.workspace().files.size(), size_t(2));
        bench.window.waitUntilIdle();
        QVERIFY(bench.waveform()->captionText().contains("No sample rate"));
        QVERIFY(bench.find<QLabel>("backendStatus")->text().startsWith("CPU · "));
    }

    void spectraOfOtherRatesAreOverlaidAndSubtracted() {
        Workbench bench;
        bench.open(writeTone(bench, "fast.f32", 32000, 0.05), "32k");
        bench.open(writeTone(bench, "slow.f32", 8000, 0.5), "8k");
        auto* const tree = bench.find<QTreeView>("files");
        const QRect row = tree->visualRect(tree->model()->index(1, 0));
        QTest::mouseClick(tree->viewport(), Qt::LeftButton, Qt::ControlModifier, row.center());
        bench.window.waitUntilIdle();
        QCOMPARE(bench.traces().shown.size(), size_t(2));
        QCOMPARE(bench.shown(Dimension::Frequency), (Interval{0, 16000}));

        bench.focus(bench.spectrum());
        bench.press(Qt::Key_D);
        QVERIFY(within(bench.traces().difference->levelAt(1000), 20, 1e-3));
        bench.press(Qt::Key_R);
        bench.click(tree->viewport(), row.center() + QPoint(30, 0));
        QVERIFY(within(bench.traces().difference->levelAt(1000), -20, 1e-3));

        bench.pressIn("scale", Qt::Key_Up);
        QVERIFY(!bench.traces().difference);
        QVERIFY(bench.spectrum()->captionText().contains("different units"));
    }

    void annotationsComeFromSigmfAndFromTheUser() {
        Workbench bench;
        writeTone(bench, "call.sigmf-data", 8000, 0.5);
        bench.window.open({bench.scratch.write("call.sigmf-meta", R"({
            "global": {"core:datatype": "rf32_le", "core:sample_rate": 8000, "core:version": "1.0.0"}, "captures": [],
            "annotations": [{"core:sample_start": 8000, "core:sample_count": 4000, "core:label": "ring"}]})")});
        bench.window.waitUntilIdle();
        NavigablePlot* const plot = bench.spectrogram();
        bench.press(Qt::Key_A);
        bench.drag(plot, pointOf(plot, 2, 3000), pointOf(plot, 3, 2000));
        const Annotation own = bench.session.activeFile()->annotations.at(0);
        QVERIFY(within(double(own.firstSample), 16000, 100) && within(*own.highHz, 3000, 60));
        QCOMPARE(bench.cell("annotations", 1, 0), "ring");

        auto* const table = bench.find<QTreeView>("annotations");
        bench.window.tabs()->setCurrentWidget(table);
        bench.click(table->viewport(), table->visualRect(table->model()->index(1, 0)).center());
        QCOMPARE(*bench.session.workspace().selectionSeconds, (Interval{1, 1.5}));
        table->setFocus();
        bench.press(Qt::Key_Up);
        bench.press(Qt::Key_F2);
        QTest::keyClicks(QApplication::focusWidget(), "a spur");
        bench.press(Qt::Key_Return);
        QCOMPARE(bench.session.activeFile()->annotations.at(0).label, "a spur");
        bench.press(Qt::Key_Delete);
        QCOMPARE(bench.cell("annotations", 0, 0), "ring");
    }

    void aWorkspaceComesBackAndItsRecordingsAreRelocated() {
        Workbench bench;
        fs::create_directory(bench.scratch.path("old"));
        bench.open(writeTone(bench, "old/a.f32", 8000, 0.5), "8k");
        bench.open(writeTone(bench, "old/b.f32", 8000, 0.1), "8k");
        bench.type("size", "1024");
        bench.press(Qt::Key_C);
        bench.writeNotes("loose bolt");
        answerWith(bench.scratch.path("work"));
        bench.window.action("save")->trigger();
        QVERIFY(!bench.window.workspaceFiles().hasUnsavedWork());
        // Windows does not move a folder whose files are open.
        fs::create_directory(bench.scratch.path("new"));
        for (const char* name : {"a.f32", "b.f32"})
            fs::rename(bench.scratch.path("old") / name, bench.scratch.path("new") / name);

        Workbench later;
        later.window.open({bench.scratch.path("work.sidelobe")});
        later.window.waitUntilIdle();
        QVERIFY(later.session.workspace() == bench.session.workspace());
        QCOMPARE(later.find<QPlainTextEdit>("notes")->toPlainText(), "loose bolt");
        QVERIFY(later.messages.back().text.contains("b.f32"));
        answerWith(bench.scratch.path("new/b.f32"));
        clickMessageButton(later);
        QCOMPARE(later.cell("peaks", 0, 2), "−20.00 dBFS");
        QVERIFY(later.session.library().recording(0));
    }

    void aNameThatIsNotUtf8IsDroppedSavedAndOpenedAgain() {
#ifdef Q_OS_WIN
        QSKIP("Names are Unicode here.");
#else
        Workbench bench;
        const Path path = writeTone(bench,
                                    "Pr\xfc"
                                    "fung \xc2\xb5\xf0\x9f\x8e\xa7.cf32",
                                    8000, 0.5);
        QMimeData dropped;
        dropped.setUrls({QUrl::fromEncoded("file://" + QByteArray(path.c_str()).toPercentEncoding("/"))});
        QDragEnterEvent enter({400, 300}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QDropEvent drop({400, 300}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QApplication::sendEvent(&bench.window, &enter);
        QApplication::sendEvent(&bench.window, &drop);
        QTRY_VERIFY(bench.session.activeChannel());
        QVERIFY(bench.window.workspaceFiles().saveTo(bench.scratch.path("work.sidelobe")));
        QVERIFY(loadWorkspace(bench.scratch.path("work.sidelobe")).files.at(0).path == path);
        Session later;
        MainWindow laterWindow(later);
        QTest::mouseClick(laterWindow.findChild<QToolButton*>("recent"), Qt::LeftButton);
        laterWindow.waitUntilIdle();
        QVERIFY(later.activeChannel() && later.activeFile()->path == path);
#endif
    }

    void workIsRestoredAfterACrash() {
        Workbench bench;
        const Path folder = bench.scratch.path("recovery");
        bench.window.workspaceFiles().startRecovery(folder, true);
        bench.open(writeTone(bench, "a.f32", 8000, 0.5), "8k");
        bench.press(Qt::Key_P);
        const auto copy = [&] {
            return folder / toPath(QDir(pathText(folder), "*.sidelobe").entryList().value(0));
        };
        QTRY_VERIFY_WITH_TIMEOUT(isWorkspacePath(copy()) && !loadWorkspace(copy()).markersHz.empty(), 20000);
#ifndef Q_OS_WIN
        for (const Path& path : {folder, copy()})
            QCOMPARE(fs::status(path).permissions() & ~fs::perms::owner_all, fs::perms::none);
#endif
        // A crash leaves the copy, with no process behind its lock.
        fs::copy_file(copy(), folder / "crashed.sidelobe");

        Workbench later;
        later.window.workspaceFiles().startRecovery(folder, true);
        later.window.waitUntilIdle();
        QCOMPARE(later.cell("markers", 0, 2), "−6.02 dBFS");
        QVERIFY(later.messages.back().text.contains("restored"));
    }

    void aFileThatShrinksOrVanishesLosesNothingElse() {
        Workbench bench;
        const Path path = writeTone(bench, "a.f32", 8000, 0.5);
        bench.open(path, "8k");
        bench.press(Qt::Key_P);
        fs::resize_file(path, 40'000);
        bench.session.library().checkFiles();
        QTRY_VERIFY(!bench.messages.isEmpty() && bench.messages.back().text.contains("shrunk"));
        QCOMPARE(bench.cell("markers", 0, 2), "−6.02 dBFS");
        bench.type("start", "3");
        QVERIFY(bench.messages.back().severity == Severity::Error &&
                bench.messages.back().text.contains("a.f32"));
        bench.press(Qt::Key_Escape);
        bench.press(Qt::Key_F5);
        QCOMPARE(bench.shown(Dimension::Time).high, 1.25);

        // Under Wine, a file that is removed keeps its name while it is open.
        fs::rename(path, bench.scratch.path("elsewhere"));
        bench.session.library().checkFiles();
        QTRY_VERIFY(bench.messages.back().text.contains("removed"));
        QCOMPARE(bench.cell("markers", 0, 2), "−6.02 dBFS");
    }

    void aFailedSaveKeepsTheWork() {
        Workbench bench;
        bench.open(writeTone(bench, "a.f32", 8000, 0.5), "8k");
        bench.writeNotes("keep me");
        QVERIFY(!bench.window.workspaceFiles().saveTo(bench.scratch.path("no/such/folder.sidelobe")));
        QVERIFY(bench.messages.back().text.contains("folder.sidelobe"));
        QVERIFY(bench.window.workspaceFiles().hasUnsavedWork());
    }

    void aLongPassFillsInAndCanBeCancelledAndResumed() {
        Workbench bench;
        const Path path = bench.scratch.write("long.cs8", "");
        QVERIFY(QFile::resize(pathText(path), int64_t(1) << 31));
        bench.window.open({path}, {{"rate", "1M"}});
        const auto captions = [&] { return bench.spectrogram()->captionText(); };
        const auto progress = [&] { return bench.pictures().view()->firstPass()->progress(); };
        QVERIFY(QTest::qWaitFor([&] { return captions().contains("preview") && progress() > 0; }, 30000));
        bench.press(Qt::Key_Escape);
        const double reached = progress();
        QVERIFY(reached < 1);
        QVERIFY(bench.spectrum()->captionText().contains("so far"));
        bench.messages.back().action();
        QVERIFY(QTest::qWaitFor([&] { return progress() > reached; }, 30000));
    }

    void theNewestJobWins() {
        Jobs jobs;
        QList<int> finished;
        JobRunner runner(jobs, "Test");
        const auto note = [&](int number) { finished.append(number); };
        runner.start(
            [](const Control& control) {
                while (!control.stop.stop_requested())
                    std::this_thread::yield();
                return 1;
            },
            note);
        for (const int number : {2, 3})
            runner.start([number](const Control&) { return number; }, note);
        QTRY_VERIFY(jobs.idle());
        QCOMPARE(finished, QList{3});
    }
};

QTEST_MAIN(KeepWorkTest)
#include "keep_work_test.moc"
