// What the checks and the streams make of a derived channel.

#include "core/calculator/calculator.h"
#include "core/compute/recipe.h"
#include "core/compute/sample_stream.h"
#include "core/compute/verifying_backend.h"
#include "core/cpu/cpu_backend.h"
#include "core/diagnostics/compare.h"
#include "tests/reference/wrong_backend.h"

#include <QTest>

#include <atomic>
#include <random>

using namespace sidelobe;

namespace {

enum class Spoilt { Nothing, Summaries, Surveys, Results };

/// Makes a mistake in one kind of job alone.
class PartlyWrong final : public Backend {
public:
    PartlyWrong(Backend& right, Spoilt spoilt, const char* mistake)
        : right_(right), wrong_(right, mistake), spoilt_(spoilt) {}

    JobReport samples(const SamplesJob& job, std::span<double> out, const Control& control) override {
        const auto* step = job.source.recipe ? std::get_if<ProcessStep>(&job.source.recipe->step) : nullptr;
        const bool spoils =
            job.summarise ? spoilt_ == Spoilt::Summaries
                          : step != nullptr && spoilt_ == (step->surveys ? Spoilt::Surveys : Spoilt::Results);
        return (spoils ? wrong_ : right_).samples(job, out, control);
    }
    JobReport frames(const FramesJob& job, std::span<double> out, const Control& control) override {
        return right_.frames(job, out, control);
    }
    JobReport products(const ProductsJob& job, std::span<double> out, const Control& control) override {
        return right_.products(job, out, control);
    }
    JobReport transform(const TransformJob& job, const std::byte* in, std::byte* out,
                        const Control& control) override {
        return right_.transform(job, in, out, control);
    }

private:
    Backend& right_;
    reference::WrongBackend wrong_;
    Spoilt spoilt_;
};

class CountedTone final : public Supplier {
public:
    void read(int64_t first, std::span<double> out) const override {
        samplesRead += std::ssize(out);
        for (double& value : out)
            value = double(first++ % 7);
    }

    mutable std::atomic<int64_t> samplesRead = 0;
};

} // namespace

class DerivedTest : public QObject {
    Q_OBJECT
    CpuBackend cpu;
    std::vector<double> noise = std::vector<double>(140000);

    /// The expression's channel lies beneath another, as in a workspace.
    Channel derivedOn(Backend& backend, const char* text) const {
        const Channel x{.source = memorySource(noise, false), .rateHz = 48000};
        return *calculate(backend, "2 * y", {{"y", *calculate(backend, text, {{"x", x}}).channel}}).channel;
    }

    /// The verdicts of --verify and of compare.
    std::array<bool, 2> verdicts(const char* text, Spoilt spoilt, const char* mistake) {
        PartlyWrong subject(cpu, spoilt, mistake);
        const SampleRange range{100000, 120000};
        VerifyingBackend verifier(subject, cpu);
        FramesJob job{.source = derivedOn(verifier, text).source,
                      .window = std::vector<double>(64, 1),
                      .grid = {range.first, 64, 300}};
        job.outputs = {{Pool::Mean, {0, 300}, evenEdges(0, 33, 33)}};
        runFrames(verifier, job);
        // Such a channel may have been made on any back end.
        return {verifier.worst().agrees(),
                compareBackends(cpu, subject, derivedOn(cpu, text), range, {}).check.agrees()};
    }

private slots:
    void initTestCase() {
        std::mt19937 random(1);
        for (double& value : noise)
            value = double(random()) * 0x1p-31 - 0.9;
    }

    void aMistakeInsideADerivedChannelIsCaught() {
        const std::initializer_list<std::pair<const char*, Spoilt>> cases{
            {"x - mean(x)", Spoilt::Summaries},   {"integrate(x)", Spoilt::Surveys},
            {"integrate(x)", Spoilt::Results},    {"pm(x)", Spoilt::Results},
            {"notch(x, 50, 1)", Spoilt::Surveys}, {"aweight(x)", Spoilt::Results},
            {"peak_hold(x, 1)", Spoilt::Surveys}};
        for (const auto& [text, spoilt] : cases) {
            QVERIFY2((verdicts(text, Spoilt::Nothing, "") == std::array{true, true}), text);
            for (const char* mistake : reference::mistakes)
                QVERIFY2((verdicts(text, spoilt, mistake) == std::array{false, false}),
                         qPrintable(QString("%1: %2").arg(text, mistake)));
        }
    }

    void aZoomReadsOnlyWhatLiesNearIt() {
        const auto tone = std::make_shared<CountedTone>();
        const Channel x{.source = suppliedSource(tone, false, 5'000'000), .rateHz = 51200};
        for (const char* text : {"notch(x, 50, 1)", "integrate(x)", "aweight(x)"}) {
            const SampleSource source = calculate(cpu, text, {{"x", x}}).channel->source;
            tone->samplesRead = 0;
            std::vector<double> out(1000);
            cpu.samples({source, 4'900'000, 1000}, out, {});
            QCOMPARE_LT(tone->samplesRead.load(), 200'000);
        }
    }

    void aStreamGivesTheSamplesOfAJob() {
        const Channel x{.source = suppliedSource(std::make_shared<CountedTone>(), false, 4'500'000),
                        .rateHz = 48000};
        const SampleSource source =
            calculate(cpu, "butter_highpass(lowpass(x, 9k), 20, 2)", {{"x", x}}).channel->source;
        std::vector<double> whole(source.sampleCount());
        cpu.samples({source, 0, source.sampleCount()}, whole, {});
        for (const int streams : {1, 40}) {
            SampleStream stream(cpu, source, Precision::Single, source.sampleCount(), {}, streams);
            std::vector<double> part(499'999);
            for (const int64_t first : {3'500'002, 4'000'001, 7, 500'006}) {
                stream.read(first, part);
                QVERIFY(std::ranges::equal(part, std::span(whole).subspan(first, part.size())));
            }
        }
    }

    void aStreamCanBeCancelled() {
        std::stop_source stop;
        SampleStream stream(cpu, derivedOn(cpu, "aweight(x)").source, Precision::Single, 1000,
                            stop.get_token());
        stop.request_stop();
        std::vector<double> out(1000);
        QVERIFY_THROWS_EXCEPTION(Cancelled, stream.read(0, out));
    }
};

QTEST_GUILESS_MAIN(DerivedTest)
#include "derived_test.moc"
