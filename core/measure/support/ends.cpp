#include "core/measure/support/ends.h"

#include "core/signal/block_reader.h"

#include <algorithm>
#include <array>
#include <complex>
#include <numbers>
#include <numeric>

namespace sidelobe {
namespace {

using Complex = std::complex<double>;

/// The samples at one end, from that end inwards, each with the weight that the frames did not give it.
struct End {
    std::vector<Complex> values; ///< less their mean
    std::vector<double> weights;
    Complex mean;
    double weight = 0;
    double energy = 0;
};

/// `firstMissing` is the start of the first frame beyond the grid, counted from the end inwards. It may be
/// negative.
std::vector<double> missingWeights(std::span<const double> window, int64_t hop, int64_t firstMissing) {
    const double scale = double(hop) / sumsOf(window).sumOfSquares;
    std::vector<double> weights(std::max<int64_t>(firstMissing + std::ssize(window), 0));
    for (int64_t start = firstMissing; start + std::ssize(window) > 0; start -= hop)
        for (int64_t at = std::max<int64_t>(-start, 0); at < std::ssize(window); ++at)
            weights[start + at] += scale * window[at] * window[at];
    return weights;
}

End readEnd(const Measuring& measuring, std::vector<double> weights, bool isLast) {
    const int64_t count = std::ssize(weights);
    const int parts = measuring.channel().source.parts();
    std::vector<double> stored(count * parts);
    BlockReader(measuring.channel().source)
        .readValues(isLast ? measuring.range().end - count : measuring.range().first, stored);
    End end{std::vector<Complex>(count), std::move(weights)};
    for (int64_t at = 0; at < count; ++at) {
        const int64_t place = (isLast ? count - 1 - at : at) * parts;
        // Reversing time would also reverse the frequencies.
        end.values[at] = {stored[place], parts == 1 ? 0 : isLast ? -stored[place + 1] : stored[place + 1]};
        end.mean += end.weights[at] * end.values[at];
        end.weight += end.weights[at];
    }
    end.mean /= end.weight;
    for (int64_t at = 0; at < count; ++at) {
        end.values[at] -= end.mean;
        end.energy += end.weights[at] * std::norm(end.values[at]);
    }
    return end;
}

/// Adds the end's energy by frequency. Its frame is twice the size, and holds the end beside its mirror
/// image, since a step at the last sample would spread over the whole spectrum.
void addEnergy(Measuring& measuring, const End& end, const Resolution& resolution,
               std::span<double> energies) {
    const int64_t size = resolution.size;
    const int parts = measuring.channel().source.parts();
    // This turn makes the image of a complex signal go on in the same phase.
    const Complex turn = resolution.complex ? std::polar(1.0, 2 * std::arg(end.values.front())) : 1;
    std::vector<double> samples(2 * size * parts);
    FramesJob job{.source = memorySource(samples, resolution.complex),
                  .window = std::vector<double>(2 * size),
                  .grid = {.count = 1},
                  .precision = measuring.result.origin.settings.precision,
                  .powerScale = (resolution.complex ? 0.25 : 0.5) / double(size),
                  .edgePowerScale = 0.25 / double(size)};
    for (int64_t at = 0; at < std::ssize(end.values); ++at) {
        for (const auto& [place, value] : {std::pair{size + at, end.values[at]},
                                           std::pair{size - 1 - at, turn * std::conj(end.values[at])}}) {
            job.window[place] = std::sqrt(end.weights[at]);
            samples[place * parts + parts - 1] = value.imag();
            samples[place * parts] = value.real();
        }
    }
    job.outputs.push_back({Pool::Mean, {0, 1}, evenEdges(0, job.bins(), job.bins())});
    const FramesResult result = runFrames(measuring.backend, job, {measuring.control.stop});
    measuring.result.report.add(result.report);

    // Every other bin lies between two of the spectrum's, and is shared by them.
    const int64_t shift = resolution.complex ? size - 2 * resolution.axis.centerBin : 0;
    for (int64_t fine = 0; fine < job.bins(); ++fine)
        for (const int64_t bin : {(fine - shift) / 2, (fine - shift + 1) / 2})
            energies[std::min(bin, std::ssize(energies) - 1)] += result.values(0)[fine] / 2;
}

/// How many times stronger the outermost samples are than the end as a whole, or else 1.
double edgeExcess(const End& end) {
    const size_t count = std::min(end.values.size(), std::max<size_t>(end.values.size() / 32, 16));
    double energy = 0;
    for (const Complex value : std::span(end.values).first(count))
        energy += std::norm(value);
    return std::fmax(1, energy / double(count) * end.weight / end.energy);
}

/// The spectrum with the ends in it. Energies are divided by the length of the selection.
struct Estimate {
    std::vector<double> powers;
    std::vector<double> varying; ///< without DC
    std::vector<double> atCuts;  ///< what each bin spreads beyond a distance of one bin, at the most
    double reachBins = HUGE_VAL; ///< beyond which that falls fast
};

/// The outermost `fadeSamples` are faded in, and the frames stand in for them. That spreads far less.
Estimate estimateWith(Measuring& measuring, const std::array<std::vector<double>, 2>& missing,
                      int64_t fadeSamples, const Bins& framed) {
    using std::numbers::pi;
    const Resolution& resolution = framed.resolution;
    const auto samples = double(measuring.range().count());
    Bins varying = framed;
    varying.dropDc();
    const std::vector<double> zeros(framed.count());
    Estimate estimate{zeros, zeros, zeros};
    if (fadeSamples > 0)
        estimate.reachBins = double(resolution.size) / double(fadeSamples);
    double framedShare = 1;
    for (const bool isLast : {false, true}) {
        std::vector<double> weights = missing[isLast ? 1 : 0];
        for (int64_t at = 0; at < std::min(fadeSamples, std::ssize(weights)); ++at)
            weights[at] *= std::pow(std::sin(pi / 2 * (double(at) + 0.5) / double(fadeSamples)), 4);
        const End end = readEnd(measuring, std::move(weights), isLast);
        std::vector<double> energies = zeros;
        addEnergy(measuring, end, resolution, energies);
        // A tone of unit power that jumps in phase puts up to size / (2 pi^2 d) of energy beyond d bins.
        const double spread = edgeExcess(end) / end.weight * double(resolution.size) / (2 * pi * pi);
        for (int64_t bin = 0; bin < framed.count(); ++bin) {
            estimate.varying[bin] += energies[bin] / samples;
            estimate.atCuts[bin] += spread * energies[bin] / samples;
        }
        if (!measuring.result.origin.settings.removeMean)
            estimate.powers[resolution.axis.centerBin] += end.weight * std::norm(end.mean) / samples;
        framedShare -= end.weight / samples;
    }
    for (int64_t bin = 0; bin < framed.count(); ++bin) {
        estimate.powers[bin] += estimate.varying[bin] + framedShare * framed.powers[bin];
        estimate.varying[bin] += framedShare * varying.powers[bin];
    }
    return estimate;
}

struct BinRange {
    int64_t first = 0;
    int64_t last = 0;

    double sumOf(const std::vector<double>& powers) const {
        return std::reduce(powers.begin() + first, powers.begin() + last + 1);
    }
};

/// The most power that the cuts move into a band or out of it.
double leakageOf(const Estimate& estimate, BinRange band, const Resolution& resolution) {
    const int64_t count = std::ssize(estimate.atCuts);
    if (band.first == 0 && band.last == count - 1)
        return 0;
    const auto beyond = [&](int64_t bins) {
        const double near = std::min(1.0, estimate.reachBins / double(bins));
        return near * near * near * near / double(bins);
    };
    // A real tone's image can double the amplitude that reaches a band.
    const double imageFactor = resolution.complex ? 1 : 4;
    const int64_t width = band.last - band.first + 1;
    double leakage = 0;
    for (int64_t bin = 0; bin < count; ++bin) {
        double share = 0;
        if (bin >= band.first && bin <= band.last) {
            share += resolution.complex || band.first > 0 ? beyond(bin - band.first + 1) : 0;
            share += resolution.complex || band.last < count - 1 ? beyond(band.last - bin + 1) : 0;
        } else {
            int64_t distance = std::max(band.first - bin, bin - band.last);
            if (resolution.complex)
                distance = std::min(distance, count - width + 1 - distance);
            share = imageFactor * (beyond(distance) - beyond(distance + width));
        }
        leakage += share * estimate.atCuts[bin];
    }
    return leakage;
}

/// In the order of how much they leak.
enum class Ends { Left, Faded, Whole };

struct Choice {
    Ends ends = Ends::Left;
    double doubt = 0;
};

struct Evidence {
    Bins framed; ///< without DC
    Estimate whole;
    Estimate faded;
    double rounding = 0;
    bool unsteady = false; ///< whether the ends change the power of the whole signal

    bool differs(double power, double framedPower, double leakage = 0) const {
        constexpr double tolerance = 0.02;
        return std::abs(power - framedPower) > std::max(tolerance * power, 2 * leakage) + rounding;
    }
};

Choice judge(const Evidence& evidence, BinRange band) {
    const double framed = band.sumOf(evidence.framed.powers);
    const double whole = band.sumOf(evidence.whole.varying);
    const double faded = band.sumOf(evidence.faded.varying);
    if (!evidence.differs(whole, framed))
        return {};
    const double wholeLeakage = leakageOf(evidence.whole, band, evidence.framed.resolution);
    const double fadedLeakage = leakageOf(evidence.faded, band, evidence.framed.resolution);
    const bool showsFaded = evidence.differs(faded, framed, fadedLeakage);
    if (evidence.differs(whole, framed, wholeLeakage) &&
        (wholeLeakage < 0.05 * whole || whole - faded > 2 * wholeLeakage || !showsFaded))
        return {Ends::Whole, wholeLeakage};
    // A transient at an end may have more of its power under the fade.
    if (showsFaded)
        return {Ends::Faded, fadedLeakage + (faded > 2 * framed ? std::abs(whole - faded) : 0)};
    return {Ends::Left, evidence.unsteady ? std::abs(faded - framed) : 0};
}

} // namespace

Bins addEnds(Measuring& measuring, int64_t frames, std::vector<double> edgesHz, Bins& bins) {
    constexpr int64_t leastSize = 16;
    constexpr int64_t longestFade = 256;
    const Resolution& resolution = bins.resolution;
    Bins doubt = bins;
    std::ranges::fill(doubt.powers, 0);
    if (resolution.size < leastSize || resolution.size > maxFftSize / 2)
        return doubt;
    const int64_t uncovered = measuring.range().count() - frames * resolution.hop;
    std::vector<double> window = makeWindow(resolution.window, resolution.size);
    std::array<std::vector<double>, 2> missing{missingWeights(window, resolution.hop, -resolution.hop)};
    std::ranges::reverse(window);
    missing[1] = missingWeights(window, resolution.hop, uncovered - resolution.size);

    // A constant leaves only rounding.
    Evidence evidence{bins, estimateWith(measuring, missing, 0, bins),
                      estimateWith(measuring, missing, std::min(resolution.size / 16, longestFade), bins),
                      1e-12 * bins.total()};
    evidence.framed.dropDc();
    evidence.unsteady = evidence.differs(BinRange{0, bins.count() - 1}.sumOf(evidence.whole.varying),
                                         evidence.framed.total());

    edgesHz.insert(edgesHz.end(), {measuring.wholeBand().low, measuring.wholeBand().high});
    std::ranges::sort(edgesHz);
    std::vector<Ends> chosen(bins.count(), Ends::Whole);
    for (size_t edge = 1; edge < edgesHz.size(); ++edge) {
        const BinRange band{bins.binAt(edgesHz[edge - 1]), bins.binAt(edgesHz[edge])};
        if (band.first == band.last)
            continue;
        const Choice choice = judge(evidence, band);
        // A bin on an edge belongs to two bands, and must not bring leakage into either.
        for (int64_t bin = band.first; bin <= band.last; ++bin)
            chosen[bin] = std::min(chosen[bin], choice.ends);
        doubt.powers[(band.first + band.last) / 2] += choice.doubt;
    }
    for (int64_t bin = 0; bin < bins.count(); ++bin)
        if (chosen[bin] != Ends::Left)
            bins.powers[bin] = (chosen[bin] == Ends::Whole ? evidence.whole : evidence.faded).powers[bin];
    if (std::ranges::any_of(chosen, [](Ends ends) { return ends != Ends::Left; }))
        measuring.note("In some bands the ends of the selection differ from the rest. The result is the mean "
                       "over all of it.");
    return doubt;
}

} // namespace sidelobe
