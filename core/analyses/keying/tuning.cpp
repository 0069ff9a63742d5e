#include "core/analyses/keying/tuning.h"

#include "core/analyses/baseband.h"
#include "core/base/median.h"
#include "core/calculator/calculator.h"
#include "core/dsp/prediction/bridge.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace sidelobe {
namespace {

Scaling scalingAbout(const Overview& overview, std::complex<double> offset) {
    const double reach = overview.reachFrom(offset);
    return {offset, std::isnormal(reach) ? 1 / reach : 1};
}

/// The DC offset of a receiver, as the median of short means all over the selection. It is 0 if that is a
/// signal at 0 Hz instead, which goes away at times or is as strong as anything.
std::complex<double> restOf(Measuring& measuring, const Overview& overview) {
    constexpr int64_t cellSamples = 32;
    constexpr int64_t blockSamples = 2048;
    constexpr int64_t mostBlocks = 64;
    const SampleRange range = measuring.range();
    const Scaling scaling = scalingAbout(overview, 0);
    // Floats resolve the samples only about their middle.
    const std::complex<double> middle(overview.values[0].center(), overview.values[1].center());
    const FloatSource source(measuring.backend, measuring.channel().source, range, {middle, scaling.gain},
                             measuring.control.stop);
    FloatReader reader(source);
    std::array<std::vector<double>, 2> means;
    std::vector<double> powers;
    const int64_t step = std::max(blockSamples, range.count() / mostBlocks);
    const size_t parts = source.parts();
    for (int64_t first = range.first; first < range.end; first += step) {
        const std::span<const float> values = reader.read({first, first + blockSamples});
        for (const SampleRange stretch : reader.stretches()) {
            for (int64_t at = stretch.first; at + cellSamples <= stretch.end; at += cellSamples) {
                const auto cell = values.subspan((at - first) * parts, cellSamples * parts);
                const std::complex<float> sum = traceLoops().sumOfPairs(cell) / float(cellSamples);
                const std::complex<double> own = parts == 2 ? sum : sum.real() + sum.imag();
                const std::complex<double> mean = own + middle * scaling.gain;
                means[0].push_back(mean.real());
                means[1].push_back(mean.imag());
                const double power =
                    std::inner_product(cell.begin(), cell.end(), cell.begin(), 0.0) / cellSamples;
                powers.push_back(power - std::norm(own) + std::norm(mean));
            }
        }
    }
    if (powers.empty())
        return 0;
    const auto middleOf = [](std::vector<double> values) { return medianOf(values); };
    const std::complex<double> median(middleOf(means[0]), middleOf(means[1]));
    std::vector<double> rests(powers.size());
    for (size_t at = 0; at < powers.size(); ++at) {
        const std::complex<double> mean(means[0][at], means[1][at]);
        rests[at] = powers[at] - std::norm(mean) + std::norm(mean - median);
    }
    const auto quietOf = [](std::vector<double>& values) {
        const auto place = values.begin() + std::ssize(values) / 50;
        std::ranges::nth_element(values, place);
        return *place;
    };
    // Taking an offset away makes the pauses quieter. It may do so a little for a signal without pauses.
    const double quiet = quietOf(powers);
    const bool isOffset = quietOf(rests) < std::min(0.7 * quiet, 0.05) && std::norm(median) < 2 * quiet &&
                          (std::abs(median) < 0.5 ||
                           overview.reachFrom(median / scaling.gain) < 0.7 * std::abs(median) / scaling.gain);
    return isOffset || parts == 1 ? median / scaling.gain : 0;
}

/// A carrier swings as far to one side as to the other, and spends time between its crests.
bool looksLikeTrace(Measuring& measuring, const SignalBand& band) {
    constexpr int64_t mostSamples = 1 << 19;
    if (band.raised && band.core.low > 0.2)
        return false;
    const Overview& overview = band.overview;
    const FloatSource source(measuring.backend, measuring.channel().source, measuring.range(),
                             scalingAbout(overview, overview.values[0].center()), measuring.control.stop);
    FloatReader reader(source);
    const SampleRange window = rangeAbout(overview.liveliest.front(), mostSamples, measuring.range());
    const std::span<const float> read = reader.read(window);
    Floats values;
    for (const SampleRange stretch : reader.stretches())
        values.insert(values.end(), read.begin() + (stretch.first - window.first),
                      read.begin() + (stretch.end - window.first));
    // Noise hides both traits until it is averaged away.
    for (double firstPower = 0; values.size() >= 16;) {
        const auto count = double(values.size());
        const double mean = std::reduce(values.begin(), values.end(), 0.0) / count;
        std::array<double, 4> sums{};
        for (const float value : values) {
            const double square = (value - mean) * (value - mean);
            sums = {sums[0] + square, sums[1] + square * (value - mean),
                    sums[2] + square * std::abs(value - mean), sums[3] + square * square};
        }
        firstPower = std::max(firstPower, sums[0] / count);
        if (!(sums[0] / count > 0.3 * firstPower))
            break;
        if (std::abs(sums[1]) > 0.3 * sums[2] || sums[3] * count < 1.3 * sums[0] * sums[0])
            return true;
        Floats halved(values.size() / 2);
        traceLoops().halve(values.data(), 1, halved);
        values = std::move(halved);
        if (band.raised && band.core.low > 2 * band.binWidth)
            break;
    }
    return false;
}

Channel derived(Measuring& measuring, const std::string& expression, const Channel& input) {
    return calculate(measuring.backend, expression, {{"x", input}}, settingsFrom(measuring.given).precision,
                     {measuring.control.stop})
        .channel.value();
}

/// The band that was asked for, in cycles per sample.
Interval usableOf(const Tuning& tuning) {
    const auto cyclesOf = [&](double frequencyHz) {
        return (frequencyHz - tuning.channel.offsetHz()) / tuning.channel.rateOrOne();
    };
    return tuning.givenHz ? Interval{cyclesOf(tuning.givenHz->low), cyclesOf(tuning.givenHz->high)}
                          : Interval{-0.5, 0.5};
}

SignalBand bandOf(Measuring& measuring, const Tuning& tuning, const Control& control) {
    return findSignalBand(measuring, tuning.channel, tuning.range, usableOf(tuning), control);
}

/// The envelope of a band is wider than the band, so it needs the rate of this one.
Interval widerThan(const Measuring& measuring, Interval bandHz) {
    constexpr double widths = 3.2;
    const Interval whole = measuring.wholeBand();
    const double widthHz = widths * bandHz.size();
    if (measuring.complex() && widthHz > 0.4 * whole.size())
        return whole;
    // A real signal meets its mirror image at the ends.
    const Interval room =
        measuring.complex() ? whole : Interval{(whole.low + bandHz.low) / 2, (whole.high + bandHz.high) / 2};
    const double lowHz = std::max(room.low, std::min(bandHz.center() - widthHz / 2, room.high - widthHz));
    return {lowHz, std::min(lowHz + widthHz, room.high)};
}

void narrowToGiven(Measuring& measuring, Tuning& tuning, const Control& control) {
    const Interval bandHz = tuning.givenHz.value();
    const Missing missing =
        findMissing(measuring.channel().source, measuring.range(), bridgeContext, {control.stop});
    Channel channel = bridgedChannel(measuring, missing);
    channel.centerHz = channel.offsetHz();
    channel.rateHz = channel.rateOrOne();
    if (tuning.isTrace) {
        if (bandHz.high < 0.4 * measuring.rateHz())
            tuning.channel = derived(measuring, fmt::format("lowpass(x, {})", bandHz.high), channel);
        tuning.blur = measuring.rateHz() / bandHz.size();
        return;
    }
    const std::complex<double> rest = tuning.scaling.offset;
    if (rest != 0.0)
        channel = derived(measuring,
                          measuring.complex() ? fmt::format("x - ({}) - j * ({})", rest.real(), rest.imag())
                                              : fmt::format("x - ({})", rest.real()),
                          channel);
    const Baseband wider = basebandOf(measuring, channel, widerThan(measuring, bandHz));
    tuning.channel =
        derived(measuring, fmt::format("bandpass(x, {}, {})", bandHz.low, bandHz.high), wider.channel);
    tuning.range = wider.range;
    if (constexpr int64_t leastSamples = 16; tuning.range.count() < leastSamples)
        throw measuring.noAnswer("is too short in the selection for so narrow a band.");
    tuning.blur = tuning.channel.rateOrOne() / bandHz.size();
    tuning.band = bandOf(measuring, tuning, control);
    tuning.scaling = scalingAbout(tuning.band.overview, 0);
}

} // namespace

bool Tuning::isClear() const {
    constexpr double clearDeviations = 13;
    const double deviation = std::sqrt(band.noisePower / channel.source.parts());
    return band.steady.empty() && 1 / scaling.gain > clearDeviations * deviation;
}

ParameterList tuningParameters() {
    return bandParameters("the band to listen to", "wherever there is a signal") +
           ParameterList{
               {.name = "signal",
                .valueName = "KIND",
                .help = "Whether a real channel holds a carrier, or is an envelope or a logic trace",
                .choices = {"auto", "carrier", "trace"},
                .label = "Signal",
                .initial = "auto"}};
}

Tuning tune(Measuring& measuring, const std::vector<std::string>& levelKeys, bool needsCarrier,
            const Control& control) {
    const Given& given = measuring.given;
    const std::string kind = given.text("signal").value();
    if (kind == "trace" && measuring.complex())
        throw given.refusal("signal", "auto or carrier for a complex channel");
    Tuning tuning{measuring.channel(), measuring.range()};
    if (given.has("from") || given.has("to"))
        tuning.givenHz = measuring.band();
    if (constexpr int64_t leastSamples = 16; tuning.range.count() < leastSamples)
        throw measuring.noAnswer("is too short in the selection.");

    tuning.band = findSignalBand(measuring, tuning.channel, tuning.range, {-0.5, 0.5},
                                 control.part(0, tuning.givenHz ? 0.2 : 1));
    const Overview& overview = tuning.band.overview;
    tuning.threads = overview.threads;
    checkExtremesOf(measuring, overview, levelKeys);
    const bool reachesZero = !tuning.givenHz || tuning.givenHz->low < 0.1 * tuning.givenHz->high;
    tuning.isTrace = kind == "trace" ||
                     (kind == "auto" && !needsCarrier && !measuring.complex() && measuring.centerHz() == 0 &&
                      reachesZero && looksLikeTrace(measuring, tuning.band));
    tuning.scaling =
        scalingAbout(overview, tuning.isTrace ? overview.values[0].center() : restOf(measuring, overview));
    if (tuning.givenHz && !tuning.isTrace && tuning.band.isCutBy(usableOf(tuning)))
        measuring.doubt(DoubtKind::Band,
                        "An end of the band cuts through a signal, or one that lies beside it "
                        "spills in. Give a band that holds all of one signal.");
    if (tuning.givenHz)
        narrowToGiven(measuring, tuning, control.part(0.2, 1));
    return tuning;
}

Tuning partOf(Measuring& measuring, Tuning whole, SampleRange range) {
    whole.range = range;
    whole.band = bandOf(measuring, whole, {measuring.control.stop});
    whole.scaling = scalingAbout(whole.band.overview, whole.scaling.offset);
    return whole;
}

} // namespace sidelobe
