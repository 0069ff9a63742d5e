// What only a real GPU can show: residency, streaming under a memory limit, and the real worker's faults.

#include "core/base/platform/file.h"
#include "core/compute/job_list.h"
#include "core/compute/products_check.h"
#include "core/engine/auto_backend.h"
#include "tests/reference/reference.h"
#include "tests/support/scratch.h"

#include <QTest>

#include <deque>
#include <fstream>
#include <random>

using namespace sidelobe;

class DeviceTest : public QObject {
    Q_OBJECT
    static constexpr int64_t samples = int64_t(1) << 30;
    testing::Scratch scratch;
    CpuBackend cpu;
    GpuClient gpu{{}, {}};
    FramesJob job;
    FramesReference expected;

    bool isRight(const FramesResult& result) const {
        return checkFrames(job, result.data, expected).agrees();
    }

    static FramesJob spectrumJob(const SampleSource& source, int64_t size) {
        const int64_t frames = source.sampleCount() / (size / 2) - 1;
        FramesJob made{
            .source = source, .window = std::vector<double>(size, 1), .grid = {0, size / 2, frames}};
        made.outputs = {{Pool::Mean, {0, frames}, made.everyBin()}};
        return made;
    }

    /// 4 GiB of ci16 in which no two stretches are alike, so that a misplaced piece shows.
    SampleSource writeRecording() {
        constexpr int64_t pieceSamples = 1 << 20;
        std::mt19937 random(1);
        std::vector<int16_t> noise(4 * pieceSamples);
        for (int16_t& number : noise)
            number = int16_t(random() % 2001) - 1000;
        OutputFile file(scratch.path("long.cs16"));
        for (int64_t piece = 0; piece < samples / pieceSamples; ++piece) {
            noise[random() % noise.size()] = int16_t(piece * 16);
            file.write(std::as_bytes(std::span(noise).subspan(random() % pieceSamples, 2 * pieceSamples)));
        }
        file.commit();
        return interleavedSource(file.path(), {NumberType::I16}, true, 0, samples);
    }

private slots:
    void initTestCase() {
        const GpuStatus status = gpu.start({}).status;
        if (!status.usable() && status.reason != GpuReason::SelfTestFailed)
            QSKIP(status.message.c_str());
        QVERIFY2(status.usable(), status.message.c_str());
        job = spectrumJob(writeRecording(), 4096);
        job.outputs.push_back({Pool::Max, evenEdges(0, job.grid.count, 2000), evenEdges(0, 4096, 1000)});
        job.envelopeEdges = evenEdges(0, samples, 2000);
        expected = computeReference(cpu, job);
    }

    void aRecordingStreamsUnderALimitAndGivesTheSameOnEveryRun() {
        GpuClient capped({}, {.memoryLimitBytes = 512 << 20});
        const FramesResult first = runFrames(capped, job);
        const FramesResult second = runFrames(capped, job);
        QCOMPARE(first.report.path, "fused");
        QVERIFY(isRight(first));
        QVERIFY(second.report.uploadedBytes >= 4 * samples);
        QVERIFY(first.data == second.data);
        FramesJob general = job;
        general.forceCufft = true;
        QVERIFY(isRight(runFrames(capped, general)));
    }

    void aResidentRecordingCrossesTheBusOnce() {
        const FramesResult first = runFrames(gpu, job);
        const FramesResult second = runFrames(gpu, job);
        QVERIFY(isRight(first));
        QCOMPARE(first.report.uploadedBytes, 4 * samples);
        if (gpu.start({}).status.devices[0].memoryBytes < 6 * samples)
            QSKIP("This card is too small to keep the recording.");
        QCOMPARE(second.report.uploadedBytes, 0);
        QVERIFY(first.data == second.data);
    }

    void aRecordingThatGrowsKeepsItsCopy_data() {
        QTest::addColumn<int>("channels");
        QTest::newRow("one") << 1;
        QTest::newRow("interleaved") << 3;
    }

    void aRecordingThatGrowsKeepsItsCopy() {
        QFETCH(int, channels);
        constexpr int64_t pieceBytes = 96 << 20;
        const Path path = scratch.write("growing" + std::to_string(channels), "");
        const InputFile whole(job.source.path);
        const auto writePiece = [&](int64_t from, int64_t to) {
            std::string bytes(pieceBytes, '\0');
            whole.read(from * pieceBytes, std::as_writable_bytes(std::span(bytes)));
            std::fstream(path, std::ios::binary | std::ios::in | std::ios::out).seekp(to * pieceBytes)
                << bytes;
        };
        const auto uploadedFor = [&](const std::shared_ptr<const InputFile>& file) {
            SampleSource source = interleavedSource(path, {NumberType::I16}, true, 0,
                                                    file->size() / 4 / channels - 5, 0, channels);
            source.file = file;
            const FramesJob own = spectrumJob(source, 4096);
            const FramesResult result = runFrames(gpu, own);
            return checkFrames(own, result.data, computeReference(cpu, own)).agrees()
                       ? result.report.uploadedBytes
                       : INT64_MAX;
        };
        const auto file = std::make_shared<const InputFile>(path);
        for (int piece = 0; piece < 8; ++piece) {
            writePiece(piece, piece);
            QVERIFY(uploadedFor(file) < 3 * pieceBytes / 2);
        }
        // Another opening may find other samples.
        writePiece(20, 3);
        writePiece(8, 8);
        const int64_t uploaded = uploadedFor(std::make_shared<const InputFile>(path));
        QVERIFY(uploaded > 8 * pieceBytes / channels && uploaded < INT64_MAX);
    }

    void largeFramesFillSeveralBatches_data() {
        QTest::addColumn<int>("size");
        for (const int size : {16384, 48000, 65536, 1 << 20})
            QTest::addRow("%d", size) << size;
    }

    /// The 64-bit numbers need a scale for each segment.
    void largeFramesFillSeveralBatches() {
        QFETCH(int, size);
        GpuClient capped({}, {.memoryLimitBytes = 256 << 20});
        for (const auto& [type, complex] : {std::pair{NumberType::I16, true}, {NumberType::I64, false}}) {
            FramesJob large =
                spectrumJob(interleavedSource(job.source.path, {type}, complex, 0, samples / 7), size);
            large.outputs[0].columnEdges = evenEdges(0, large.grid.count, 3);
            const FramesReference right = computeReference(cpu, large);
            const FramesResult first = runFrames(gpu, large);
            QVERIFY(checkFrames(large, first.data, right).agrees());
            QVERIFY(runFrames(gpu, large).data == first.data);
            QVERIFY(checkFrames(large, runFrames(capped, large).data, right).agrees());
        }
    }

    void aCancelledUploadIsNotTakenForResident() {
        gpu.forgetResident();
        std::stop_source stop;
        const Control control{stop.get_token(), [&](double) { stop.request_stop(); }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, runFrames(gpu, job, control));
        QVERIFY(isRight(runFrames(gpu, job)));
    }

    void aRewrittenFileIsReadAgain() {
        for (const unsigned seed : {1, 2}) {
            QTest::qSleep(20);
            const auto signal = reference::store(
                scratch.path("short"), reference::testSignal(1024, true, seed), {NumberType::I16}, true, 1);
            const FramesJob small = spectrumJob(signal.source, 256);
            QVERIFY(reference::framesError(small, signal.values, runFrames(gpu, small)) < 2e-6);
        }
    }

    void theLeastRecentlyUsedRecordingGivesWay() {
        GpuClient capped({}, {.memoryLimitBytes = 512 << 20});
        const auto uploads = [&](int part) {
            const int64_t bytes = 180 << 20;
            const SampleSource source =
                interleavedSource(job.source.path, {NumberType::I16}, true, part * bytes, bytes / 4);
            return runFrames(capped, spectrumJob(source, 4096)).report.uploadedBytes > 0;
        };
        QVERIFY(uploads(0) && uploads(1) && !uploads(0));
        QVERIFY(uploads(2) && !uploads(0) && uploads(1));
    }

    void interleavedChannelsCrossTheBusOnce_data() {
        QTest::addColumn<int>("limitMebibytes");
        QTest::newRow("resident") << 0;
        QTest::newRow("streamed") << 256;
    }

    void interleavedChannelsCrossTheBusOnce() {
        QFETCH(int, limitMebibytes);
        constexpr int channels = 70;
        constexpr int64_t rows = 1 << 22;
        ProductsJob matrix{
            .matrix = true, .window = std::vector<double>(1024, 1), .grid = {0, 512, rows / 512 - 1}};
        std::vector<FramesJob> spectra;
        for (int channel = 0; channel < channels; ++channel) {
            matrix.sources.push_back(
                interleavedSource(job.source.path, {NumberType::I16}, false, 0, rows, channel, channels));
            spectra.push_back(spectrumJob(matrix.sources.back(), 4096));
        }
        ProductsJob pairs = matrix;
        pairs.matrix = false;
        pairs.precision = Precision::Double;
        std::vector<ListedJob> list{{&matrix}, {&pairs}};
        for (const FramesJob& spectrum : spectra)
            list.push_back({&spectrum});
        std::deque<Values> results;
        for (ListedJob& listed : list)
            listed.out = results.emplace_back(resultSizeOf(listed));

        GpuClient own({}, {.memoryLimitBytes = int64_t(limitMebibytes) << 20});
        QCOMPARE(sumOf(own.together(list, {})).uploadedBytes, 2 * channels * rows);
        QVERIFY(checkProducts(matrix, results[0], computeReference(cpu, matrix)).agrees());
        QVERIFY(checkProducts(pairs, results[1], computeReference(cpu, pairs)).agrees());
        for (size_t channel = 0; channel < spectra.size(); ++channel)
            QVERIFY(
                checkFrames(spectra[channel], results[2 + channel], computeReference(cpu, spectra[channel]))
                    .agrees());
        const std::deque<Values> first = results;
        QCOMPARE(sumOf(own.together(list, {})).uploadedBytes, limitMebibytes == 0 ? 0 : 2 * channels * rows);
        QVERIFY(results == first);
        // One of them finds its samples among those of all.
        const FramesResult alone = runFrames(own, spectra[9]);
        QCOMPARE(alone.report.uploadedBytes, limitMebibytes == 0 ? 0 : 2 * rows);
        QVERIFY(checkFrames(spectra[9], alone.data, computeReference(cpu, spectra[9])).agrees());
    }

    void aWorkerKilledInMidJobCostsOnlyTime() {
        gpu.forgetResident();
        AutoBackend automatic(cpu, gpu, true);
        const auto worker = gpu.start({}).backend;
        const FramesResult result =
            runFrames(automatic, job, {{}, [&](double) { worker->connection().kill(); }});
        QCOMPARE(result.report.backend, "cpu");
        QCOMPARE(result.report.warnings.size(), size_t(1));
        QVERIFY(isRight(result));
        QCOMPARE(runFrames(gpu, job).report.backend, "gpu");
    }

    void aJobTooLargeForTheDeviceEndsOnTheCpu() {
        GpuClient capped({}, {.memoryLimitBytes = 16 << 20});
        QVERIFY(capped.start({}).status.usable());
        AutoBackend automatic(cpu, capped, true);
        SampleSource source = job.source;
        source.extents[0].sampleCount = 1 << 23;
        const JobReport report = runFrames(automatic, spectrumJob(source, 1 << 22)).report;
        QCOMPARE(report.backend, "cpu");
        QVERIFY2(report.note.find("too little memory") != std::string::npos, report.note.c_str());
    }
};

QTEST_GUILESS_MAIN(DeviceTest)
#include "device_test.moc"
