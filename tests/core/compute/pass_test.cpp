#include "core/base/stopwatch.h"
#include "core/compute/job_list.h"
#include "core/compute/pass.h"
#include "core/compute/verifying_backend.h"
#include "core/cpu/cpu_backend.h"
#include "core/signal/block_reader.h"
#include "tests/support/scratch.h"

#include <QTest>

#include <atomic>
#include <fstream>
#include <mutex>
#include <random>

using namespace sidelobe;

namespace {

/// The CPU, which notes the length of each list.
class Recorder final : public Backend {
public:
    explicit Recorder(int threads = 2) : cpu_(threads) {}

    std::vector<size_t> lists;

    JobReport frames(const FramesJob& job, std::span<double> out, const Control& control) override {
        return asList({&job, out}, control);
    }
    JobReport products(const ProductsJob& job, std::span<double> out, const Control& control) override {
        return asList({&job, out}, control);
    }
    JobReport samples(const SamplesJob& job, std::span<double> out, const Control& control) override {
        return asList({&job, out}, control);
    }
    JobReport transform(const TransformJob& job, const std::byte* in, std::byte* out,
                        const Control& control) override {
        return cpu_.transform(job, in, out, control);
    }
    std::vector<JobReport> together(std::span<const ListedJob> jobs, const Control& control) override {
        lists.push_back(jobs.size());
        return cpu_.together(jobs, control);
    }

private:
    CpuBackend cpu_;
};

using Lists = std::vector<size_t>;
using Work = std::function<void(size_t, Pass&, const Control&)>;

FramesJob spectrumOf(const SampleSource& source, int64_t size = 256) {
    const int64_t frames = (source.sampleCount() - size) / (size / 2) + 1;
    return {.source = source,
            .window = std::vector<double>(size, 1),
            .grid = {0, size / 2, frames},
            .outputs = {{Pool::Mean, {0, frames}, evenEdges(0, size / 2 + 1, size / 2 + 1)}}};
}

void forEach(std::span<const SampleSource> sources, int threads, const Work& work,
             const Control& control = {}) {
    std::vector<PassTask> tasks;
    tasks.reserve(sources.size());
    for (size_t index = 0; index < sources.size(); ++index)
        tasks.push_back(
            {{sources[index]}, [&, index](Pass& pass, const Control& own) { work(index, pass, own); }});
    runPass(tasks, threads, control);
}

/// By this process so far; 0 where the system does not tell.
double bytesRead() {
    std::string name;
    double bytes = 0;
    std::ifstream("/proc/self/io") >> name >> bytes;
    return bytes;
}

} // namespace

class PassTest : public QObject {
    Q_OBJECT
    testing::Scratch scratch;
    int files = 0;

    /// Interleaved floats. A long file is noise at its start, and then a hole.
    std::vector<SampleSource> rig(int channels, int64_t samples) {
        std::minstd_rand random(1);
        std::vector<float> numbers(std::min<int64_t>(channels * samples, 1 << 21));
        std::ranges::generate(numbers, [&] { return float(random() % 1000); });
        const Path path = scratch.write(std::to_string(files++), std::as_bytes(std::span(numbers)));
        resize_file(path, 4 * channels * samples);
        std::vector<SampleSource> sources;
        sources.reserve(channels);
        for (int channel = 0; channel < channels; ++channel)
            sources.push_back(interleavedSource(path, {}, false, 0, samples, channel, channels));
        return sources;
    }

private slots:
    void jobsMeetInOneListAndGiveTheBitsOfTheirOwn() {
        const std::vector<SampleSource> sources = rig(40, 50'000);
        CpuBackend alone(1);
        for (const int threads : {1, 5}) {
            Recorder backend(threads);
            std::vector<FramesResult> results(sources.size());
            const Stopwatch watch;
            forEach(sources, threads, [&](size_t index, Pass& pass, const Control& own) {
                results[index] = runFrames(pass.through(backend), spectrumOf(sources[index]), own);
            });
            double secondsLeft = watch.seconds();
            QCOMPARE(backend.lists, Lists{40});
            for (size_t index = 0; index < sources.size(); ++index) {
                QVERIFY(results[index].data == runFrames(alone, spectrumOf(sources[index])).data);
                secondsLeft -= results[index].report.timing.total;
            }
            QVERIFY(secondsLeft >= 0);
        }
    }

    void pairsAreFusedAndGiveTheBitsOfTheirOwn() {
        const std::vector<SampleSource> sources = rig(9, 50'000);
        const auto pairOf = [&](size_t output) {
            const FramesJob like = spectrumOf(sources[0]);
            return ProductsJob{
                {sources[0], sources[output]}, false, like.window, like.grid, true, Precision::Double};
        };
        Recorder backend(5);
        std::vector<ProductsResult> results(sources.size());
        forEach(sources, 3, [&](size_t index, Pass& pass, const Control& own) {
            results[index] = runProducts(pass.through(backend), pairOf(index), own);
        });
        QCOMPARE(backend.lists, Lists{1});
        CpuBackend alone(1);
        for (size_t index = 0; index < sources.size(); ++index)
            QVERIFY(results[index].data == runProducts(alone, pairOf(index)).data);
    }

    void aShortJobDoesNotKeepLongOnesApart() {
        const std::vector sources(6, rig(1, 50'000)[0]);
        Recorder backend;
        forEach(sources, 2, [&](size_t index, Pass& pass, const Control& own) {
            FramesJob job = spectrumOf(sources[index]);
            job.powerScale = double(index + 1);
            FramesJob probe = job;
            probe.outputs[0].columnEdges = {0, 3};
            if (index == 2)
                runFrames(pass.through(backend), probe, own);
            runFrames(pass.through(backend), job, own);
        });
        QCOMPARE(backend.lists, (Lists{1, 1}));
    }

    void nestedPassesAndTwoBackEnds() {
        const std::vector<SampleSource> sources = rig(12, 5000);
        Recorder subject;
        Recorder reference;
        std::atomic<int> agreeing = 0;
        forEach(std::span(sources).first(3), 2, [&](size_t outer, Pass& pass, const Control& control) {
            VerifyingBackend checked(pass.through(subject), pass.through(reference));
            const auto part = std::span(sources).subspan(4 * outer, 4);
            const Work work = [&](size_t index, Pass& inner, const Control& own) {
                agreeing +=
                    runFrames(inner.through(checked), spectrumOf(part[index]), own).report.warnings.empty();
            };
            forEach(part, 2, work, control);
        });
        QCOMPARE(agreeing, 12);
        QCOMPARE(subject.lists, Lists{12});
        QCOMPARE(reference.lists, Lists{12});
    }

    void aFailureStaysWithItsJob() {
        std::vector<SampleSource> sources = rig(10, 5000);
        sources[6].extents[0].sampleCount += 1000;
        CpuBackend backend(2);
        std::vector<int> failed(sources.size());
        forEach(sources, 3, [&](size_t index, Pass& pass, const Control& own) {
            try {
                runFrames(pass.through(backend), spectrumOf(sources[index]), own);
            } catch (const Error&) {
                failed[index] = 1;
            }
        });
        QCOMPARE(failed, (std::vector{0, 0, 0, 0, 0, 0, 1, 0, 0, 0}));
    }

    void theEarliestFailureIsThrown() {
        const std::vector<SampleSource> sources = rig(30, 5000);
        Recorder backend;
        try {
            forEach(sources, 8, [&](size_t index, Pass& pass, const Control& own) {
                runFrames(pass.through(backend), spectrumOf(sources[index]), own);
                if (index == 3)
                    QTest::qSleep(30);
                if (index == 3 || index == 5)
                    throw std::runtime_error(std::to_string(index));
                runFrames(pass.through(backend), spectrumOf(sources[index]), own);
            });
            QFAIL("It did not throw.");
        } catch (const std::runtime_error& error) {
            QCOMPARE(error.what(), "3");
        }
        QCOMPARE(backend.lists, Lists{30});
    }

    void progressRisesAndAStopEndsIt() {
        const std::vector<SampleSource> sources = rig(8, 5000);
        CpuBackend backend(2);
        const Work work = [&](size_t index, Pass& pass, const Control& own) {
            for (int step = 0; step < 10; ++step)
                runFrames(pass.through(backend), spectrumOf(sources[index]),
                          own.part(step / 10.0, (step + 1) / 10.0));
        };
        std::vector<double> told;
        forEach(sources, 2, work, {{}, [&](double done) { told.push_back(done); }});
        QVERIFY(std::ranges::is_sorted(told) && told.size() > 10 && told.back() > 0.99);

        std::stop_source stop;
        const auto stopMidway = [&](double done) {
            told.push_back(done);
            if (done > 0.3)
                stop.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, forEach(sources, 2, work, {stop.get_token(), stopMidway}));
        QVERIFY(told.back() < 0.6);
    }

    void aFileIsReadOnce_data() {
        QTest::addColumn<int>("channels");
        QTest::addColumn<int>("samples");
        QTest::addColumn<int>("threads");
        QTest::addColumn<double>("readings");
        QTest::newRow("it is kept") << 2000 << 4200 << 3 << 1.01;
        QTest::newRow("once for the jobs and once for the readers") << 64 << 500'000 << 1 << 2.1;
        // A thread that the system holds up may find its tiles gone. Without sharing, each channel reads it
        // all.
        QTest::newRow("and little more on several threads") << 64 << 500'000 << 3 << 4.0;
    }

    void aFileIsReadOnce() {
        QFETCH(int, channels);
        QFETCH(int, samples);
        QFETCH(int, threads);
        QFETCH(double, readings);
        const std::vector<SampleSource> sources = rig(channels, samples);
        CpuBackend backend(threads);
        const double before = bytesRead();
        if (before == 0 || QSysInfo::kernelType() != "linux")
            QSKIP("The system does not count the bytes that are read.");
        forEach(sources, threads, [&](size_t index, Pass& pass, const Control& own) {
            runFrames(pass.through(backend), spectrumOf(sources[index], 4096), own);
            const BlockReader reader(sources[index]);
            std::vector<double> values(2100);
            for (int64_t first = 0; first + 2100 <= samples; first += 2100)
                reader.readValues(first, values);
        });
        const double counted = (bytesRead() - before) / (4.0 * channels * samples);
        QVERIFY2(counted >= 1 && counted < readings, qPrintable(QString::number(counted)));
    }

    void aReaderThatHoldsALockGoesOn() {
        const std::vector<SampleSource> sources = rig(2, 13'000'000);
        std::mutex shared;
        std::atomic<int> done = 0;
        forEach(sources, 2, [&](size_t index, Pass&, const Control&) {
            const std::scoped_lock lock(shared);
            std::vector<double> values(100'000);
            for (int64_t first = 0; first < 4'000'000 && index == 0; first += 100'000)
                BlockReader(sources[index]).readValues(first, values);
            ++done;
        });
        QCOMPARE(done, 2);
    }
};

QTEST_GUILESS_MAIN(PassTest)
#include "pass_test.moc"
