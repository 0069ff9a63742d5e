#include "core/base/platform/cache_file.h"
#include "core/base/platform/system.h"
#include "core/engine/engine.h"
#include "core/engine/speeds.h"
#include "tests/reference/reference.h"
#include "tests/reference/wrong_backend.h"
#include "tests/support/scratch.h"

#include <QProcess>
#include <QTest>

#include <thread>

using namespace sidelobe;

namespace {

// The test worker's faults strike jobs of this size only.
constexpr int64_t struckSize = 64;
constexpr int64_t sparedSize = 32;

EngineOptions withWorker(const std::string& fault, bool interactive = true) {
    return {.interactive = interactive,
            .workerProgram = siblingProgram(fault == "missing" ? "no-such-worker" : "sidelobe-test-worker"),
            .workerArguments = {fault},
            .workerSilenceSeconds = fault == "hang" || fault == "slow" ? 3 : 60.0};
}

} // namespace

class FaultsTest : public QObject {
    Q_OBJECT
    testing::Scratch scratch;
    const reference::StoredSignal signal =
        reference::store(scratch.path("a"), reference::testSignal(640, true, 1), {NumberType::I16}, true, 1);

    FramesJob jobOf(int64_t size) const {
        return {.source = signal.source,
                .window = std::vector<double>(size, 1),
                .grid = {0, size, 10},
                .outputs = {{Pool::Mean, {0, 10}, evenEdges(0, size, size)}}};
    }

    /// Runs a job on `auto`, which must give the right result whatever happens.
    JobReport runAuto(Engine& engine, int64_t size) {
        const FramesResult result = runFrames(engine.backend(BackendChoice::Auto), jobOf(size));
        [&] { QVERIFY(reference::framesError(jobOf(size), signal.values, result) < 2e-6); }();
        return result.report;
    }

    /// How a job that demands the GPU fails.
    std::optional<ErrorKind> refusalOf(Engine& engine) {
        try {
            runFrames(engine.backend(BackendChoice::Gpu), jobOf(struckSize));
            return std::nullopt;
        } catch (const Error& error) {
            return error.kind();
        }
    }

private slots:
    void aFaultInAJobEndsOnTheCpuAndTheWorkerComesBack_data() {
        QTest::addColumn<QString>("told");
        QTest::newRow("die") << "ended unexpectedly";
        QTest::newRow("hang") << "did not answer";
        QTest::newRow("rubbish") << "not a message";
        QTest::newRow("no-memory") << "out of memory";
    }

    void aFaultInAJobEndsOnTheCpuAndTheWorkerComesBack() {
        QFETCH(QString, told);
        Engine engine(withWorker(QTest::currentDataTag()));
        QVERIFY(engine.gpuStatus().usable());
        QCOMPARE(runAuto(engine, sparedSize).path, "test-worker");

        const JobReport struck = runAuto(engine, struckSize);
        QCOMPARE(struck.path, "fftw");
        QCOMPARE(struck.warnings.size(), size_t(1));
        QVERIFY2(QString::fromStdString(struck.warnings[0]).contains(told), struck.warnings[0].c_str());
        QVERIFY(!engine.gpuIsWarm());

        const JobReport next = runAuto(engine, sparedSize);
        QVERIFY(next.warnings.empty());
        QVERIFY(QString::fromStdString(next.note).contains(told));
        QTRY_COMPARE_WITH_TIMEOUT(runAuto(engine, sparedSize).path, "test-worker", 60'000);
    }

    void aWorkerThatCannotServeIsNamedOnce_data() {
        QTest::addColumn<QString>("reason");
        QTest::newRow("missing") << "worker_missing";
        QTest::newRow("other-version") << "worker_missing";
        QTest::newRow("no-library") << "library_missing";
        for (const char* mistake : reference::mistakes)
            QTest::newRow(mistake) << "self_test_failed";
    }

    void aWorkerThatCannotServeIsNamedOnce() {
        QFETCH(QString, reason);
        Engine engine(withWorker(QTest::currentDataTag()));
        const Diagnosis diagnosis = engine.diagnose();
        QCOMPARE(QString(nameOf(diagnosis.gpu.reason)), reason);
        QVERIFY(!diagnosis.gpu.fix.empty());
        QVERIFY(diagnosis.cpuSelfTest.passed);

        const JobReport first = runAuto(engine, sparedSize);
        QCOMPARE(first.path, "fftw");
        QCOMPARE(first.note, diagnosis.gpu.message);
        QCOMPARE(first.warnings.size(), size_t(1));
        QVERIFY(runAuto(engine, sparedSize).warnings.empty());
        QVERIFY(refusalOf(engine) == ErrorKind::GpuUnusable);
    }

    void aDemandedGpuDoesNotFallBack() {
        Engine engine(withWorker("die", false));
        QVERIFY(refusalOf(engine) == ErrorKind::GpuUnusable);
        QCOMPARE(runFrames(engine.backend(BackendChoice::Gpu), jobOf(sparedSize)).report.path, "test-worker");
    }

    void aJobThatIsTooLargeIsToldOnceAndKeepsTheWorker() {
        Engine engine(withWorker("too-large"));
        QVERIFY(engine.gpuStatus().usable());
        for (const size_t warnings : {1, 0}) {
            const JobReport refused = runAuto(engine, struckSize);
            QCOMPARE(refused.path, "fftw");
            QCOMPARE(refused.warnings.size(), warnings);
            QCOMPARE(runAuto(engine, sparedSize).path, "test-worker");
        }
    }

    void aHungWorkerIsGivenUpThoughEveryRequestIsCancelled() {
        Engine engine(withWorker("hang"));
        QVERIFY(engine.gpuStatus().usable());
        int cancelled = 0;
        for (int request = 0; request < 200 && engine.gpuIsWarm(); ++request) {
            std::stop_source stop;
            const std::jthread user([&] {
                QTest::qSleep(200);
                stop.request_stop();
            });
            try {
                runFrames(engine.backend(BackendChoice::Auto), jobOf(struckSize), {stop.get_token()});
            } catch (const Cancelled&) {
                ++cancelled;
            }
        }
        QVERIFY(cancelled > 0);
        QVERIFY(!engine.gpuIsWarm());
    }

    void aLongJobThatReportsProgressIsKept() {
        Engine engine(withWorker("slow"));
        QVERIFY(engine.gpuStatus().usable());
        QCOMPARE(runAuto(engine, struckSize).path, "test-worker");
    }

    void aCancelledJobLeavesTheWorkerUsable() {
        Engine engine(withWorker("slow"));
        std::stop_source stop;
        const Control control{stop.get_token(), [&](double) { stop.request_stop(); }};
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 runFrames(engine.backend(BackendChoice::Gpu), jobOf(struckSize), control));
        QVERIFY(engine.gpuIsWarm());
        QCOMPARE(runAuto(engine, sparedSize).path, "test-worker");
    }

    void aFaultDoesNotSpoilATransformInPlace() {
        Engine engine(withWorker("die"));
        QVERIFY(engine.gpuStatus().usable());
        const std::vector<reference::Number> block(signal.values.begin(), signal.values.begin() + struckSize);
        std::vector<std::complex<float>> data(block.begin(), block.end());
        auto* bytes = reinterpret_cast<std::byte*>(data.data());
        QCOMPARE(engine.backend(BackendChoice::Auto).transform({struckSize}, bytes, bytes, {}).path, "fftw");
        QVERIFY(reference::l2Error({data.begin(), data.end()}, reference::dft(block)) < 2e-6);
    }

    void newOptionsRestartTheWorker() {
        Engine engine(withWorker(""));
        QCOMPARE(engine.gpuStatus().device, 0);
        engine.setGpuOptions({.device = 1});
        QCOMPARE(engine.gpuStatus().device, 1);
    }

    void aOneShotProgramStartsTheWorkerOnlyWhenThatPays() {
        writeCacheFile("speeds.txt", "3e8 6e9 1");
        {
            Engine engine(withWorker("", false));
            QVERIFY(QString::fromStdString(runAuto(engine, sparedSize).note).contains("too small"));
            QVERIFY(!engine.gpuIsWarm());
        }
        // On a PC whose cores do one point a second, the same job is a large one.
        writeCacheFile("speeds.txt", "1 6e9 1");
        Engine engine(withWorker("", false));
        QCOMPARE(runAuto(engine, sparedSize).path, "test-worker");
    }

    /// On an H200's host, a 4 GiB spectrum took 0.28 s on the GPU, 0.22 s on 16 cores and 0.46 s on 6.
    void theFirstGuessOfTheProcessorPicksTheFasterSide() {
        const Speeds speeds{.busBytesPerSecond = 55e9, .gpuStartupSeconds = 0.13};
        const Workload spectrum{.points = 0x1p31, .busBytes = 0x1p32};
        QVERIFY(speeds.gpuSavingSeconds(spectrum, 16) < speeds.gpuStartupSeconds);
        QVERIFY(speeds.gpuSavingSeconds(spectrum, 6) > speeds.gpuStartupSeconds);
    }

    void theWorkerEndsWithItsParent() {
        QProcess worker;
        worker.start(QString::fromStdString(toUtf8(siblingProgram("sidelobe-test-worker"))), {});
        QVERIFY(worker.waitForReadyRead());
        QVERIFY(worker.readAll().contains("hello"));
        worker.closeWriteChannel();
        QVERIFY(worker.waitForFinished());
        QCOMPARE(worker.exitCode(), 0);
    }
};

QTEST_GUILESS_MAIN(FaultsTest)
#include "faults_test.moc"
