#include "core/analyses/radio/carriers.h"

#include "core/analyses/spectral/bins.h"
#include "core/spectra/peaks.h"

#include <algorithm>
#include <numeric>

namespace sidelobe {
namespace {

constexpr double leastRatio = 10;

/// The mean spectrum of each of up to 16 stretches of time.
std::vector<std::vector<double>> meansOfParts(const FrameSample& sample) {
    const int64_t parts = std::min<int64_t>(sample.frames() / 12, 16);
    const std::vector<int64_t> edges = evenEdges(0, sample.frames(), parts);
    std::vector means(parts, std::vector<double>(sample.bins()));
    for (int64_t part = 0; part < parts; ++part)
        for (int64_t frame = edges[part]; frame < edges[part + 1]; ++frame)
            for (int64_t bin = 0; bin < sample.bins(); ++bin)
                means[part][bin] += sample.at(frame, bin) / double(edges[part + 1] - edges[part]);
    return means;
}

/// The bins about one that have at least this level, without a break.
SampleRange runAbout(const std::vector<double>& levels, int64_t bin, double least) {
    SampleRange run{bin, bin + 1};
    while (run.first > 0 && levels[run.first - 1] >= least)
        --run.first;
    while (run.end < std::ssize(levels) && levels[run.end] >= least)
        ++run.end;
    return run;
}

/// The level on the higher side, so that a slope or a step in the noise is no carrier.
double noiseBeside(const std::vector<double>& levels, SampleRange run) {
    const int64_t reach = std::max<int64_t>(2 * run.count(), 32);
    double noise = 0;
    for (const SampleRange side : {SampleRange{std::max<int64_t>(run.first - reach, 0), run.first},
                                   SampleRange{run.end, std::min(run.end + reach, std::ssize(levels))}}) {
        std::vector<double> near(levels.begin() + side.first, levels.begin() + side.end);
        // A few bins between a tone and an end of the axis are its own skirt.
        if (std::ssize(near) < 8)
            continue;
        const auto quartile = near.begin() + std::ssize(near) / 4;
        std::ranges::nth_element(near, quartile);
        noise = std::max(noise, *quartile);
    }
    return noise;
}

} // namespace

std::vector<Carrier> findCarriers(const FrameSample& sample, const NoiseFloor& floor) {
    const std::vector<std::vector<double>> means = meansOfParts(sample);
    // A long burst is missing from some stretch, and a train of short ones from the floor.
    Spectrum steady{.resolution = sample.resolution,
                    .levels = floor.powers,
                    .averages = sample.frames() / std::ssize(means)};
    std::vector<double>& levels = steady.levels;
    for (const std::vector<double>& mean : means)
        for (size_t bin = 0; bin < levels.size(); ++bin)
            levels[bin] = std::clamp(mean[bin], sample.rounding, levels[bin]);

    const Resolution& resolution = sample.resolution;
    std::vector<Carrier> carriers;
    for (const Peak& peak : findPeaks(steady, sample.bins())) {
        const double top = levels[peak.bin];
        const SampleRange core = runAbout(levels, peak.bin, top / 5);
        const double noise = noiseBeside(levels, core);
        const bool wide = double(core.count()) > 4 * lobeBins(resolution.window);
        const bool ofDc =
            wide ? !resolution.complex && core.first == 0 : peak.bin == resolution.axis.centerBin;
        const auto holdsIt = [&](const Carrier& other) {
            return wide && other.bins.contains(double(peak.bin)) &&
                   other.bins.size() >= double(core.count()) / 2;
        };
        // A floor from a short pause scatters widely, but that of a real tone lies 3.5 times over its power.
        std::vector<double> own(floor.powers.begin() + core.first, floor.powers.begin() + core.end);
        const bool byChance =
            wide ? medianOf(own) < leastRatio * noise : floor.powers[peak.bin] < 3 * leastRatio * noise;
        if (ofDc || byChance || noise == 0 || top < leastRatio * noise ||
            std::ranges::any_of(carriers, holdsIt))
            continue;
        SampleRange band = runAbout(levels, peak.bin, std::max(top / 100, 2 * noise));
        if (!wide) {
            const auto reach = int64_t(std::ceil(lobeBins(resolution.window)));
            band = {std::max(band.first, core.first - reach), std::min(band.end, core.end + reach)};
        }
        std::vector<double> powers;
        powers.reserve(means.size());
        for (const std::vector<double>& mean : means)
            powers.push_back(std::reduce(mean.begin() + band.first, mean.begin() + band.end) -
                             noise * double(band.count()));
        carriers.push_back({{double(band.first) - 0.5, double(band.end) - 0.5},
                            peak.frequencyHz,
                            medianOf(powers),
                            top / noise});
    }
    std::ranges::sort(carriers, {}, &Carrier::peakHz);
    return carriers;
}

} // namespace sidelobe
