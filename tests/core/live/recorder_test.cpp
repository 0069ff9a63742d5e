#include "core/io/open.h"
#include "core/live/output/plain_writer.h"
#include "core/live/recorder_state.h"
#include "core/live/sources/loss_meter.h"
#include "core/signal/block_reader.h"

#include <QTemporaryDir>
#include <QTest>

using namespace sidelobe;

namespace {

const StreamFormat bytesAt1kHz{.type = NumberType::U8, .rateHz = 1000};
const std::vector<std::byte> block(10);

/// The lengths of the gaps, which are negative, and of the runs, in turn.
std::vector<int64_t> layoutOf(SampleQueue& queue) {
    std::vector<int64_t> layout;
    for (const FrameRun& run : queue.take({}).runs) {
        if (run.lostBefore > 0)
            layout.push_back(-run.lostBefore);
        layout.push_back(std::ssize(run.bytes));
    }
    return layout;
}

/// Blocks of 10 ms, from one time up to another.
void keepPace(LossMeter& meter, int firstMilliseconds, int endMilliseconds) {
    for (int now = firstMilliseconds; now < endMilliseconds; now += 10)
        meter.passAt(now / 1000.0, block);
}

void catchUp(LossMeter& meter, double nowSeconds, int blocks) {
    for (int count = 0; count < blocks; ++count)
        meter.passAt(nowSeconds, block);
}

class LeapingWriter : public WavWriter {
public:
    using WavWriter::WavWriter;

    void leap(int64_t frames) {
        frames_ += frames;
        endByte_ += frames * format_.frameBytes();
    }
};

} // namespace

class RecorderTest : public QObject {
    Q_OBJECT

private slots:
    void aDiskThatIsTooSlowCostsACountedGap() {
        SampleQueue queue(1, 25);
        for (int count = 0; count < 5; ++count)
            queue.put(block);
        QCOMPARE(layoutOf(queue), (std::vector<int64_t>{20}));
        queue.put(block);
        QCOMPARE(layoutOf(queue), (std::vector<int64_t>{-30, 10}));
        QVERIFY(!queue.lossIsEstimated());
    }

    void aDeviceThatCatchesUpLosesNothing() {
        SampleQueue queue(1, 1 << 16);
        LossMeter meter(bytesAt1kHz, queue);
        keepPace(meter, 0, 1000);
        catchUp(meter, 4, 300);
        keepPace(meter, 4000, 6000);
        QCOMPARE(layoutOf(queue), (std::vector<int64_t>{6000}));
    }

    void aDeviceThatStaysLateHasDropped() {
        SampleQueue queue(1, 1 << 16);
        LossMeter meter(bytesAt1kHz, queue);
        keepPace(meter, 0, 1000);
        catchUp(meter, 4, 100);
        keepPace(meter, 4000, 6000);
        const std::vector<int64_t> layout = layoutOf(queue);
        QCOMPARE(layout.size(), 3U);
        QCOMPARE(layout[0], 1000);
        QVERIFY(std::abs(layout[0] - layout[1] + layout[2] - 6000) <= 1);
        QVERIFY(layout[2] > 1400 && layout[2] <= 2000);
        QVERIFY(queue.lossIsEstimated());
    }

    void aDeviceThatStartsAheadLosesNothing() {
        SampleQueue queue(1, 1 << 16);
        LossMeter meter(bytesAt1kHz, queue);
        catchUp(meter, 0, 200);
        keepPace(meter, 2000, 5000);
        QCOMPARE(layoutOf(queue), (std::vector<int64_t>{5000}));
    }

    void onlyExactStampsShowALossByThemselves() {
        const auto layoutWith = [](std::initializer_list<int64_t> milliseconds) {
            SampleQueue queue(1, 1 << 16);
            LossMeter meter(bytesAt1kHz, queue);
            for (const int64_t stamp : milliseconds)
                meter.passAt(0, block, stamp * 1'000'000);
            return layoutOf(queue);
        };
        QCOMPARE(layoutWith({0, 10, 20, 77, 87}), (std::vector<int64_t>{30, -47, 20}));
        QCOMPARE(layoutWith({0, 12, 19, 33, 40}), (std::vector<int64_t>{50}));
    }

    void wavTurnsIntoRf64() {
        const QTemporaryDir folder;
        const Path path = pathFromUtf8(folder.filePath("long.wav").toStdString());
        const std::vector<float> samples{0.25F, -0.5F};
        const FrameRun run{0, std::as_bytes(std::span(samples))};
        LeapingWriter writer(path, {.rateHz = 48000}, {}, {});
        for (const auto& [leap, format] : {std::pair{0, "WAV"}, {(1 << 30) - 1000, "WAV"}, {1000, "RF64"}}) {
            writer.leap(leap);
            writer.append({&run, 1});
            const Recording recording = openRecording(path);
            QVERIFY(recording.format.starts_with(format));
            QVERIFY(recording.warnings.empty());
            QCOMPARE(recording.channels[0].sampleCount(), writer.frames());
            std::vector<double> last(2);
            BlockReader(recording.channels[0].source).readValues(writer.frames() - 2, last);
            QCOMPARE(last, (std::vector{0.25, -0.5}));
        }
    }

    void othersSeeTheStateAndAKill() {
        const QTemporaryDir folder;
        const Path path = pathFromUtf8(folder.filePath("a.sigmf-meta").toStdString());
        QVERIFY(!recorderState(path));
        {
            StateBoard board(path);
            board.post({.frames = 1LL << 40, .dropped = 7, .keptSeconds = 2.5, .triggers = 3});
            const RecorderState state = recorderState(path).value();
            QVERIFY(isBeingRecorded(path) && !state.ended && !board.isAskedToStop());
            QVERIFY(state.frames == 1LL << 40 && state.dropped == 7 && state.keptSeconds == 2.5 &&
                    state.triggers == 3);
            askToStop(path);
            QVERIFY(board.isAskedToStop());
        }
        QVERIFY(!isBeingRecorded(path) && recorderState(path)->ended);
        QVERIFY(recorderState(path)->message.find("killed") != std::string::npos);
        QVERIFY(!StateBoard(path).isAskedToStop());
        forgetRecorder(path);
        QVERIFY(!recorderState(path));
    }
};

QTEST_GUILESS_MAIN(RecorderTest)
#include "recorder_test.moc"
