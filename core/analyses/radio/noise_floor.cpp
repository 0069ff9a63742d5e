#include "core/analyses/radio/noise_floor.h"

#include "core/analyses/rounding.h"
#include "core/analyses/spectral/bins.h"
#include "core/base/divided.h"
#include "core/spectra/continuation.h"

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

/// How often the levels are down at `low`, after they have been up at `high` or from the start.
int64_t fallsIn(const std::vector<double>& levels, double high, double low) {
    int64_t falls = 0;
    bool up = true;
    for (const double level : levels) {
        falls += up && level <= low ? 1 : 0;
        up = level >= high || (up && level > low);
    }
    return falls;
}

/// The frames in which the signal about a bin is off. None if it only fades now and then, as narrow noise and
/// beating tones do: those spend longer on the way down than at the bottom.
std::vector<int64_t> pausesAt(const FrameSample& sample, int64_t bin, double floorBeside) {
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
    // A burst with slow ramps is long on the way down too, but it vanishes for a while, once or twice.
    const bool lasting = bottom < 3 * (3 * run) * floorBeside &&
                         off >= std::max<int64_t>(sample.frames() / 50, 12) &&
                         fallsIn(levels, usual, 3 * bottom) <= 2;
    const bool distinct = 12 * bottom < usual && (lasting || off >= std::max<int64_t>(2 * between, 3));
    std::vector<int64_t> frames;
    for (int64_t first = 0; (deep || distinct) && first < std::ssize(levels); ++first)
        for (int64_t frame = first; isOff(levels[first]) && frame < first + run; ++frame)
            if (frames.empty() || frame > frames.back())
                frames.push_back(frame);
    return frames;
}

/// Appends the frames of the job's grid, which lies inside a stretch.
void addFrames(Measuring& measuring, FramesJob job, SampleRange stretch, std::vector<double>& powers) {
    const auto run = [&](FramesJob& frames) {
        const int64_t count = frames.grid.count;
        frames.outputs = {{Pool::Mean, evenEdges(0, count, count), job.everyBin()}};
        FramesResult result = runFrames(measuring.backend, frames, {measuring.control.stop});
        measuring.result.report.add(result.report);
        return result;
    };
    const FramesResult result = run(job);
    const auto first = std::ssize(powers);
    powers.insert(powers.end(), result.values(0).begin(), result.values(0).end());

    const BlockReader reader(job.source);
    std::vector<int64_t> spoilt;
    std::vector<double> bridged;
    for (int64_t frame = 0; frame < job.grid.count; ++frame) {
        if (result.frameCounts(0)[frame] > 0)
            continue;
        measuring.control.throwIfStopped();
        spoilt.push_back(frame);
        const int64_t start = job.grid.start(frame);
        std::ranges::copy(readBridged(reader, stretch, {start, start + job.size()}),
                          std::back_inserter(bridged));
    }
    if (spoilt.empty())
        return;
    job.source = memorySource(bridged, job.source.complex);
    job.grid = {0, job.size(), std::ssize(spoilt)};
    const FramesResult mended = run(job);
    for (int64_t index = 0; index < std::ssize(spoilt); ++index)
        std::ranges::copy(mended.values(0).subspan(index * job.bins(), job.bins()),
                          powers.begin() + first + spoilt[index] * job.bins());
}

} // namespace

FrameSample sampleFrames(Measuring& measuring, const Framing& framing, const Missing& missing) {
    FramesJob job = framing.job;
    const int64_t bins = job.bins();
    const int64_t recorded = measuring.range().count() - missing.gapSamples;
    const int64_t hop = std::max(job.grid.hop, recorded / std::min(mostFrames, mostCells / bins) + 1);
    FrameSample sample{framing.resolution};
    int64_t skipped = 0;
    for (const SampleRange stretch : missing.stretchesOf(measuring.range())) {
        const int64_t starts = std::max<int64_t>(stretch.count() - job.size() + 1, 0);
        job.grid = {stretch.first + skipped, hop, dividedUp(starts - skipped, hop)};
        skipped += job.grid.count * hop - starts;
        if (job.grid.count > 0)
            addFrames(measuring, job, stretch, sample.powers);
    }
    if (sample.frames() < leastFrames)
        throw measuring.noAnswer(
            "has too few whole frames to show a noise floor. Take a longer selection, or a "
            "smaller size.");
    checkOffset(measuring, sample.resolution, Scale::Density, sample.powers, bins);
    std::vector<double> highest;
    highest.reserve(sample.frames());
    for (int64_t frame = 0; frame < sample.frames(); ++frame)
        highest.push_back(std::ranges::max(std::span(sample.powers).subspan(frame * bins, bins)));
    const double share = job.precision == Precision::Single ? roundingShare : 1e-26;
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
        const std::vector<int64_t> pauses = pausesAt(sample, top, medianAbout(usual.powers, top, 16));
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

bool absorbIfSteady(const FrameSample& sample, Interval bins, NoiseFloor& floor) {
    const int64_t reach = int64_t(bins.size()) + 8;
    const SampleRange about{std::max<int64_t>(int64_t(bins.low) - reach, 0),
                            std::min(int64_t(bins.high) + reach, sample.bins())};
    const auto nearlyHighestOf = [](std::vector<double> values) {
        const auto high = values.end() - 1 - std::ssize(values) / 50;
        std::ranges::nth_element(values, high);
        return *high;
    };
    // Harmonics that the frames do not resolve beat from one to the next.
    constexpr int64_t run = 4;
    std::vector<double> runs(sample.frames() - run + 1);
    for (int64_t first = 0; first < std::ssize(runs); ++first)
        for (int64_t frame = first; frame < first + run; ++frame)
            for (int64_t bin = about.first; bin < about.end; ++bin)
                runs[first] += sample.at(frame, bin);
    const bool ofDc = bins.contains(double(sample.resolution.axis.centerBin)) && bins.size() < 5;
    if (!ofDc && nearlyHighestOf(runs) > 2 * std::ranges::min(runs))
        return false;
    std::vector<double> levels(sample.frames());
    for (int64_t bin = about.first; bin < about.end; ++bin) {
        for (int64_t frame = 0; frame < sample.frames(); ++frame)
            levels[frame] = sample.at(frame, bin);
        // Noise passes four times its mean in one frame of fifty.
        floor.powers[bin] = std::max(floor.powers[bin], nearlyHighestOf(levels) / 4);
    }
    floor = NoiseFloor(std::move(floor.powers));
    return true;
}

} // namespace sidelobe
