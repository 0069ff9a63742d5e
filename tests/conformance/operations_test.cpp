// `frames` and `transform` against the long-double reference, on the back end that subject.h chooses.

#include "core/compute/cross_check.h"
#include "tests/conformance/subject.h"
#include "tests/reference/reference.h"
#include "tests/support/scratch.h"

#include <QTest>

#include <random>

using namespace sidelobe;
using reference::Number;

namespace {

constexpr std::array bothPrecisions{Precision::Single, Precision::Double};

/// A job of `frames` frames at half overlap and a tail, with a window that is not symmetric.
FramesJob jobFor(const SampleSource& source, int64_t size, int64_t frames) {
    FramesJob job{.source = source,
                  .grid = {1, (size + 1) / 2, frames, source.sampleCount() - size},
                  .powerScale = 0.5,
                  .edgePowerScale = 0.125};
    job.window = testing::lopsidedWindow(size);
    job.outputs = {{Pool::Mean, {0, frames}, evenEdges(0, job.bins(), job.bins())}};
    return job;
}

int64_t samplesFor(int64_t size, int64_t frames) {
    return (size + 1) / 2 * frames + size;
}

/// Adds every kind of pooled output, with edges that differ, and the envelope.
void addAllOutputs(FramesJob& job) {
    const int64_t frames = job.grid.total();
    const int64_t bins = job.bins();
    job.outputs.push_back({Pool::Max, evenEdges(0, frames, 3), evenEdges(0, bins, (bins + 2) / 3)});
    job.outputs.push_back(
        {Pool::Min, {1, frames - 1}, evenEdges(bins / 2, bins, std::max<int64_t>(1, bins / 4))});
    job.outputs.push_back({Pool::Mean, evenEdges(0, frames, 2), {0, bins}});
    job.envelopeEdges =
        evenEdges(0, job.source.sampleCount(), std::min<int64_t>(7, job.source.sampleCount()));
}

} // namespace

class OperationsTest : public QObject {
    Q_OBJECT
    testing::Scratch scratch;
    testing::Subject subject;
    int files = 0;

    Backend& backend() { return subject.backend(); }

    reference::StoredSignal stored(const std::vector<Number>& signal, Encoding encoding, bool complex,
                                   long double amplitude = 1, int channels = 1) {
        return reference::store(scratch.path("sïgnal " + std::to_string(files++)), signal, encoding, complex,
                                amplitude, channels);
    }

    /// Runs the job on each path that it can take, into memory that is not zero.
    void check(FramesJob job, const std::vector<Number>& values) {
        validate(job);
        for (const bool general : {false, true}) {
            job.forceCufft = job.forceFftw = general;
            FramesResult result{FramesLayout(job), Values(FramesLayout(job).size, -7)};
            const JobReport report = backend().frames(job, result.data, {});
            const double error = reference::framesError(job, values, result);
            QVERIFY2(
                error <= errorLimit(job.size(), job.precision),
                qPrintable(QString("error %1 by %2: size %3, type %4, complex %5, precision %6, detrend %7")
                               .arg(error)
                               .arg(report.path.c_str())
                               .arg(job.size())
                               .arg(int(job.source.encoding.type))
                               .arg(job.source.complex)
                               .arg(int(job.precision))
                               .arg(job.removeMean)));
            QCOMPARE(report.backend, subject.name == "gpu" ? "gpu" : "cpu");
            if (report.path != "fused")
                return;
            QVERIFY(!general);
        }
    }

    void checkBothPrecisions(FramesJob job, const std::vector<Number>& values) {
        for (const Precision precision : bothPrecisions) {
            job.precision = precision;
            check(job, values);
        }
    }

    template <class Real>
    void checkTransform(const TransformJob& job, bool inPlace) {
        const auto signal = reference::testSignal(job.size * job.batch, true, 5);
        // The blocks start off the alignment that vector code likes.
        std::vector<std::complex<Real>> in(1);
        in.insert(in.end(), signal.begin(), signal.end());
        const auto before = in;
        std::vector<std::complex<Real>> other(in.size());
        auto* const out = inPlace ? &in[1] : &other[1];
        backend().transform(job, reinterpret_cast<const std::byte*>(&in[1]),
                            reinterpret_cast<std::byte*>(out), {});
        QVERIFY(inPlace || in == before);
        for (int64_t first = 0; first < job.size * job.batch; first += job.size) {
            const auto expected =
                reference::dft({&before[1] + first, &before[1] + first + job.size}, job.inverse);
            const double error = reference::l2Error({out + first, out + first + job.size}, expected);
            QVERIFY2(error <= errorLimit(job.size, job.precision), qPrintable(QString::number(error)));
        }
    }

private slots:
    void initTestCase() { subject.requireUsable(); }

    void everySize_data() {
        QTest::addColumn<int>("size");
        for (const int size : {1, 2, 3, 16, 100, 255, 256, 257, 512, 1000, 1024, 2048, 4096, 8192, 30375})
            QTest::addRow("%d", size) << size;
    }

    void everySize() {
        QFETCH(int, size);
        const int frames = size <= 512 ? 70 : size <= 4096 ? 6 : 3;
        for (const bool complex : {false, true}) {
            const auto signal = stored(reference::testSignal(samplesFor(size, frames), complex, size),
                                       {NumberType::I16}, complex);
            FramesJob job = jobFor(signal.source, size, frames);
            job.outputs[0].pool = Pool(size % 3);
            check(job, signal.values);
            job.outputs[0].pool = Pool::Mean;
            addAllOutputs(job);
            checkBothPrecisions(job, signal.values);
        }
    }

    void everyEncoding() {
        for (int type = 0; type <= int(NumberType::F64); ++type) {
            for (const bool complex : {false, true}) {
                const Encoding encoding{NumberType(type), (type % 2 == 0) == complex};
                const auto signal = stored(reference::testSignal(samplesFor(256, 4), complex, type), encoding,
                                           complex, 1, 1 + type % 3);
                FramesJob job = jobFor(signal.source, 256, 4);
                addAllOutputs(job);
                checkBothPrecisions(job, signal.values);
                job.removeMean = true;
                checkBothPrecisions(job, signal.values);
            }
        }
    }

    void theUnitDoesNotMatter() {
        const std::array<std::pair<NumberType, long double>, 6> cases{{{NumberType::F32, 1e-19L},
                                                                       {NumberType::F32, 1e-37L},
                                                                       {NumberType::F32, 3e38L},
                                                                       {NumberType::F64, 1e-120L},
                                                                       {NumberType::F64, 1e120L},
                                                                       {NumberType::U32, 1e-8L}}};
        for (const auto& [type, amplitude] : cases) {
            const auto signal =
                stored(reference::testSignal(samplesFor(512, 4), true, 1), {type}, true, amplitude);
            FramesJob job = jobFor(signal.source, 512, 4);
            addAllOutputs(job);
            checkBothPrecisions(job, signal.values);
        }
    }

    void aTinyNegativeGainIsAppliedInDouble() {
        auto signal = stored(reference::testSignal(samplesFor(256, 4), false, 1), {NumberType::I16}, false);
        const double factor = -std::ldexp(1.0, -200);
        signal.source.gain *= factor;
        for (Number& value : signal.values)
            value *= factor;
        FramesJob job = jobFor(signal.source, 256, 4);
        addAllOutputs(job);
        checkBothPrecisions(job, signal.values);
    }

    void aHugeSampleAndSilenceLeaveTheOtherColumnsAlone() {
        auto values = reference::testSignal(samplesFor(256, 40), false, 1);
        values[700] = 1e40L;
        std::fill(values.begin() + 2000, values.begin() + 3000, 0);
        const auto signal = stored(values, {NumberType::F32}, false, 1e-3L);
        FramesJob job = jobFor(signal.source, 256, 40);
        job.outputs[0].columnEdges = evenEdges(0, 40, 20);
        checkBothPrecisions(job, signal.values);
    }

    void aHugeSampleLeavesTheOtherFramesOfItsColumnAlone() {
        for (const bool besideNan : {false, true}) {
            auto values = reference::testSignal(samplesFor(256, 12), false, 1);
            values[700] = 9.9e37L;
            values[701] = besideNan ? NAN : 0;
            const auto signal = stored(values, {NumberType::F32}, false);
            FramesJob job = jobFor(signal.source, 256, 12);
            addAllOutputs(job);
            checkBothPrecisions(job, signal.values);
        }
    }

    void aLongSteadySignalDoesNotDriftInDouble() {
        constexpr int64_t frames = 1 << 22;
        const Path file = scratch.write("steady", std::string(frames + 1, '\3'));
        for (const double weight : {0.7, 0.9}) {
            const FramesJob job{.source = interleavedSource(file, {NumberType::I8}, false, 0, frames + 1),
                                .window = {weight, weight},
                                .grid = {0, 1, frames},
                                .precision = Precision::Double,
                                .outputs = {{Pool::Mean, {0, frames}, {0, 1, 2}}}};
            const double level = std::sqrt(runFrames(backend(), job).values(0)[0]);
            QVERIFY(std::abs(level / (6 * weight) - 1) < errorLimit(2, Precision::Double) / 2);
        }
    }

    void theMeanOfALongFrameDoesNotDriftInDouble() {
        constexpr int64_t size = 1 << 20;
        std::vector<double> values(size, 0.1);
        values[0] = 0;
        const FramesJob job{.source = memorySource(values, false),
                            .window = std::vector<double>(size, 1),
                            .grid = {0, 1, 1},
                            .removeMean = true,
                            .precision = Precision::Double,
                            .outputs = {{Pool::Mean, {0, 1}, {0, 1}}}};
        const double left = std::sqrt(runFrames(backend(), job).values(0)[0]);
        QVERIFY(left / (0.1 * size) < errorLimit(size, Precision::Double) / 2);
    }

    void framesWithNanOrInfinityAreLeftOut() {
        for (const int size : {99, 1024}) {
            for (const bool complex : {false, true}) {
                auto values = reference::testSignal(samplesFor(size, 12), complex, 2);
                values[1] = INFINITY;
                values[3 * size + 5] = complex ? Number(0, NAN) : Number(NAN);
                const auto signal = stored(values, {complex ? NumberType::F32 : NumberType::F64}, complex);
                FramesJob job = jobFor(signal.source, size, 12);
                std::vector<double> window = testing::lopsidedWindow(size);
                window[0] = 0;
                job.window = window;
                addAllOutputs(job);
                job.outputs.push_back({Pool::Max, {0, 1, 2, 9}, {0, 5, 9}});
                job.envelopeEdges = {0, 1, 2, 5 * size};
                job.removeMean = size == 99;
                checkBothPrecisions(job, signal.values);
            }
        }
    }

    void histogramsCountEveryBin() {
        auto values = reference::testSignal(samplesFor(256, 40), true, 3);
        values[900] = NAN;
        const auto signal = stored(values, {NumberType::F32}, true);
        FramesJob job = jobFor(signal.source, 256, 40);
        job.outputs.push_back({Pool::Histogram, {2, 39}, evenEdges(10, 250, 50), {-20, 30, 25}});
        checkBothPrecisions(job, signal.values);
    }

    void theEnvelopeNeedsNoFrames() {
        const auto signal = stored(reference::testSignal(1'300'000, true, 4), {NumberType::I16}, true);
        FramesJob job{.source = signal.source, .envelopeEdges = evenEdges(5, 1'299'000, 3)};
        check(job, signal.values);
        job.envelopeEdges = evenEdges(100, 9100, 9000);
        check(job, signal.values);
    }

    void manySegmentsJoinUpAndRepeatBitForBit() {
        const auto signal = stored(reference::testSignal(40'000, true, 6), {NumberType::U8}, true);
        FramesJob job = jobFor(signal.source, 4, 39'000);
        job.grid.hop = 1;
        addAllOutputs(job);
        job.outputs.push_back({Pool::Mean, evenEdges(0, 39'000, 20'000), {0, 1, 4}});
        checkBothPrecisions(job, signal.values);
        Engine oneThread({.threads = 1});
        Backend& again = subject.name == "gpu" ? backend() : oneThread.backend(BackendChoice::Cpu);
        if (subject.name != "test-worker")
            QVERIFY(runFrames(backend(), job).data == runFrames(again, job).data);
    }

    void randomJobs() {
        std::mt19937 random(2026);
        const auto below = [&](int64_t end) { return int64_t(random() % uint64_t(end)); };
        const auto randomEdges = [&](int64_t end) {
            const int64_t first = below(end);
            const int64_t last = first + 1 + below(end - first);
            return evenEdges(first, last, 1 + below(std::min<int64_t>(last - first, 40)));
        };
        for (unsigned round = 0; round < 60; ++round) {
            const int64_t size = std::array{5, 16, 256, 512}[below(4)];
            const bool complex = below(2) == 0;
            const FrameGrid grid{below(300), 1 + below(size * 3 / 2), 1 + below(80)};
            const int64_t samples = grid.start(grid.count - 1) + size + below(300);
            const auto signal =
                stored(reference::testSignal(samples, complex, round), {NumberType(below(11))}, complex);
            FramesJob job = jobFor(signal.source, size, grid.count);
            job.grid = grid;
            job.removeMean = below(3) == 0;
            job.precision = Precision(below(4) / 3);
            job.outputs.clear();
            for (int64_t count = 1 + below(3); count > 0; --count)
                job.outputs.push_back({Pool(below(3)), randomEdges(grid.count), randomEdges(job.bins())});
            job.envelopeEdges = randomEdges(samples);
            check(job, signal.values);
        }
    }

    void transform_data() { everySize_data(); }

    void transform() {
        QFETCH(int, size);
        for (const bool inverse : {false, true}) {
            checkTransform<float>({size, 3, inverse, Precision::Single}, inverse);
            checkTransform<double>({size, 3, inverse, Precision::Double}, !inverse);
        }
    }

    void oneLargeTransform() { checkTransform<double>({1 << 17, 1, false, Precision::Double}, false); }

    void aShrunkenFileIsAnInputError() {
        const auto signal =
            stored(reference::testSignal(samplesFor(256, 4), false, 1), {NumberType::I16}, false);
        const FramesJob job = jobFor(signal.source, 256, 4);
        check(job, signal.values);
        std::filesystem::resize_file(signal.source.path, 100);
        try {
            runFrames(backend(), job);
            QFAIL("It read a file that is too short.");
        } catch (const Error& error) {
            QVERIFY(error.kind() == ErrorKind::InputOutput);
            QVERIFY2(QString(error.what()).contains("sïgnal"), error.what());
        }
    }

    void aStoppedJobThrows() {
        const auto signal =
            stored(reference::testSignal(samplesFor(256, 4), false, 1), {NumberType::I16}, false);
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 runFrames(backend(), jobFor(signal.source, 256, 4), {stop.get_token()}));
    }
};

QTEST_GUILESS_MAIN(OperationsTest)
#include "operations_test.moc"
