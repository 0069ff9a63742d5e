// Lists of jobs against the long-double reference, on the back end that subject.h chooses.

#include "core/compute/cross_check.h"
#include "core/compute/fusion.h"
#include "core/compute/job_list.h"
#include "core/compute/recipe.h"
#include "tests/conformance/subject.h"
#include "tests/reference/reference.h"
#include "tests/support/scratch.h"

#include <QTest>

#include <deque>

using namespace sidelobe;
using reference::Number;
using reference::StoredSignal;

namespace {

FramesJob framesOf(const SampleSource& source, int64_t size) {
    const int64_t samples = source.sampleCount();
    FramesJob job{.source = source,
                  .grid = {1, size / 2, (samples - 1 - size) / (size / 2) + 1, samples - size},
                  .powerScale = 0.5,
                  .edgePowerScale = 0.125,
                  .envelopeEdges = evenEdges(0, samples, 7)};
    job.window = testing::lopsidedWindow(size);
    const std::vector<int64_t> rows = evenEdges(0, job.bins(), job.bins());
    job.outputs = {{Pool::Mean, {0, job.grid.count}, rows},
                   {Pool::Max, evenEdges(0, job.grid.total(), 3), rows},
                   {Pool::Min, {1, job.grid.count}, {0, 2, job.bins()}},
                   {Pool::Histogram, {2, job.grid.count}, {0, 3, job.bins()}, {-60, 40, 10}}};
    return job;
}

/// Jobs, and the checks of their results.
class List {
public:
    void add(const FramesJob& job, const std::vector<Number>& values) {
        const FramesJob& own = frames_.emplace_back(job);
        addJob(&own, [&own, &values](const Values& data) {
            return reference::framesError(own, values, {FramesLayout(own), data}) <=
                   errorLimit(own.size(), own.precision);
        });
    }

    void addPair(const StoredSignal& input, const StoredSignal& output, int64_t size) {
        const FramesJob like = framesOf(input.source, size);
        const ProductsJob& own = products_.emplace_back(ProductsJob{.sources = {input.source, output.source},
                                                                    .window = like.window,
                                                                    .grid = {1, size / 2, like.grid.count}});
        addJob(&own, [&](const Values& data) {
            return reference::productsError(own, {input.values, output.values},
                                            {ProductsLayout(own), data}) <=
                   errorLimit(own.size(), own.precision);
        });
    }

    void addSummary(const StoredSignal& channel) {
        const SamplesJob& own =
            samples_.emplace_back(SamplesJob{channel.source, 3, channel.source.sampleCount() - 3, {}, true});
        addJob(&own, [&](const Values& data) {
            long double squares = 0;
            double count = 0;
            for (const Number value : std::span(channel.values).subspan(3)) {
                squares += std::isnan(value.real()) ? 0 : std::norm(value);
                count += std::isnan(value.real()) ? 0 : 1;
            }
            return data[summary::Count] == count &&
                   std::abs(data[summary::SumOfSquares] / squares - 1) < 1e-12;
        });
    }

    /// The places of the jobs whose results are wrong.
    QList<int> run(Backend& backend, bool fuse = false) {
        for (Values& data : data_)
            std::ranges::fill(data, -7);
        reports = fuse ? runFused(backend, jobs_, {}) : backend.together(jobs_, {});
        QList<int> wrong;
        for (size_t index = 0; index < jobs_.size(); ++index)
            if (!checks_[index](data_[index]) || reports.at(index).samples != sampleCountOf(jobs_[index]))
                wrong << int(index);
        return wrong;
    }

    std::vector<JobReport> reports;

private:
    void addJob(decltype(ListedJob::job) job, std::function<bool(const Values&)> check) {
        jobs_.push_back({job, data_.emplace_back(resultSizeOf({job}))});
        checks_.push_back(std::move(check));
    }

    std::deque<FramesJob> frames_;
    std::deque<ProductsJob> products_;
    std::deque<SamplesJob> samples_;
    std::deque<Values> data_;
    std::vector<ListedJob> jobs_;
    std::vector<std::function<bool(const Values&)>> checks_;
};

} // namespace

class ListsTest : public QObject {
    Q_OBJECT
    testing::Scratch scratch;
    testing::Subject subject;
    int files = 0;

    Path newPath() { return scratch.path(std::to_string(files++)); }

    /// Channel n has the type and the parts of kind n, counted round.
    std::vector<StoredSignal> rig(int count, int64_t samples, std::vector<std::pair<Encoding, bool>> kinds,
                                  int64_t segmentRows = INT64_MAX) {
        std::vector<StoredSignal> channels;
        for (int index = 0; index < count; ++index) {
            const auto [encoding, complex] = kinds[index % kinds.size()];
            channels.push_back(reference::store(newPath(), reference::testSignal(samples, complex, index),
                                                encoding, complex, 1));
        }
        return reference::interleave(newPath(), channels, segmentRows);
    }

    static void checkAll(Backend& backend, const std::vector<StoredSignal>& channels, int64_t size = 32) {
        List list;
        for (const StoredSignal& channel : channels) {
            list.add(framesOf(channel.source, size), channel.values);
            list.addSummary(channel);
        }
        list.addPair(channels.front(), channels.back(), size);
        QCOMPARE(list.run(backend), QList<int>());
    }

private slots:
    void initTestCase() { subject.requireUsable(); }

    void everyEncoding_data() {
        QTest::addColumn<int>("type");
        for (int type = 0; type <= int(NumberType::F64); ++type)
            QTest::addRow("%d", type) << type;
    }

    void everyEncoding() {
        QFETCH(int, type);
        for (const bool complex : {false, true})
            for (const int count : {2, 19})
                checkAll(subject.backend(), rig(count, 301, {{{NumberType(type), count == 2}, complex}}));
    }

    void mixedTypesInSegments() {
        using enum NumberType;
        checkAll(subject.backend(),
                 rig(11, 1000, {{{I16}, false}, {{I16}, false}, {{F64}, true}, {{I24}, false}, {{U8}, true}},
                     170));
    }

    void gapsAndPartsThatLieApart() {
        std::vector<StoredSignal> channels = rig(5, 900, {{{NumberType::I16}, true}}, 300);
        for (StoredSignal& channel : channels) {
            SampleSource& source = channel.source;
            source.widenedFrom = std::exchange(source.encoding.type, NumberType::F32);
            source.extents.insert(source.extents.begin() + 1, {Extent::nowhere, 77});
            channel.values.insert(channel.values.begin() + 300, 77, {NAN, NAN});
        }
        for (Extent& extent : channels[2].source.extents)
            extent.byteOffset += extent.isGap() ? 0 : 2;
        channels[2].source.quadratureBytes = -2;
        for (Number& value : channels[2].values)
            value = {value.imag(), value.real()};
        checkAll(subject.backend(), channels);
    }

    void derivedChannelsAndSomeOfTheRow() {
        std::vector<StoredSignal> channels = rig(12, 700, {{{NumberType::F32}, false}});
        channels = {channels[10], channels[1], channels[3], channels[4]};
        channels[1].source = recipeSource({copyStep(false), {channels[1].source}}, false, 700);
        checkAll(subject.backend(), channels);
    }

    void fusedJobsGetTheirOwnResults() {
        const std::vector<StoredSignal> channels = rig(4, 3000, {{{NumberType::I16}, false}});
        List list;
        for (int variant = 0; variant < 4; ++variant) {
            FramesJob job = framesOf(channels[0].source, 256);
            job.powerScale *= 1 + variant;
            job.edgePowerScale /= 1 + variant;
            job.outputs.resize(4 - variant);
            job.envelopeEdges = variant == 2 ? std::vector<int64_t>()
                                             : evenEdges(100 * variant, 3000 - 50 * variant, 5 + variant);
            list.add(job, channels[0].values);
            list.addPair(channels[0], channels[variant], 256);
        }
        QCOMPARE(list.run(subject.backend(), true), QList<int>());
    }

    void rowsCrossTheBusOnce() {
        if (subject.name != "gpu")
            QSKIP("There is no bus.");
        const std::vector<StoredSignal> channels = rig(6, 20'000, {{{NumberType::I24}, false}});
        List list;
        for (const StoredSignal& channel : channels)
            list.addSummary(channel);
        QCOMPARE(list.run(subject.backend()), QList<int>());
        QCOMPARE(sumOf(list.reports).uploadedBytes, 6 * 3 * 20'000);
        QCOMPARE(list.run(subject.backend()), QList<int>());
        QCOMPARE(sumOf(list.reports).uploadedBytes, 0);
    }

    /// They span many tiles on the CPU, and do not fit the memory that the GPU is given.
    void longChannels() {
        testing::Subject small(8 << 20);
        const std::vector<StoredSignal> channels = rig(7, 100'000, {{{NumberType::F64}, true}}, 30'011);
        List list;
        list.add(framesOf(channels[0].source, 64), channels[0].values);
        list.addPair(channels[1], channels[2], 64);
        for (const StoredSignal& channel : channels)
            list.addSummary(channel);
        QCOMPARE(list.run(small.backend()), QList<int>());
        QVERIFY(double(sumOf(list.reports).uploadedBytes) <
                1.05 * double(file_size(channels[0].source.path)));
    }
};

QTEST_GUILESS_MAIN(ListsTest)
#include "lists_test.moc"
