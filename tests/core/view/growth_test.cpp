// A scan that goes on from snapshot to snapshot gives what one pass over the finished file does.

#include "core/calculator/calculator.h"
#include "core/cpu/cpu_backend.h"
#include "core/io/follower.h"
#include "core/view/channel_view.h"
#include "core/view/survey.h"
#include "tests/support/scratch.h"

#include <QTest>

#include <fstream>
#include <random>

using namespace sidelobe;

namespace {

/// A file of noise on an offset, with a knock at the end of every other piece, and some holes and gaps.
class GrowingFile {
public:
    explicit GrowingFile(const Path& path) : path_(path), follower_(path, {{"rate", "1k"}}) {}

    Channel grow() {
        const size_t longest = random_() % 4 == 0 ? 60'000 : 3000;
        std::vector<float> piece(1 + random_() % longest);
        std::ranges::generate(piece, [&] { return std::normal_distribution<float>(3, 0.1F)(random_); });
        piece.back() += ++pieces_ % 2 == 0 ? 50 : 0;
        if (pieces_ % 7 == 0)
            std::fill_n(piece.begin(), pieces_ % 14 == 0 ? piece.size() / 2 : 1, NAN);
        std::ofstream(path_, std::ios::binary | std::ios::app)
            .write(reinterpret_cast<const char*>(piece.data()),
                   std::streamsize(piece.size() * sizeof(float)));
        return follower_.poll()->channels.front();
    }

private:
    Path path_;
    Follower follower_;
    std::mt19937 random_{3}; // NOLINT(cert-msc32-c, cert-msc51-cpp)
    int pieces_ = 0;
};

template <class Values>
bool agree(const Values& one, const Values& other, double tolerance, double share = 0) {
    return std::ranges::equal(one, other, [=](double own, double expected) {
        return own == expected || (std::isnan(own) && std::isnan(expected)) ||
               std::abs(own - expected) <= tolerance + share * std::abs(expected);
    });
}

std::span<const float> levelsOf(const Scan& scan) {
    const Tile& tile = *scan.tiles().front();
    return {tile.levels.get(), size_t(tile.readyColumns * tile.rows())};
}

} // namespace

class GrowthTest : public QObject {
    Q_OBJECT

    testing::Scratch scratch_;
    CpuBackend cpu_{2};

private slots:
    void snapshotsEndAsOnePassDoes_data() {
        QTest::addColumn<QString>("expression");
        QTest::addColumn<bool>("byMean");
        QTest::addColumn<bool>("readsOnce");
        QTest::newRow("peak") << "x" << false << true;
        QTest::newRow("mean") << "x" << true << true;
        QTest::newRow("long filter") << "bandpass(x, 100, 102)" << false << true;
        QTest::newRow("recursive") << "butter_highpass(x, 50, 2)" << false << true;
        QTest::newRow("resampled") << "resample(x, 441)" << false << true;
        QTest::newRow("reduced") << "x - mean(x)" << false << false;
    }

    void snapshotsEndAsOnePassDoes() {
        QFETCH(QString, expression);
        QFETCH(bool, byMean);
        QFETCH(bool, readsOnce);
        GrowingFile file(scratch_.path(std::string(QTest::currentDataTag()) + ".f32"));
        const auto next = [&] {
            const Channel own = file.grow();
            return expression == "x"
                       ? own
                       : *calculate(cpu_, expression.toStdString(), {{"x", own}}, Precision::Double).channel;
        };
        const AnalysisSettings settings{.size = 128,
                                        .scale = Scale::Power,
                                        .pool = byMean ? Pool::Mean : Pool::Max,
                                        .precision = Precision::Double};
        for (int piece = 0; piece < 5 && expression != "x"; ++piece)
            file.grow();
        auto view = std::make_unique<ChannelView>(next(), settings, true);
        view->firstPass()->run(cpu_, {});
        for (int piece = 0; piece < 40; ++piece) {
            view = std::make_unique<ChannelView>(*view, next(), 2);
            if (piece > 30)
                QCOMPARE(view->firstPass()->progress() > 0.6, readsOnce);
            view->firstPass()->run(cpu_, {});
        }

        const ChannelView whole(view->channel(), settings, true);
        whole.firstPass()->run(cpu_, {});
        const Scan& own = *view->firstPass();
        const Scan& expected = *whole.firstPass();
        QVERIFY(own.plan().framesPerColumn > 1);
        QVERIFY(agree(levelsOf(own), levelsOf(expected), 0.01));
        QVERIFY(agree(own.envelope()->values, expected.envelope()->values, 1e-9));
        QCOMPARE(own.spectra()->averages, expected.spectra()->averages);
        for (const Pool pool : {Pool::Mean, Pool::Max})
            QVERIFY(agree(own.spectra()->powers[size_t(pool)], expected.spectra()->powers[size_t(pool)],
                          1e-20, 1e-5));
    }

    void theExponentialMeanFadesWithAge_data() {
        QTest::addColumn<int>("updates");
        QTest::addColumn<double>("constantSeconds");
        QTest::addColumn<double>("toneEndSeconds");
        for (const int updates : {1, 2, 7, 60}) {
            QTest::addRow("short, %d", updates) << updates << 0.1 << 11.0;
            QTest::addRow("usual, %d", updates) << updates << 0.5 << 7.3;
            QTest::addRow("long, %d", updates) << updates << 10.0 << 3.0;
        }
    }

    void theExponentialMeanFadesWithAge() {
        QFETCH(int, updates);
        QFETCH(double, constantSeconds);
        QFETCH(double, toneEndSeconds);
        constexpr int rateHz = 64'000;
        constexpr int size = 64;
        constexpr double seconds = 12;
        const Path path = scratch_.path(std::string(QTest::currentDataTag()) + ".f32");
        Follower follower(path, {{"rate", "64k"}});
        const AnalysisSettings settings{.size = size, .scale = Scale::Power};
        std::unique_ptr<ChannelView> view;
        for (int64_t update = 1, sample = 0; update <= updates; ++update) {
            // A tone of power 1/2 in the middle of bin 16, which then stops.
            std::vector<float> piece;
            for (; sample < int64_t(seconds * rateHz) * update / updates; ++sample)
                piece.push_back(double(sample) < toneEndSeconds * rateHz
                                    ? std::array{0.F, 1.F, 0.F, -1.F}.at(sample % 4)
                                    : 0);
            std::ofstream(path, std::ios::binary | std::ios::app)
                .write(reinterpret_cast<const char*>(piece.data()),
                       std::streamsize(piece.size() * sizeof(float)));
            const Channel channel = follower.poll()->channels.front();
            view = view ? std::make_unique<ChannelView>(*view, channel, constantSeconds)
                        : std::make_unique<ChannelView>(channel, settings, true, constantSeconds);
            view->firstPass()->run(cpu_, {});
        }
        const auto other = makeSpectraScan(view->channel(), wholeOf(view->channel()), settings, 1, false,
                                           true, constantSeconds);
        other->run(cpu_, {});

        const auto weightAt = [&](double time) { return std::exp((time - seconds) / constantSeconds); };
        const double expected = 0.5 * (weightAt(toneEndSeconds) - weightAt(0)) / (1 - weightAt(0));
        for (const std::shared_ptr<Scan>& scan : {view->firstPass(), other}) {
            const double power = scan->recentSpectra()->powers[size_t(Pool::Mean)][size / 4];
            QCOMPARE_LT(std::abs(10 * std::log10(power / expected)), 0.05);
            QCOMPARE_LT(std::abs(scan->spectra()->powers[size_t(Pool::Mean)][size / 4] -
                                 0.5 * toneEndSeconds / seconds),
                        1e-4);
        }
    }

    void aViewThatScrollsSkipsNothing() {
        GrowingFile file(scratch_.path("scrolled.f32"));
        const AnalysisSettings settings{.size = 128, .scale = Scale::Power};
        // So long that the first pass is too coarse for the view.
        while (file.grow().sampleCount() < 600'000) {
        }
        auto view = std::make_unique<ChannelView>(file.grow(), settings, true);
        std::shared_ptr<Envelope> envelope;
        Viewport viewport;
        int continued = 0;
        for (int piece = 0; piece < 30; ++piece) {
            auto longer = std::make_unique<ChannelView>(*view, file.grow(), 0);
            const SampleSource& source = longer->channel().source;
            const double end = durationOf(longer->channel()).high;
            viewport = longer->viewport({end - 30, end}, {0, 500}, false, 100, 50);
            const std::shared_ptr<Scan> detail = longer->detailFor(viewport);
            const std::shared_ptr<Envelope> next = envelopeFor(source, viewport.columnEdges, 1);
            if (envelope && detail && view->latestDetail()) {
                detail->goOnFrom(*view->latestDetail());
                copySettled(*next, source, *envelope, view->channel().source);
                continued += int(detail->started() && next->readyColumns > 0);
            }
            if (detail)
                detail->run(cpu_, {});
            fillEnvelopes(cpu_, {&source, 1}, {&next, 1}, {});
            envelope = next;
            view = std::move(longer);
        }
        QVERIFY2(continued > 20, qPrintable(QString::number(continued)));

        ChannelView fresh(view->channel(), settings, true);
        const std::shared_ptr<Scan> expected = fresh.detailFor(viewport);
        expected->run(cpu_, {});
        QVERIFY(agree(levelsOf(*view->latestDetail()), levelsOf(*expected), 0.01));
        const std::shared_ptr<Envelope> whole = envelopeFor(view->channel().source, viewport.columnEdges, 1);
        fillEnvelopes(cpu_, {&view->channel().source, 1}, {&whole, 1}, {});
        QVERIFY(agree(envelope->values, whole->values, 0));
    }
};

QTEST_APPLESS_MAIN(GrowthTest)
#include "growth_test.moc"
