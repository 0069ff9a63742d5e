// `process` against textbook recursions in long double, on the back end that subject.h chooses.

#include "core/calculator/calculator.h"
#include "core/compute/processed.h"
#include "core/compute/recipe.h"
#include "core/compute/verifying_backend.h"
#include "core/dsp/iir.h"
#include "tests/conformance/subject.h"
#include "tests/reference/reference.h"
#include "tests/support/scratch.h"

#include <numbers>
#include <random>

using namespace sidelobe;
using reference::Number;

namespace {

using Real = long double;
using Signal = std::vector<Number>;

constexpr Real pi = std::numbers::pi_v<Real>;
constexpr int64_t smallCell = 2 * processTile;

/// In direct form, with the coefficients of 1, 1/z and 1/z^2.
Signal biquad(const Signal& x, std::array<Real, 3> above, std::array<Real, 3> below) {
    Signal y(x.size());
    for (size_t n = 0; n < x.size(); ++n) {
        Number sum = above[0] * x[n];
        for (size_t lag = 1; lag <= std::min<size_t>(n, 2); ++lag)
            sum += above[lag] * x[n - lag] - below[lag] * y[n - lag];
        y[n] = sum / below[0];
    }
    return y;
}

/// Of an even order.
Signal plainButterworth(Signal x, double edge, int order, bool highpass) {
    const Real k = std::tan(pi * edge);
    for (int pair = 0; pair < order / 2; ++pair) {
        const Real damping = 2 * k * std::sin(pi * (2 * pair + 1) / (2 * order));
        x = biquad(x, highpass ? std::array<Real, 3>{1, -2, 1} : std::array{k * k, 2 * k * k, k * k},
                   {1 + damping + k * k, 2 * (k * k - 1), 1 - damping + k * k});
    }
    return x;
}

Signal plainNotches(Signal x, std::span<const double> frequencies, double width) {
    const Real k = std::tan(pi * width);
    for (const double frequency : frequencies) {
        const Real middle = -2 * std::cos(2 * pi * frequency);
        x = biquad(x, {1, middle, 1}, {1 + k, middle, 1 - k});
    }
    return x;
}

bool isMissing(Number value) {
    return !std::isfinite(value.real()) || !std::isfinite(value.imag());
}

/// Infinite if only one of two samples is missing.
double worstError(const Signal& values, const Signal& expected) {
    Real worst = 0;
    for (size_t n = 0; n < expected.size(); ++n) {
        if (isMissing(values.at(n)) != isMissing(expected[n]))
            return HUGE_VAL;
        worst = isMissing(expected[n]) ? worst : std::max(worst, std::abs(values[n] - expected[n]));
    }
    return double(worst);
}

/// Gives `next` each real sample that is not missing.
template <class Next>
Signal plainRun(Signal x, Next next) {
    for (Number& value : x)
        value = isMissing(value) ? NAN : next(value.real());
    return x;
}

/// One sample, a few across the edge of a cell, and more than a whole cell.
Signal withGaps(Signal x) {
    x.at(700) = HUGE_VALL;
    std::fill_n(x.begin() + 3 * smallCell - 5, 10, NAN);
    std::fill_n(x.begin() + 6 * smallCell - 100, smallCell + 1500, NAN);
    return x;
}

} // namespace

class ProcessorsTest : public QObject {
    Q_OBJECT
    testing::Scratch scratch;
    testing::Subject subject;
    int files = 0;

    reference::StoredSignal stored(const Signal& signal, NumberType type, bool complex) {
        ++files;
        return reference::store(scratch.path("signal " + std::to_string(files)), signal, {type}, complex, 1,
                                1 + files % 2);
    }

    static Signal valuesOn(Backend& backend, const SamplesJob& job) {
        std::vector<double> out(job.resultSize(), -7);
        backend.samples(job, out, {});
        Signal values;
        for (size_t at = 0; at < out.size(); at += job.source.parts())
            values.emplace_back(out[at], job.source.complex ? out[at + 1] : 0);
        return values;
    }

    Signal valuesOf(const SampleSource& source) {
        return valuesOn(subject.backend(), {source, 0, source.sampleCount()});
    }

    /// As the calculator would set it up, and with many checkpoints.
    std::array<SampleSource, 2> bothWays(const Processor& processor, const SampleSource& input) {
        return {processed(subject.backend(), processor, input).source,
                processedInCells(subject.backend(), processor, input, smallCell).source};
    }

    double errorOf(const Processor& processor, const SampleSource& input, const Signal& expected) {
        double worst = 0;
        for (const SampleSource& source : bothWays(processor, input))
            worst = std::max(worst, worstError(valuesOf(source), expected));
        return worst;
    }

private slots:
    void initTestCase() { subject.requireUsable(); }

    void filtersMatchTheDirectForm() {
        for (const bool complex : {false, true}) {
            const auto x = stored(reference::testSignal(140001, complex, 1), NumberType::I16, complex);
            for (const auto& [edge, order] :
                 {std::pair{0.2, 2}, {0.499, 4}, {0.02, 12}, {5e-4, 4}, {2e-5, 2}}) {
                QCOMPARE_LT(errorOf(butterworthLowpass(edge, order).finish(), x.source,
                                    plainButterworth(x.values, edge, order, false)),
                            1e-11);
                QCOMPARE_LT(errorOf(butterworthHighpass(edge, order).finish(), x.source,
                                    plainButterworth(x.values, edge, order, true)),
                            1e-11);
            }
        }
    }

    void aFilterMayHaveEverySection() {
        const auto x = stored(reference::testSignal(40000, false, 2), NumberType::F32, false);
        std::vector<double> frequencies(maxSections);
        for (size_t at = 0; at < frequencies.size(); ++at)
            frequencies[at] = double(at + 1) * 50 / 51200;
        QCOMPARE_LT(errorOf(notches(frequencies, 1.0 / 51200).finish(), x.source,
                            plainNotches(x.values, frequencies, 1.0 / 51200)),
                    1e-11);
    }

    void anyLengthAndEncodingWillDo() {
        const std::array<int64_t, 7> counts{
            1, 2, 9, processTile, processTile + 1, smallCell, 2 * smallCell + 1};
        for (int type = 0; type <= int(NumberType::F64); ++type) {
            const bool complex = type % 2 == 0;
            const auto x = stored(reference::testSignal(counts[type % counts.size()], complex, 3),
                                  NumberType(type), complex);
            QCOMPARE_LT(errorOf(butterworthHighpass(0.01, 4).finish(), x.source,
                                plainButterworth(x.values, 0.01, 4, true)),
                        1e-13);
        }
    }

    void aSmallSignalOnALargeOffsetKeepsItsDigits() {
        Signal signal = reference::testSignal(60000, false, 4);
        for (Number& value : signal)
            value += 1e9;
        const auto x = stored(signal, NumberType::F64, false);
        signal = x.values;
        for (Number& value : signal)
            value -= 1e9;
        signal = plainButterworth(signal, 0.001, 4, true);
        // The step at the start has died by the middle.
        for (const SampleSource& source : bothWays(butterworthHighpass(0.001, 4).finish(), x.source))
            QCOMPARE_LT(worstError(valuesOn(subject.backend(), {source, 30000, 30000}),
                                   {signal.begin() + 30000, signal.end()}),
                        1e-12);
    }

    void aFilterGivesNothingThatAGapCouldHaveChanged() {
        Signal signal = reference::testSignal(60000, false, 5);
        for (size_t n = 0; n < signal.size(); ++n)
            signal[n] = 100 + signal[n].real() / 2 + std::sin(0.003L * Real(n)) / 2;
        const Signal expected = plainButterworth(signal, 0.002, 4, false);
        const auto x = stored(withGaps(signal), NumberType::F64, false);
        for (const SampleSource& source : bothWays(butterworthLowpass(0.002, 4).finish(), x.source)) {
            const Signal values = valuesOf(source);
            for (size_t n = 0; n < values.size(); ++n)
                QVERIFY(isMissing(values[n]) ||
                        (!isMissing(x.values[n]) && std::abs(values[n] - expected[n]) < 2e-4));
            for (const int64_t n :
                 {int64_t(699), 2 * smallCell, 5 * smallCell, 9 * smallCell, int64_t(59999)})
                QVERIFY(!isMissing(values[n]));
        }
    }

    void aSumCountsAllEarlierSamples() {
        const auto z = stored(reference::testSignal(100001, true, 6), NumberType::I24, true);
        Signal sums(z.values.size());
        std::exclusive_scan(z.values.begin(), z.values.end(), sums.begin(), Number());
        // The sums reach 10^4, where a double has steps of 2e-12.
        QCOMPARE_LT(errorOf(runningSum(), z.source, sums), 3e-11);
        QVERIFY(!processed(subject.backend(), runningSum(), z.source).metGaps);

        const auto x = stored(withGaps(reference::testSignal(70000, false, 7)), NumberType::F64, false);
        Real sum = 0;
        QCOMPARE_LT(errorOf(runningSum(), x.source,
                            plainRun(x.values, [&](Real value) { return std::exchange(sum, sum + value); })),
                    3e-11);
        QVERIFY(processed(subject.backend(), runningSum(), x.source).metGaps);
    }

    void anAngleIsUnwrapped() {
        Signal phase(100001);
        Signal wrapped(phase.size());
        for (size_t n = 0; n < phase.size(); ++n) {
            phase[n] = Real(n) + 2000 * std::sin(1e-3L * Real(n));
            wrapped[n] = std::remainder(phase[n].real(), 2 * pi);
        }
        QCOMPARE_LT(errorOf(unwrapper(), stored(wrapped, NumberType::F64, false).source, phase), 1e-9);
    }

    void aDetectorHoldsItsPeak() {
        Signal signal = reference::testSignal(70000, false, 8);
        signal[5000] = 40;
        signal[40000] = 3;
        const auto x = stored(withGaps(signal), NumberType::F32, false);
        for (const double fade : {1.0, 0.9999, 0.9, 0.0}) {
            Signal expected = x.values;
            Real peak = 0;
            for (Number& value : expected) {
                peak = std::max(fade * peak, isMissing(value) ? 0 : value.real());
                value = isMissing(value) ? NAN : peak;
            }
            QCOMPARE_LT(errorOf(peakDetector(fade), x.source, expected), 1e-11);
        }
    }

    void aLatchKeepsItsLastDecision() {
        Signal signal(100000);
        std::mt19937 random(9);
        for (size_t n = 3; n < signal.size(); n += 1 + random() % (n < 3000 ? 20 : 15000))
            signal[n] = random() % 2 == 0 ? 1 : -1;
        const auto x = stored(withGaps(signal), NumberType::F32, false);
        Real held = 0;
        QCOMPARE(errorOf(latch(), x.source,
                         plainRun(x.values, [&](Real value) { return held = value != 0 ? value : held; })),
                 0.0);
    }

    void aSampleDoesNotDependOnTheRangeAskedFor() {
        const auto x = stored(reference::testSignal(200000, false, 10), NumberType::I16, false);
        for (const char* text : {"butter_bandpass(x, 100, 900, 3)", "notch(x, 50, 1, 3)",
                                 "delay(aweight(delay(x, 0.1)), -0.01001)",
                                 "integrate(notch(lowpass(x, 2k), 50, 1))", "pm(x)", "peak_hold(x, 0.1)"}) {
            const SampleSource source =
                calculate(subject.backend(), text, {{"x", {.source = x.source, .rateHz = 51200}}})
                    .channel->source;
            const Signal whole = valuesOf(source);
            for (const int64_t first : {0, 32700, 65536, 131071, 199000})
                QVERIFY2(worstError(valuesOn(subject.backend(), {source, first, 1000}),
                                    {whole.begin() + first, whole.begin() + first + 1000}) == 0,
                         text);
        }
    }

    void aQuickFilterIsEnteredAfterHoursWithoutAPass() {
        const int64_t first = int64_t(48000) * 3600 * 100;
        const Channel grid{.source = recipeSource({MapStep{{{Op::Index}}}}, false, first + 100),
                           .rateHz = 48000};
        const SampleSource source =
            calculate(subject.backend(), "butter_lowpass(cos(2*pi*1500*t), 1500, 4)", {{"x", grid}})
                .channel->source;
        // At its edge, the filter is 3 dB down and lags by 45 degrees for each pole.
        const Signal values = valuesOn(subject.backend(), {source, first, 100});
        for (int n = 0; n < 100; ++n)
            QVERIFY(std::abs(values[n] + std::cos(2 * pi * n / 32) / std::sqrt(2.0L)) < 1e-7);
    }

    void framesReadAProcessedChannel() {
        const auto x = stored(reference::testSignal(50000, false, 11), NumberType::I16, false);
        const Signal expected = plainButterworth(x.values, 0.1, 2, true);
        for (const SampleSource& source : bothWays(butterworthHighpass(0.1, 2).finish(), x.source)) {
            FramesJob job{.source = source, .window = std::vector<double>(256, 1), .grid = {20005, 500, 57}};
            job.outputs = {{Pool::Mean, {0, 57}, evenEdges(0, 129, 129)}};
            QCOMPARE_LE(reference::framesError(job, expected, runFrames(subject.backend(), job)),
                        errorLimit(256, job.precision));
        }
    }

    /// With so little memory, the GPU takes each run in many pieces.
    void chainsPassTheCrossCheckInLittleMemory() {
        testing::Subject small(16 << 20);
        std::vector<double> noise(1'200'000);
        std::mt19937 random(12);
        for (double& value : noise)
            value = double(random()) * 0x1p-31;
        std::fill_n(noise.begin() + 600'000, 3000, NAN);
        std::fill_n(noise.begin() + 800'000, 200'000, 0);
        const Channel x = scratch.channel(noise, false, 48000);
        for (const char* text :
             {"rms(integrate(butter_highpass(x, 5, 2)))", "rms(notch(shift(x, 1k), 50, 1, 2))",
              "mean(schmitt(peak_hold(cweight(x), 1e-4), 0.3, 0.9))", "rms(integrate(lowpass(x, 300)))"}) {
            VerifyingBackend verifier(small.backend(), subject.engine().backend(BackendChoice::Cpu));
            QVERIFY2(calculate(verifier, text, {{"x", x}}).value.real() > 0, text);
            QVERIFY2(verifier.worst().agrees(),
                     qPrintable(QString("%1: %2").arg(text).arg(verifier.worst().error)));
        }
    }

    void aBadProcessorIsRefused() {
        const SampleSource x = stored(reference::testSignal(10, false, 13), NumberType::F32, false).source;
        for (const ProcessStep& step : {ProcessStep{runningSum()}, ProcessStep{{}, {smallCell, processTile}},
                                        ProcessStep{runningSum(), {1000}, std::vector<double>(4)}})
            QVERIFY_THROWS_EXCEPTION(std::invalid_argument, valuesOf(recipeSource({step, {x}}, false, 10)));
    }
};

QTEST_GUILESS_MAIN(ProcessorsTest)
#include "processors_test.moc"
#include <numeric>
#include <utility>
