// `map` and `filter` against plain evaluators in long double, on the back end that subject.h chooses.

#include "core/calculator/calculator.h"
#include "core/compute/recipe.h"
#include "core/compute/verifying_backend.h"
#include "tests/conformance/random_expression.h"
#include "tests/conformance/subject.h"
#include "tests/reference/reference.h"
#include "tests/reference/wrong_backend.h"
#include "tests/support/scratch.h"

using namespace sidelobe;
using reference::Number;

namespace {

constexpr std::array bothPrecisions{Precision::Single, Precision::Double};

Number reflectedAt(const std::vector<Number>& values, int64_t index) {
    const int64_t count = std::ssize(values);
    while (index < 0 || index >= count)
        index = index < 0 ? -1 - index : 2 * count - 1 - index;
    return values[index];
}

Number convolutionAt(const ConvolveStep& step, const std::vector<Number>& values, int64_t output) {
    Number sum;
    for (int64_t k = 0; k < step.tapCount(); ++k)
        sum += reflectedAt(values, output * step.down + step.delay - k) *
               (step.complexTaps ? Number(step.taps[2 * k], step.taps[2 * k + 1]) : Number(step.taps[k]));
    return sum;
}

ConvolveStep randomFilter(int64_t taps, bool complex, int64_t down) {
    std::mt19937 random(taps);
    ConvolveStep step{std::vector<double>(taps * (complex ? 2 : 1)), complex, taps / 3, down};
    for (double& tap : step.taps)
        tap = std::normal_distribution()(random) / std::sqrt(4.0 * double(taps));
    return step;
}

SampleSource filtered(const SampleSource& input, const ConvolveStep& step) {
    return recipeSource({step, {input}}, input.complex || step.complexTaps,
                        (input.sampleCount() + step.down - 1) / step.down);
}

} // namespace

class RecipesTest : public QObject {
    Q_OBJECT
    testing::Scratch scratch;
    testing::Subject subject;
    int files = 0;

    reference::StoredSignal stored(const std::vector<Number>& signal, NumberType type, bool complex,
                                   long double amplitude = 1) {
        ++files;
        return reference::store(scratch.path("signal " + std::to_string(files)), signal, {type}, complex,
                                amplitude, 1 + files % 2);
    }

    static std::vector<Number> valuesOn(Backend& backend, const SamplesJob& job) {
        std::vector<double> out(job.resultSize(), -7);
        backend.samples(job, out, {});
        std::vector<Number> values;
        for (size_t at = 0; at < out.size(); at += job.source.parts())
            values.emplace_back(out[at], job.source.complex ? out[at + 1] : 0);
        return values;
    }

    std::vector<Number> valuesOf(const SampleSource& source, Precision precision = Precision::Double) {
        return valuesOn(subject.backend(), {source, 0, source.sampleCount(), precision});
    }

    SampleSource derive(const std::string& text, const NamedChannels& names) {
        return calculate(subject.backend(), text, names).channel->source;
    }

    /// At about 400 outputs, the first and the last among them.
    void checkFilter(const reference::StoredSignal& input, const ConvolveStep& step,
                     long double amplitude = 1) {
        const SampleSource source = filtered(input.source, step);
        const int64_t last = source.sampleCount() - 1;
        std::map<int64_t, Number> expected;
        for (int64_t point = 0; point <= 400; ++point)
            expected[last * point / 400] = convolutionAt(step, input.values, last * point / 400);
        for (const Precision precision : bothPrecisions) {
            const std::vector<Number> values = valuesOf(source, precision);
            for (const auto& [at, value] : expected) {
                const auto error = double(std::abs(values[at] - value) / amplitude);
                QVERIFY2(
                    error <= errorLimit(filterBlocksOf(source).size, precision),
                    qPrintable(QString("error %1 at %2, %3 taps").arg(error).arg(at).arg(step.tapCount())));
            }
        }
    }

private slots:
    void initTestCase() { subject.requireUsable(); }

    void randomExpressionsMatchAPlainEvaluator() {
        constexpr int64_t count = 1100;
        const auto a = stored(reference::testSignal(count, false, 1), NumberType::I16, false);
        const auto z = stored(reference::testSignal(count, true, 2), NumberType::F32, true);
        std::vector<double> b(count);
        for (int64_t n = 0; n < count; ++n)
            b[n] = std::cos(double(n * n));
        const NamedChannels names{{"a", {.source = a.source, .rateHz = 1000}},
                                  {"b", {.source = memorySource(b, false), .rateHz = 1000}},
                                  {"z", {.source = z.source, .rateHz = 1000}}};
        int compared = 0;
        constexpr unsigned expressions = 300;
        for (unsigned seed = 0; seed < expressions; ++seed) {
            const testing::Expression expression = testing::RandomExpressions(seed).make(1 + int(seed % 5));
            const SampleSource source = derive(expression.text + " + 0*a", names);
            QVERIFY2(source.complex == expression.complex, expression.text.c_str());
            const std::vector<Number> values = valuesOf(source);
            for (int64_t n = 0; n < count; n += 11) {
                testing::Point point{a.values[n].real(), b[n], z.values[n], 1.0L * n, n / 1000.0L};
                const Number expected = expression.at(point);
                compared += point.touchy ? 0 : 1;
                QVERIFY2(point.touchy || std::abs(values[n] - expected) <= 1e-9 * (1 + std::abs(expected)),
                         qPrintable(QString("%1 at %2").arg(expression.text.c_str()).arg(n)));
            }
        }
        QVERIFY(compared > 80 * int(expressions));
    }

    void aMapReadsEveryEncoding() {
        for (int type = 0; type <= int(NumberType::F64); ++type) {
            for (const bool complex : {false, true}) {
                const auto x = stored(reference::testSignal(9001, complex, 3), NumberType(type), complex);
                QVERIFY(reference::l2Error(valuesOf(x.source), x.values) < 1e-15);
                QVERIFY(reference::l2Error(valuesOf(derive("(x + x) / 2", {{"x", {.source = x.source}}})),
                                           x.values) < 1e-15);
            }
        }
    }

    void aMapMayUseEveryRegister() {
        const auto x = stored(reference::testSignal(700, false, 4), NumberType::F64, false);
        MapStep map{{{Op::Load}}, {maxRegisters - 1, 0}};
        for (uint8_t target = 1; target < maxRegisters; ++target)
            map.code.push_back({Op::Add, target, uint8_t(target - 1), 0});
        const std::vector<Number> values = valuesOf(recipeSource({map, {x.source}}, false, 700));
        for (size_t n = 0; n < values.size(); ++n)
            QVERIFY(std::abs(values[n] - x.values[n] * 48.0L) < 1e-12);
    }

    void phaseIsExactAfterTenHours() {
        const int64_t rate = 20'000'000;
        const int64_t first = rate * 36000;
        const Channel grid{.source = recipeSource({MapStep{{{Op::Index}}}}, false, first + 100),
                           .rateHz = rate};
        const SampleSource tone = derive("exp(j * (2*pi*1234567*t + 0.5))", {{"x", grid}});
        const std::vector<Number> values = valuesOn(subject.backend(), {tone, first, 100});
        for (int64_t n = 0; n < 100; ++n) {
            const auto turns = static_cast<long double>((first + n) * 1234567 % rate) / rate;
            QVERIFY(std::abs(values[n] - std::polar(1.0L, 2 * std::acos(-1.0L) * turns + 0.5L)) < 1e-7);
        }
    }

    void aSummaryLeavesOutWhatIsNotFinite() {
        for (const bool complex : {false, true}) {
            std::vector<Number> signal = reference::testSignal(300001, complex, 5);
            signal[7] = NAN;
            signal[200000] = -HUGE_VALL;
            const auto x = stored(signal, NumberType::F32, complex, 3);
            std::array<long double, summary::Fields> expected{0, 0, 0, 0, 9, -9};
            for (const Number& value : std::span(x.values).subspan(3)) {
                if (!std::isfinite(std::abs(value)))
                    continue;
                expected = {expected[0] + 1,
                            expected[1] + value.real(),
                            expected[2] + value.imag(),
                            expected[3] + std::norm(value),
                            std::min(expected[4], value.real()),
                            std::max(expected[5], value.real())};
            }
            std::array<double, summary::Fields> fields{};
            subject.backend().samples({x.source, 3, 299998, Precision::Single, true}, fields, {});
            for (int field = 0; field < summary::Fields; ++field)
                QVERIFY(std::abs(fields[field] - expected[field]) <= 1e-11 * (1 + std::abs(expected[field])));
        }
    }

    void aSummaryOfFullScaleIntegersIsExact() {
        const std::vector<int16_t> numbers(100001, INT16_MIN);
        SampleSource source = interleavedSource(scratch.write("lowest", std::as_bytes(std::span(numbers))),
                                                {NumberType::I16}, false, 0, 100001);
        source.gain = 0x1p-14;
        std::array<double, summary::Fields> fields{};
        subject.backend().samples({source, 1, 100000, Precision::Single, true}, fields, {});
        QVERIFY((fields == std::array<double, summary::Fields>{1e5, -2e5, 0, 4e5, -2, -2}));
    }

    void filtersMatchTheDirectSum() {
        for (const bool complex : {false, true}) {
            const auto x = stored(reference::testSignal(30011, complex, 6), NumberType::I16, complex);
            for (const bool complexTaps : {false, true})
                for (const auto& [taps, down] :
                     {std::pair{1, 1}, {64, 1}, {257, 7}, {1001, 1}, {1500, 3}, {31, 2000}})
                    checkFilter(x, randomFilter(taps, complexTaps, down));
        }
    }

    void aFilterMayBeLongerThanItsInput() {
        for (const int64_t count : {1, 2, 77})
            checkFilter(stored(reference::testSignal(count, false, 7), NumberType::F64, false),
                        randomFilter(301, false, 1));
    }

    void filteringDoesNotDependOnTheUnit() {
        for (const long double amplitude : {1e-30L, 1e30L}) {
            std::vector<Number> signal = reference::testSignal(5000, false, 8);
            for (Number& value : signal)
                value *= amplitude;
            checkFilter(stored(signal, NumberType::F64, false), randomFilter(101, false, 1), amplitude);
        }
    }

    void aSmallSignalOnALargeOffsetKeepsItsDigits() {
        for (const bool complex : {false, true}) {
            std::vector<Number> signal = reference::testSignal(9000, complex, 17);
            for (Number& value : signal)
                value += Number(1e6, complex ? -3e6 : 0);
            for (const int64_t taps : {101, 1500}) {
                const auto x = stored(signal, NumberType::F64, complex);
                const ConvolveStep step = randomFilter(taps, complex, 1);
                const std::vector<Number> values = valuesOf(filtered(x.source, step), Precision::Single);
                for (int64_t at = 0; at < 9000; at += 97)
                    QVERIFY(std::abs(values[at] - convolutionAt(step, x.values, at)) < 1e-5);
            }
        }
    }

    void aGapSpoilsOnlyWhatTheTapsReach() {
        for (const bool complex : {false, true}) {
            std::vector<Number> signal = reference::testSignal(9000, complex, 9);
            signal[0] = signal[1500] = NAN;
            signal[1900] = signal[5000] = HUGE_VALL;
            const auto x = stored(signal, NumberType::F32, complex);
            const ConvolveStep step = randomFilter(300, false, complex ? 3 : 1);
            const std::vector<Number> exact = valuesOf(filtered(x.source, step));
            const std::vector<Number> single = valuesOf(filtered(x.source, step), Precision::Single);
            for (int64_t at = 0; at < std::ssize(exact); ++at) {
                const Number expected = convolutionAt(step, x.values, at);
                if (std::isfinite(std::abs(expected)))
                    QVERIFY(std::abs(exact[at] - expected) < 1e-14 && std::abs(single[at] - expected) < 4e-6);
                else
                    QVERIFY(std::isnan(exact[at].real()) && std::isnan(single[at].real()));
            }
        }
    }

    void silenceStaysSilent() {
        std::vector<Number> signal = reference::testSignal(8000, false, 10);
        std::fill(signal.begin(), signal.begin() + 4200, 0);
        const SampleSource source =
            filtered(stored(signal, NumberType::F32, false).source, randomFilter(9, false, 1));
        QCOMPARE(double(valuesOf(source, Precision::Single)[100].real()), 0.0);
    }

    void resamplingMatchesTheDirectSum() {
        for (const bool complex : {false, true}) {
            const auto x = stored(reference::testSignal(20000, complex, 11), NumberType::I24, complex);
            for (const Polyphase& shape : {Polyphase{160, 147, 160, 10}, {1'000'003, 1'700'001, 16, 6}}) {
                const ResampleStep step{shape, randomFilter((shape.phases + 1) * shape.width, false, 1).taps};
                const int64_t count = 20000 * shape.up / shape.down;
                const std::vector<Number> values = valuesOf(recipeSource({step, {x.source}}, complex, count));
                for (int64_t at = 0; at < count; ++at) {
                    const long double phase = 1.0L * (at * shape.down % shape.up) * shape.phases / shape.up;
                    const auto row = int64_t(phase);
                    Number expected;
                    for (int tap = 0; tap < shape.width; ++tap)
                        expected +=
                            reflectedAt(x.values, at * shape.down / shape.up + tap + 1 - shape.width / 2) *
                            (step.taps[row * shape.width + tap] * (1 - (phase - row)) +
                             step.taps[(row + 1) * shape.width + tap] * (phase - row));
                    QVERIFY(std::abs(values[at] - expected) < 1e-14);
                }
            }
        }
    }

    void aJoinLaysItsInputsEndToEnd() {
        for (const bool complex : {false, true}) {
            const auto head = stored(reference::testSignal(700, complex, 14), NumberType::F64, complex);
            const auto body = stored(reference::testSignal(90001, complex, 15), NumberType::I16, complex);
            std::vector<Number> expected(head.values.begin() + 3, head.values.end());
            expected.insert(expected.end(), body.values.begin(), body.values.end());
            expected.insert(expected.end(), head.values.begin(), head.values.end() - 2);
            const SampleSource joined = recipeSource({JoinStep{3}, {head.source, body.source, head.source}},
                                                     complex, std::ssize(expected));
            QVERIFY(reference::l2Error(valuesOf(joined), expected) < 1e-15);
            // A step above it takes a range inside one input without a copy.
            const SampleSource copied =
                recipeSource({copyStep(complex), {joined}}, complex, std::ssize(expected));
            for (const int64_t first : {0, 600, 5000, 90600, 90800}) {
                const std::vector<Number> part(expected.begin() + first, expected.begin() + first + 200);
                for (const SampleSource& source : {joined, copied})
                    QVERIFY(reference::l2Error(valuesOn(subject.backend(), {source, first, 200}), part) <
                            1e-15);
            }
        }
    }

    void aSampleDoesNotDependOnTheRangeAskedFor() {
        const auto x = stored(reference::testSignal(200000, false, 12), NumberType::I16, false);
        const SampleSource source = derive("diff(abs(resample(band(x, 3k, 5k), 1700)))",
                                           {{"x", {.source = x.source, .rateHz = 48000}}});
        const std::vector<Number> whole = valuesOf(source, Precision::Single);
        for (const int64_t first : {int64_t(0), int64_t(1234), source.sampleCount() - 500})
            QVERIFY(std::ranges::equal(valuesOn(subject.backend(), {source, first, 500}),
                                       std::span(whole).subspan(first, 500)));
    }

    void framesReadADerivedChannel() {
        const auto x = stored(reference::testSignal(12000, false, 13), NumberType::I16, false);
        const ConvolveStep step = randomFilter(40, true, 2);
        std::vector<Number> expected(6000);
        for (int64_t at = 0; at < 6000; ++at)
            expected[at] = convolutionAt(step, x.values, at) * -3.0L;
        FramesJob job{
            .source = filtered(x.source, step), .window = std::vector<double>(256, 1), .grid = {5, 100, 57}};
        job.source.gain = -3;
        job.outputs = {{Pool::Mean, {0, 57}, evenEdges(0, 256, 256)}};
        for (const Precision precision : bothPrecisions) {
            job.precision = precision;
            QVERIFY(reference::framesError(job, expected, runFrames(subject.backend(), job)) <=
                    errorLimit(256, precision));
        }
    }

    /// With so little memory, the GPU takes every step in many pieces, and keeps no channel resident.
    void aLongChainPassesTheCrossCheckInLittleMemory() {
        testing::Subject small(16 << 20);
        std::vector<double> noise(2'200'000);
        std::mt19937 random(14);
        for (double& value : noise)
            value = double(random()) * 0x1p-31;
        const Channel x = scratch.channel(noise, false, 48000);
        VerifyingBackend verifier(small.backend(), subject.engine().backend(BackendChoice::Cpu));
        const Calculated made =
            calculate(verifier, "fm(resample(band(x - mean(x), 1k, 1.4k), 700)) > 0", {{"x", x}});
        FramesJob job{
            .source = made.channel->source, .window = std::vector<double>(64, 1), .grid = {0, 64, 500}};
        job.outputs = {{Pool::Mean, {0, 500}, evenEdges(0, 33, 33)}};
        runFrames(verifier, job);
        QVERIFY2(verifier.worst().agrees(), qPrintable(QString::number(verifier.worst().error)));
    }

    void theCrossCheckCatchesEachMistake() {
        const auto x = stored(reference::testSignal(5000, false, 15), NumberType::F32, false);
        Backend& cpu = subject.engine().backend(BackendChoice::Cpu);
        for (const char* text : {"x * x", "lowpass(x, 0.3)"}) {
            const SampleSource source = derive(text, {{"x", {.source = x.source}}});
            for (const char* mistake : reference::mistakes) {
                for (const bool summarise : {false, true}) {
                    reference::WrongBackend wrong(subject.backend(), mistake);
                    VerifyingBackend verifier(wrong, cpu);
                    valuesOn(verifier, {source, 0, 5000, Precision::Single, summarise});
                    QVERIFY2(!verifier.worst().agrees(), mistake);
                }
            }
        }
    }

    void aBadRecipeIsRefused() {
        const SampleSource x = stored(reference::testSignal(10, false, 16), NumberType::F32, false).source;
        for (const MapStep& map :
             {MapStep{{{Op::Sqrt}}}, MapStep{{{Op::Load, 0, 1}}}, MapStep{{{Op::Load, 0, 0, 0, 1}}}})
            QVERIFY_THROWS_EXCEPTION(std::invalid_argument, valuesOf(recipeSource({map, {x}}, false, 10)));
    }
};

QTEST_GUILESS_MAIN(RecipesTest)
#include "recipes_test.moc"
