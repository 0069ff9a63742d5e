#include "core/measure/support/noise_floor.h"

#include "core/measure/support/bins.h"

#include <algorithm>
#include <numeric>

namespace sidelobe {
namespace {

constexpr int64_t mostFrames = 4096;
constexpr int64_t mostCells = 1 << 22;
constexpr int64_t leastFrames = 12;

/// The lower quartile of the power of Gaussian noise, over its mean: with a random phase, and with a fixed
/// one.
constexpr double quartileOfCircular = 0.2877;
constexpr double quartileOfReal = 0.1015;

double lowerQuartileOf(std::vector<double> values) {
    const auto quartile = values.begin() + std::ssize(values) / 4;
    std::ranges::nth_element(values, quartile);
    return *quartile;
}

double medianAbout(const std::vector<double>& values, int64_t middle, int64_t reach) {
    std::vector<double> near(values.begin() + std::max<int64_t>(middle - reach, 0),
                             values.begin() + std::min(middle + reach + 1, std::ssize(values)));
    return medianOf(near);
}

/// The floor of some bins, from some frames. A quartile is not moved far by bursts that are there for over
/// half of the time.
std::vector<double> floorOf(const FrameSample& sample, std::span<const int64_t> frames, SampleRange bins) {
    constexpr int64_t reach = 4;
    const int64_t first = std::max<int64_t>(bins.first - reach, 0);
    std::vector<double> quartiles;
    std::vector<double> column(frames.size());
    for (int64_t bin = first; bin < std::min(bins.end + reach, sample.bins()); ++bin) {
        std::ranges::transform(frames, column.begin(), [&](int64_t frame) { return sample.at(frame, bin); });
        quartiles.push_back(lowerQuartileOf(column));
    }
    const Resolution& resolution = sample.resolution;
    std::vector<double> powers;
    for (int64_t bin = bins.first; bin < bins.end; ++bin) {
        // Near DC and Nyquist the phase is not random, and the power strays twice as far.
        const bool atEnd = std::abs(bin - resolution.axis.centerBin) <= 2 ||
                           (!resolution.complex && bin >= sample.bins() - 2);
        // Its neighbours keep a bin whose estimate happens to be low from raising false alarms.
        const double own = quartiles[bin - first] / (atEnd ? quartileOfReal / 2 : quartileOfCircular);
        const double beside = medianAbout(quartiles, bin - first, reach) / quartileOfCircular;
        powers.push_back(std::max({own, beside, sample.rounding}));
    }
    return powers;
}

/// The top that a bin is the skirt of. Only a top can tell a pause, since a skirt also falls when a tone
/// wanders.
int64_t topAbove(const std::vector<double>& powers, int64_t bin) {
    for (;;) {
        const auto highest = std::max_element(powers.begin() + std::max<int64_t>(bin - 2, 0),
                                              powers.begin() + std::min(bin + 3, std::ssize(powers)));
        if (*highest == powers[bin])
            return bin;
        bin = highest - powers.begin();
    }
}

/// The frames in which the signal about a bin is off. None if it only fades now and then, as narrow noise and
/// beating tones do: those spend longer on the way down than at the bottom.
std::vector<int64_t> pausesAt(const FrameSample& sample, int64_t bin) {
    constexpr int64_t run = 3;
    std::vector<double> levels(sample.frames() - run + 1);
    for (int64_t first = 0; first < std::ssize(levels); ++first)
        for (int64_t frame = first; frame < first + run; ++frame)
            for (int64_t near = std::max<int64_t>(bin - 1, 0); near < std::min(bin + 2, sample.bins());
                 ++near)
                levels[first] += sample.at(frame, near);
    const double usual = lowerQuartileOf(levels);
    std::vector<double> dips;
    std::ranges::copy_if(levels, std::back_inserter(dips), [&](double level) { return 8 * level < usual; });
    if (dips.empty())
        return {};
    const double bottom = medianOf(dips);
    const auto isOff = [&](double level) { return level <= 3 * bottom; };
    const int64_t off = std::ranges::count_if(levels, isOff);
    const int64_t between =
        std::ranges::count_if(levels, [&](double level) { return 2 * level < usual; }) - off;
    const bool deep = 100 * bottom < usual && off >= 2;
    const bool distinct = 12 * bottom < usual && off >= std::max<int64_t>(2 * between, 3);
    std::vector<int64_t> frames;
    for (int64_t first = 0; (deep || distinct) && first < std::ssize(levels); ++first)
        for (int64_t frame = first; isOff(levels[first]) && frame < first + run; ++frame)
            if (frames.empty() || frame > frames.back())
                frames.push_back(frame);
    return frames;
}

} // namespace

FrameSample sampleFrames(Measuring& measuring, const Framing& framing) {
    FramesJob job = framing.job;
    const int64_t bins = job.bins();
    const int64_t count = std::min({job.grid.count, mostFrames, mostCells / bins});
    const int64_t spanned = (job.grid.count - 1) * job.grid.hop;
    job.grid = {job.grid.firstSample, count > 1 ? spanned / (count - 1) : 1, count};
    job.outputs = {{Pool::Mean, evenEdges(0, count, count), evenEdges(0, bins, bins)}};
    const FramesResult result = runFrames(measuring.backend, job, {measuring.control.stop});
    measuring.result.report.add(result.report);

    FrameSample sample{framing.resolution};
    sample.powers.reserve(count * bins);
    for (int64_t frame = 0; frame < count; ++frame)
        if (result.frameCounts(0)[frame] > 0)
            std::ranges::copy(result.values(0).subspan(frame * bins, bins),
                              std::back_inserter(sample.powers));
    if (sample.frames() < leastFrames)
        throw measuring.noAnswer(
            "has too few whole frames to show a noise floor. Take a longer selection, or a "
            "smaller size.");
    std::vector<double> highest;
    for (int64_t frame = 0; frame < sample.frames(); ++frame)
        highest.push_back(std::ranges::max(std::span(sample.powers).subspan(frame * bins, bins)));
    const double share = job.precision == Precision::Single ? 1e-13 : 1e-26;
    sample.rounding = std::max(share * lowerQuartileOf(highest), 1e-300);
    return sample;
}

NoiseFloor::NoiseFloor(std::vector<double> levels) : powers(std::move(levels)) {
    constexpr int64_t run = 32;
    const int64_t bins = std::ssize(powers);
    double around = 0;
    for (int64_t bin = 0; bin < bins; ++bin) {
        around = bin % run == 0 ? medianAbout(powers, std::min(bin + run / 2, bins - 1), 2 * run) : around;
        carriers.push_back(powers[bin] > 3 * around);
    }
}

NoiseFloor usualFloor(const FrameSample& sample) {
    std::vector<int64_t> frames(sample.frames());
    std::iota(frames.begin(), frames.end(), 0);
    return NoiseFloor(floorOf(sample, frames, {0, sample.bins()}));
}

NoiseFloor floorInPauses(const FrameSample& sample, const NoiseFloor& usual) {
    std::vector<double> powers = usual.powers;
    for (int64_t first = 0, end = 0; first < sample.bins(); first = end) {
        const int64_t top = topAbove(usual.powers, first);
        while (end < sample.bins() && topAbove(usual.powers, end) == top)
            ++end;
        const std::vector<int64_t> pauses = pausesAt(sample, top);
        if (pauses.empty())
            continue;
        const std::vector<double> paused = floorOf(sample, pauses, {first, end});
        // A few frames may well give too low a floor.
        const double margin = 1 + 3 / std::sqrt(double(pauses.size()));
        for (int64_t bin = first; bin < end; ++bin)
            if (3 * margin * paused[bin - first] < powers[bin])
                powers[bin] = margin * paused[bin - first];
    }
    return NoiseFloor(std::move(powers));
}

} // namespace sidelobe
