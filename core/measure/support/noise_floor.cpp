#include "core/measure/support/noise_floor.h"

#include "core/measure/support/bins.h"

#include <algorithm>

namespace sidelobe {
namespace {

constexpr int64_t mostFrames = 512;
constexpr int64_t mostCells = 1 << 22;
constexpr int64_t leastFrames = 12;

/// The lower quartile of the power of Gaussian noise, over its mean: with a random phase, and with a fixed
/// one.
constexpr double quartileOfCircular = 0.2877;
constexpr double quartileOfReal = 0.1015;

/// A quartile is not moved far by bursts that are there for over half of the time.
std::vector<double> lowerQuartiles(std::span<const double> powers, int64_t bins) {
    std::vector<double> quartiles(bins);
    std::vector<double> column;
    for (int64_t bin = 0; bin < bins; ++bin) {
        column.clear();
        for (int64_t at = bin; at < std::ssize(powers); at += bins)
            if (!std::isnan(powers[at]))
                column.push_back(powers[at]);
        const auto quartile = column.begin() + std::ssize(column) / 4;
        std::ranges::nth_element(column, quartile);
        quartiles[bin] = *quartile;
    }
    return quartiles;
}

double medianAbout(const std::vector<double>& values, int64_t middle, int64_t reach) {
    std::vector<double> near(values.begin() + std::max<int64_t>(middle - reach, 0),
                             values.begin() + std::min(middle + reach + 1, std::ssize(values)));
    return medianOf(near);
}

} // namespace

NoiseFloor estimateFloor(Measuring& measuring, const Framing& framing) {
    FramesJob job = framing.job;
    const int64_t bins = job.bins();
    const int64_t count = std::min({job.grid.count, mostFrames, mostCells / bins});
    const int64_t spanned = (job.grid.count - 1) * job.grid.hop;
    job.grid = {job.grid.firstSample, count > 1 ? spanned / (count - 1) : 1, count};
    job.outputs = {{Pool::Mean, evenEdges(0, count, count), evenEdges(0, bins, bins)}};
    const FramesResult result = runFrames(measuring.backend, job, {measuring.control.stop});
    measuring.result.report.add(result.report);
    NoiseFloor floor{.frames = std::ranges::count(result.frameCounts(0), 1.0)};
    if (floor.frames < leastFrames)
        throw measuring.noAnswer(
            "has too few whole frames to show a noise floor. Take a longer selection, or a "
            "smaller size.");

    const std::vector<double> quartiles = lowerQuartiles(result.values(0), bins);
    const double rounding =
        std::ranges::max(quartiles) * (job.precision == Precision::Single ? 1e-13 : 1e-26);
    const Resolution& resolution = framing.resolution;
    for (int64_t bin = 0; bin < bins; ++bin) {
        // Near DC and Nyquist the phase is not random, and the power strays twice as far.
        const bool atEnd =
            std::abs(bin - resolution.axis.centerBin) <= 2 || (!resolution.complex && bin >= bins - 2);
        // Its neighbours keep a bin whose estimate happens to be low from raising false alarms.
        const double own = quartiles[bin] / (atEnd ? quartileOfReal / 2 : quartileOfCircular);
        const double beside = medianAbout(quartiles, bin, 4) / quartileOfCircular;
        floor.powers.push_back(std::max({own, beside, rounding, 1e-300}));
    }
    constexpr int64_t run = 32;
    double around = 0;
    for (int64_t bin = 0; bin < bins; ++bin) {
        around =
            bin % run == 0 ? medianAbout(floor.powers, std::min(bin + run / 2, bins - 1), 2 * run) : around;
        floor.carriers.push_back(floor.powers[bin] > 3 * around);
    }
    return floor;
}

} // namespace sidelobe
