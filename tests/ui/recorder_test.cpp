// Watching and recording from the window, with the tests' own radio.

#include "core/base/platform/system.h"
#include "core/io/open.h"
#include "tests/ui/dialog_hands.h"
#include "ui/live/recorder.h"
#include "ui/session/defining.h"
#include "ui/session/live.h"

#include <QMessageBox>
#include <QProcess>
#include <QPushButton>

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

constexpr int patience = 30'000;
/// It gives a tone of amplitude 0.05 at a sixteenth of the rate.
const QString radio = "soapy:driver=sidelobetest";

Recorder& recorderOf(const Workbench& bench) {
    return *bench.window.findChild<Recorder*>();
}

int64_t shownSamples(const Workbench& bench) {
    const ChannelPointer channel = bench.session.activeChannel();
    return channel ? channel->sampleCount() : 0;
}

void submit(Workbench& bench, const QString& source, const std::map<std::string, QString>& fields = {},
            int keep = 0, int trigger = 0) {
    bench.window.action("record")->trigger();
    bench.find<QComboBox>("liveSource")->setEditText(source);
    bench.find<QComboBox>("liveKeep")->setCurrentIndex(keep);
    bench.find<QComboBox>("liveTrigger")->setCurrentIndex(trigger);
    bench.find<QLineEdit>("live-rate")->setText("16k");
    for (const auto& [name, text] : fields)
        bench.find<QLineEdit>(name.c_str())->setText(text);
    bench.find<QPushButton>("startLive")->click();
}

bool awaitSamples(const Workbench& bench, int64_t count) {
    return QTest::qWaitFor(
        [&] {
            QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
            return QApplication::activeModalWidget() == nullptr &&
                   bench.session.live().grows(bench.session.activeChannel()) && shownSamples(bench) >= count;
        },
        patience);
}

bool stop(Workbench& bench) {
    bench.window.action("stopLive")->trigger();
    const bool stopped = QTest::qWaitFor(
        [&] { return !recorderOf(bench).isRunning() && !bench.session.live().isFollowing(); }, patience);
    bench.window.waitUntilIdle();
    return stopped;
}

} // namespace

class RecorderTest : public QObject {
    Q_OBJECT

    QTemporaryDir home_;

private slots:
    void initTestCase() {
        const Path modules = siblingProgram("sidelobe-cli").parent_path().parent_path() / "test-radio";
        if (!std::filesystem::exists(modules))
            QSKIP("needs SoapySDR's headers when it is built");
        prepareApplication();
        qputenv("SOAPY_SDR_PLUGIN_PATH", pathText(modules).toUtf8());
        // So that no driver or sound server of this PC is asked for its devices.
        qputenv("SOAPY_SDR_ROOT", home_.path().toUtf8());
        qputenv("PULSE_SERVER", ("unix:" + home_.filePath("none")).toUtf8());
        qputenv("ALSA_CONFIG_PATH", QProcess::nullDevice().toUtf8());
        qputenv("JACK_DEFAULT_SERVER", "sidelobe-test");
        qputenv("JACK_NO_START_SERVER", "1");
        qputenv("SIDELOBE_CACHE_DIR", home_.filePath("cache").toUtf8());
    }

    void aWatchIsCalibratedAndSaysWhatItKeeps() {
        Workbench bench;
        submit(bench, radio, {{"live-center", "100M"}, {"live-rf-gain", "20"}});
        QVERIFY(awaitSamples(bench, 8000));
        QVERIFY(bench.find<QLabel>("liveAbout")->text().contains("Keeps the last 5 minutes"));
        QVERIFY(stop(bench));
        QCOMPARE(shownSamples(bench), recorderOf(bench).state().frames);
        QVERIFY(within(bench.traces().peaks.at(0).amplitude, 0.5, 1e-3));
        QVERIFY(within(bench.traces().peaks.at(0).frequencyHz, 100e6 + 1000, 0.1));
        QVERIFY(isWatched(bench.session.activeFile()->path));
    }

    void aPausedWatchLetsGoOfWhatIsDiscarded() {
        Workbench bench;
        recorderOf(bench).start(
            {.source = radio.toStdString(), .values = {{"rate", "16k"}}, .keptSeconds = 1});
        QVERIFY(awaitSamples(bench, 4000));
        bench.session.live().pause();
        const int64_t paused = shownSamples(bench);
        QTRY_VERIFY_WITH_TIMEOUT(bench.session.activeChannel()->source.extents.size() == 2 &&
                                     bench.session.activeChannel()->source.extents[0].sampleCount > paused,
                                 patience);
        QVERIFY(bench.session.live().isPaused());
        QVERIFY(stop(bench));
    }

    void aRefusalIsShownInTheDialogAndNothingIsOverwritten() {
        Workbench bench;
        const Path taken = bench.scratch.write("a.wav", "mine");
        const QByteArray before = contentsOf(taken);
        submit(bench, radio, {{"live-center", "high"}});
        const auto* notice = bench.find<QLabel>("sourceNotice");
        QTRY_VERIFY_WITH_TIMEOUT(notice->text().startsWith("“Centre frequency”"), patience);
        bench.find<QLineEdit>("live-center")->clear();
        bench.find<QComboBox>("liveKeep")->setCurrentIndex(1);
        bench.find<QLineEdit>("liveFile")->setText(pathText(bench.scratch.path("a.cf32")));
        bench.find<QPushButton>("startLive")->click();
        QVERIFY(notice->text().contains("keeps no rate"));
        bench.find<QLineEdit>("liveFile")->setText(pathText(taken));
        bench.find<QPushButton>("startLive")->click();
        QTRY_VERIFY_WITH_TIMEOUT(notice->text().contains("a.wav"), patience);
        QCOMPARE(contentsOf(taken), before);
        QVERIFY(!recorderOf(bench).isRunning());
    }

    void anUnpluggedDeviceLeavesWhatItGave() {
        Workbench bench;
        const Path path = bench.scratch.path("take.sigmf-meta");
        submit(bench, radio + ",overflow_at=2000,lose=500,unplug_at=8000", {{"liveFile", pathText(path)}}, 1);
        QTRY_VERIFY_WITH_TIMEOUT(shownSamples(bench) == 8000 && !bench.session.live().isFollowing(),
                                 patience);
        const auto wasTold = [&](Severity severity, const char* words) {
            return std::ranges::any_of(bench.messages, [&](const Message& message) {
                return message.severity == severity && message.text.contains(words);
            });
        };
        QVERIFY(wasTold(Severity::Error, "radio"));
        QVERIFY(wasTold(Severity::Warning, "500 samples were dropped"));
        QCOMPARE(bench.session.activeFile()->path, path);
    }

    void aTriggerHasTheCalibrationAndTheLimitsOfTheWatch() {
        Workbench bench;
        submit(bench, radio);
        QVERIFY(awaitSamples(bench, 1000));
        const FileEntry watch = *bench.session.activeFile();
        bench.session.library().reopen(watch.id, watch.path, {{"gain", "100"}, {"unit", "V"}});
        QTRY_COMPARE(bench.session.activeChannel()->unit, "V");
        bench.session.edit([](Workspace& workspace) {
            showMeasurement(workspace, {"waveform", {}, {{"rms", {}, 1}}});
        });
        submit(bench, radio,
               {{"liveFile", pathText(bench.scratch.path("knock.sigmf-meta"))}, {"live-every", "0.2"}}, 0, 3);
        QTRY_VERIFY_WITH_TIMEOUT(recorderOf(bench).state().triggers > 0, patience);
        QVERIFY(awaitSamples(bench, 1000));
        QVERIFY(stop(bench));
        QCOMPARE(bench.session.workspace().files.size(), 1);
        QVERIFY(bench.session.activeFile()->path != watch.path);
        bench.trigger("previousPage");
        QVERIFY(within(bench.traces().peaks.at(0).amplitude, 5, 1e-2));
        QVERIFY(openRecording(bench.scratch.path("knock-001.sigmf-meta"), {}).channels.at(0).sampleCount() >
                0);
    }

    void aLaterTakeKeepsTheCalibration() {
        Workbench bench;
        const Path first = bench.write("first.f32", 8000, 0.1, [](double) { return 0.0; });
        bench.window.open({first}, {{"rate", "8k"}, {"gain", "100"}, {"unit", "V"}});
        bench.window.waitUntilIdle();
        bench.session.edit([](Workspace& workspace) {
            showMeasurement(workspace, {"waveform", {}, {{"rms", {}, 1}}});
        });
        // Uncalibrated, the radio's 0.05 would pass the limit, and stay below the level.
        for (const int trigger : {3, 1}) {
            const Path path = bench.scratch.path(std::to_string(trigger) + ".sigmf-meta");
            submit(bench, radio, {{"liveFile", pathText(path)}, {"live-trigger-level", "4"}}, 1, trigger);
            QVERIFY(awaitSamples(bench, 1000));
            QTRY_VERIFY_WITH_TIMEOUT(recorderOf(bench).state().triggers > 0, patience);
            QVERIFY(stop(bench));
            QCOMPARE(bench.session.activeFile()->path, path);
            QCOMPARE(bench.session.activeChannel()->unit, "V");
            QCOMPARE(bench.session.activeChannel()->rateHz, 16'000);
        }
        QCOMPARE(bench.session.workspace().files.size(), 3);
    }

    void closingAsksFirstAndThenStops() {
        const QTemporaryDir folder;
        const Path path = toPath(folder.filePath("take.sigmf-meta"));
        {
            Workbench bench;
            submit(bench, radio, {{"liveFile", pathText(path)}}, 1);
            QVERIFY(awaitSamples(bench, 1000));
            QTimer::singleShot(
                0, [] { qobject_cast<QMessageBox*>(QApplication::activeModalWidget())->reject(); });
            QVERIFY(!bench.window.close());
            QVERIFY(isBeingRecorded(path));
        }
        QTRY_VERIFY_WITH_TIMEOUT(!isBeingRecorded(path), patience);
    }

    void anotherProgramsRecorderIsOfferedAndOutlivesTheWindow() {
        const QTemporaryDir folder;
        const Path path = toPath(folder.filePath("take.sigmf-meta"));
        QProcess recorder;
        recorder.start(pathText(siblingProgram("sidelobe-cli")),
                       {"record", radio, "--rate=16k", "-o", pathText(path)});
        QTRY_VERIFY_WITH_TIMEOUT(recorderState(path).value_or(RecorderState()).frames > 0, patience);
        {
            Workbench bench;
            bench.window.open({path});
            QTRY_VERIFY(!bench.messages.isEmpty());
            QCOMPARE(bench.messages.front().actionText, "Follow it");
            bench.messages.front().action();
            QVERIFY(awaitSamples(bench, shownSamples(bench) + 2000));
            QVERIFY(bench.find<QLabel>("liveAbout")->text().contains("0 dropped"));
        }
        QVERIFY(!recorder.waitForFinished(200));
        askToStop(path);
        QVERIFY(recorder.waitForFinished());
    }
};

QTEST_MAIN(RecorderTest)
#include "recorder_test.moc"
