#include "core/measure/support/ends.h"

#include "core/signal/block_reader.h"

#include <algorithm>
#include <array>
#include <complex>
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
    if (!measuring.result.origin.settings.removeMean)
        energies[resolution.axis.centerBin] += end.weight * std::norm(end.mean);
}

} // namespace

bool addEnds(Measuring& measuring, int64_t frames, Bins& bins) {
    constexpr double tolerance = 0.02;
    constexpr int64_t leastSize = 16;
    const Resolution& resolution = bins.resolution;
    if (resolution.size < leastSize || resolution.size > maxFftSize / 2)
        return false;
    const int64_t samples = measuring.range().count();
    const int64_t covered = frames * resolution.hop;
    std::vector<double> window = makeWindow(resolution.window, resolution.size);
    const End first = readEnd(measuring, missingWeights(window, resolution.hop, -resolution.hop), false);
    std::ranges::reverse(window);
    const End last =
        readEnd(measuring, missingWeights(window, resolution.hop, samples - covered - resolution.size), true);

    Bins varying = bins;
    varying.dropDc();
    const double framed = varying.total();
    const double whole = (framed * double(covered) + first.energy + last.energy) / double(samples);
    // A constant leaves only rounding on both sides.
    const double rounding = 1e-12 * bins.total();
    if (!(std::abs(whole - framed) > tolerance * whole + rounding))
        return false;

    for (double& power : bins.powers)
        power *= double(covered);
    addEnergy(measuring, first, resolution, bins.powers);
    addEnergy(measuring, last, resolution, bins.powers);
    for (double& power : bins.powers)
        power /= double(samples);
    return true;
}

} // namespace sidelobe
