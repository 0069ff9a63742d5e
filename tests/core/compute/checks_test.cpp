#include "core/compute/heartbeat.h"
#include "core/compute/self_test.h"
#include "core/compute/verifying_backend.h"
#include "core/cpu/cpu_backend.h"
#include "tests/reference/reference.h"
#include "tests/reference/wrong_backend.h"
#include "tests/support/scratch.h"

#include <QTest>

using namespace sidelobe;

class ChecksTest : public QObject {
    Q_OBJECT
    testing::Scratch scratch;
    CpuBackend cpu;
    const std::vector<reference::Number> signal = reference::testSignal(2560, true, 1);
    const SampleSource source =
        reference::store(scratch.path("a"), signal, {NumberType::F32}, true, 1).source;

    FramesJob spectrumJob(Pool pool = Pool::Mean) const {
        return {.source = source,
                .window = std::vector<double>(256, 1),
                .grid = {0, 256, 10},
                .outputs = {{pool, {0, 10}, evenEdges(0, 256, 256)}}};
    }

    bool transformAgrees(Backend& subject) {
        std::vector<std::complex<float>> data(signal.begin(), signal.end());
        auto* bytes = reinterpret_cast<std::byte*>(data.data());
        VerifyingBackend verifying(subject, cpu);
        verifying.transform({256, 10}, bytes, bytes, {});
        return verifying.worst().agrees();
    }

private slots:
    /// A lost wake-up would hang one of these.
    void aHeartbeatEndsAtAnyMoment() {
        int beats = 0;
        for (int turn = 0; turn < 4000; ++turn) {
            const Heartbeat heartbeat({{}, [&](double) { ++beats; }});
            for (int pause = 0; pause < turn % 20; ++pause)
                std::this_thread::yield();
        }
        QVERIFY(beats < 4000);
    }

    void theLimitsAreThoseOfTheDocs() {
        QCOMPARE(errorLimit(1000, Precision::Single), 3.5e-6);
        QCOMPARE(errorLimit(100, Precision::Double) * 1e15, 6.0);
    }

    void aRightBackendPassesEveryCheck() {
        QVERIFY(runSelfTest(cpu).passed);
        QVERIFY(transformAgrees(cpu));
        for (const Pool pool : {Pool::Mean, Pool::Max, Pool::Min}) {
            FramesJob job = spectrumJob(pool);
            job.removeMean = pool == Pool::Min;
            job.envelopeEdges = {0, 100, 2560};
            VerifyingBackend verifying(cpu, cpu);
            QVERIFY(runFrames(verifying, job).report.warnings.empty());
            QVERIFY(verifying.worst().agrees());
            QVERIFY(verifying.worst().error > 0);
        }
    }

    void everyMistakeFailsEveryCheck() {
        for (const char* mistake : reference::mistakes) {
            reference::WrongBackend wrong(cpu, mistake);
            QVERIFY2(!runSelfTest(wrong).passed, mistake);
            QVERIFY2(!transformAgrees(wrong), mistake);
            VerifyingBackend verifying(wrong, cpu);
            QCOMPARE(runFrames(verifying, spectrumJob()).report.warnings.size(), size_t(1));
            QVERIFY2(!verifying.worst().agrees(), mistake);
        }
    }

    void oneLostWeakBinIsFoundAndNamed() {
        const FramesJob job = spectrumJob();
        FramesResult result = runFrames(cpu, job);
        result.data[7] = 0;
        const CrossCheck check = checkFrames(job, result.data, computeReference(cpu, job));
        QVERIFY(!check.agrees());
        QCOMPARE(check.row, 7);
    }

    void aClickThatTheWindowHidesIsNoFalseAlarm() {
        const std::vector<double> click{0.7, 0, 0, 0, 0};
        const FramesJob job{.source = scratch.channel(click).source,
                            .window = {0, 0.3, 0.9, 0.9, 0.3},
                            .grid = {0, 5, 1},
                            .removeMean = true,
                            .outputs = {{Pool::Mean, {0, 1}, {0, 1, 2, 3}}}};
        QVERIFY(checkFrames(job, runFrames(cpu, job).data, computeReference(cpu, job)).agrees());
    }

    void theYardstickIsThePowerBeforeDetrending() {
        const std::vector<double> constant(8, 3);
        const FramesJob job{.source = scratch.channel(constant).source,
                            .window = std::vector<double>(8, 1),
                            .grid = {0, 8, 1},
                            .removeMean = true,
                            .outputs = {{Pool::Mean, {0, 1}, {0, 1, 5}}}};
        QCOMPARE(computeReference(cpu, job).rootPower[0][0], 24.0);
    }
};

QTEST_GUILESS_MAIN(ChecksTest)
#include "checks_test.moc"
