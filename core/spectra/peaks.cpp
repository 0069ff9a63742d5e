#include "core/spectra/peaks.h"

#include "core/spectra/tone_fit.h"

#include <algorithm>

namespace sidelobe {
namespace {

/// How many bins on each side give the noise floor next to a peak.
constexpr int64_t floorBins = 48;
/// How far over its surroundings, in power, something wider than a tone must rise.
constexpr double humpCeiling = 10;
/// The most that a tone can lie above its highest bin, in power.
constexpr double maxScalloping = 4;

/// How far over its median a bin of pure noise rises about once in 10^7 bins.
double noiseCeiling(const Spectrum& spectrum) {
    const Resolution& resolution = spectrum.resolution;
    const double independence = std::min(1.0, 1.3 * double(resolution.hop) / double(resolution.size));
    const double frames = 1 + double(std::max<int64_t>(spectrum.averages, 1) - 1) * independence;
    if (spectrum.average == Pool::Max)
        return (std::log(frames) + 18) / (std::log(frames) + 0.7);
    // The mean of exponential powers has a gamma distribution, whose cube root is nearly normal
    // (Wilson and Hilferty). The least of them is exponential again.
    const double shape = spectrum.average == Pool::Min ? 1 : frames;
    const double median = 1 - 1 / (9 * shape);
    return std::pow(1 + 5.5 / (3 * std::sqrt(shape) * median), 3);
}

/// The way down from a peak, as far as the next higher bin.
struct Slope {
    int64_t direction = 1;
    int64_t length = 0;
    double saddle = 1;
};

class PeakJudge {
public:
    PeakJudge(const Spectrum& spectrum, const PowerCircle& powers)
        : powers_(powers), isMirrored_(!spectrum.resolution.complex), ceiling_(noiseCeiling(spectrum)),
          lobeBins_(std::llround(2 * spectrum.resolution.rbwHz / spectrum.resolution.axis.stepHz) + 1),
          blocks_(powers.size() / blockBins) {
        for (int64_t index = 0; index < std::ssize(blocks_); ++index) {
            Block block;
            for (int64_t bin = index * blockBins; bin < (index + 1) * blockBins; ++bin)
                block = {std::min(block.least, powers[bin]), std::max(block.greatest, powers[bin])};
            blocks_[index] = block;
        }
    }

    /// Whether a local maximum stands clear of the noise on both sides, and of any higher neighbour.
    bool standsOut(int64_t bin) const {
        // Both sides advance together, so that ripple is turned down by its nearer side at little cost.
        Slope first{-1};
        Slope second{1};
        while (descend(bin, first))
            std::swap(first, second);
        if (!isClear(bin, first))
            return false;
        // Each of a falling row of lines would otherwise be followed down past all the others.
        while (second.length < floorBins && descend(bin, second)) {
        }
        if (isClear(bin, {second.direction, 0, second.saddle}))
            return true;
        while (descend(bin, second)) {
        }
        return isClear(bin, second);
    }

    /// No bin from `first` to `end` - 1 that has less power stands out. It spares most bins of noise a closer
    /// look: one that does not tower over the bins beside it must at least be higher than they are.
    double leastToStandOut(int64_t first, int64_t end) const {
        const std::span<const double> powers = powers_.ofBins();
        if (first < floorBins || end + floorBins > std::ssize(powers))
            return 0;
        const double top = std::ranges::max(powers.subspan(first, end - first));
        double least = 0;
        // Each side has some bins that are within the reach of all of these.
        for (const int64_t from : {end - 1 - floorBins, end}) {
            double highest = 0;
            int64_t notBelow = 0;
            for (const double power : powers.subspan(from, floorBins + 1 - (end - first))) {
                highest = std::max(highest, power);
                notBelow += power * ceiling_ < top ? 0 : 1;
            }
            least = std::max(least, 2 * notBelow > floorBins ? highest : 0);
        }
        return least;
    }

private:
    static constexpr int64_t blockBins = 32;

    /// A long slope is taken by these.
    struct Block {
        double least = 1;
        double greatest = 0;
    };

    bool descend(int64_t bin, Slope& slope) const {
        const int64_t at = bin + slope.direction * (slope.length + 1);
        if (at >= 0 && at % blockBins == (slope.direction > 0 ? 0 : blockBins - 1) &&
            at / blockBins < std::ssize(blocks_) && slope.length + blockBins <= powers_.size() / 2) {
            if (const Block& block = blocks_[at / blockBins]; block.greatest <= powers_[bin]) {
                slope.saddle = std::min(slope.saddle, block.least);
                slope.length += blockBins;
                return true;
            }
        }
        const double next = powers_[at];
        if (next > powers_[bin] || slope.length >= powers_.size() / 2)
            return false;
        slope.saddle = std::min(slope.saddle, next);
        ++slope.length;
        return true;
    }

    bool isClear(int64_t bin, const Slope& slope) const {
        if (2 * slope.saddle > powers_[bin])
            return false;
        // Averaging smooths only what lasts. A sweep leaves a row of low humps, one for each frame.
        const double ceiling =
            fallsLikeATone(bin, slope.direction) ? ceiling_ : std::max(ceiling_, humpCeiling);
        // A tone rises above the bins next to it, and a wide hump above its whole slope. That ends at its own
        // mirror image, or else the highest ripple of low-passed noise would be a hump's top.
        const int64_t toMirror = slope.direction < 0 ? 2 * bin : powers_.size() - 2 * bin;
        const int64_t length =
            isMirrored_ && !powers_.isEdge(bin) ? std::min(slope.length, toMirror) : slope.length;
        return towersOver(bin, slope.direction * floorBins, ceiling) ||
               (length > floorBins && towersOver(bin, slope.direction * length, ceiling));
    }

    bool fallsLikeATone(int64_t bin, int64_t direction) const {
        for (int64_t step = 1; step <= lobeBins_; ++step)
            if (1.5 * powers_[bin + direction * step] < powers_[bin])
                return true;
        return false;
    }

    /// Whether the bin has more than `ratio` times the median power of the bins from it to `reach` away.
    bool towersOver(int64_t bin, int64_t reach, double ratio) const {
        int64_t below = 0;
        for (int64_t step = 1; step <= floorBins; ++step)
            below += powers_[bin + step * reach / floorBins] * ratio < powers_[bin] ? 1 : 0;
        return 2 * below >= floorBins;
    }

    const PowerCircle& powers_;
    bool isMirrored_;
    double ceiling_;
    int64_t lobeBins_; ///< from a tone to the end of its main lobe, or a little more
    std::vector<Block> blocks_;
};

/// What a tone and its mirror image leak into other bins.
class Leak {
public:
    Leak(const FittedTone& tone, const PowerCircle& powers, const WindowResponse& response, bool complex)
        : tone_(tone), response_(response), complex_(complex) {
        // An offset, or a tone on a bin, leaks far less than one a little beside it, as its neighbours show.
        constexpr int64_t neighbours = 12;
        const int64_t nearest = std::llround(tone.position);
        const auto shareAt = [&](int64_t bin) { return 2 * std::sqrt(powers[bin]) / mostInto(bin); };
        double share = 1;
        // Another tone may cancel the leakage on one side.
        for (int64_t step = 1; step <= neighbours; ++step)
            share = std::fmin(share, std::max(shareAt(nearest - step), shareAt(nearest + step)));
        doubtBins_ *= share;
    }

    /// As a magnitude.
    double mostInto(int64_t bin) const {
        const auto reach = [&](double offsetBins) {
            return std::max(std::abs(response_.at(offsetBins - doubtBins_)),
                            std::abs(response_.at(offsetBins + doubtBins_)));
        };
        return std::sqrt(tone_.power) *
               (reach(double(bin) - tone_.position) + (complex_ ? 0 : reach(double(bin) + tone_.position)));
    }

private:
    FittedTone tone_;
    const WindowResponse& response_;
    bool complex_;
    /// The tone's position is uncertain, and with it the nulls between its sidelobes.
    double doubtBins_ = 0.02;
};

double leakageInto(int64_t bin, std::span<const Leak> leaks) {
    double sum = 0;
    for (const Leak& leak : leaks)
        sum += leak.mostInto(bin);
    return sum;
}

/// The power, relative to the highest bin, below which the FFT's rounding makes spurs of its own.
double roundingFloor(Precision precision) {
    return precision == Precision::Single ? 1e-13 : 1e-28;
}

/// The local maxima that stand out, highest first.
std::vector<int64_t> candidatesIn(const Spectrum& spectrum, const PowerCircle& powers) {
    const PeakJudge judge(spectrum, powers);
    std::vector<int64_t> bins;
    constexpr int64_t step = 16;
    double least = 0;
    for (int64_t bin = 0; bin < std::ssize(spectrum.levels); ++bin) {
        if (bin % step == 0)
            least = std::max(judge.leastToStandOut(bin, bin + step),
                             roundingFloor(spectrum.resolution.precision));
        if (powers[bin] < least || powers[bin] <= powers[bin - 1] || powers[bin] < powers[bin + 1])
            continue;
        // A short FFT has too few bins outside a main lobe to show a floor.
        const bool topOfFew = powers.size() < floorBins && powers[bin] == 1;
        if (topOfFew || judge.standsOut(bin))
            bins.push_back(bin);
    }
    std::ranges::stable_sort(bins, std::greater(), [&](int64_t bin) { return powers[bin]; });
    return bins;
}

Peak peakOf(const Spectrum& spectrum, const PowerCircle& powers, const FittedTone& tone, int64_t bin) {
    const Resolution& resolution = spectrum.resolution;
    const bool edge = powers.isEdge(bin);
    // The lowest bin of an even complex FFT also holds a tone just under half the rate.
    const bool wrapped = resolution.complex && resolution.size % 2 == 0 && tone.position < -1e-3;
    return {resolution.axis.at(tone.position + (wrapped ? double(resolution.size) : 0)),
            powers.level(tone.power, edge), powers.amplitude(tone.power, edge), bin};
}

} // namespace

std::vector<Peak> findPeaks(const Spectrum& spectrum, int64_t count) {
    if (spectrum.levels.empty() || count <= 0)
        return {};
    const Resolution& resolution = spectrum.resolution;
    const PowerCircle powers(spectrum);
    const WindowResponse response(resolution.window, resolution.size);

    // Sidelobes matter only of the strongest tones, and checking against all would take quadratic time.
    constexpr size_t maxMaskingTones = 32;
    std::vector<Leak> masking;
    std::vector<Peak> peaks;
    for (const int64_t bin : candidatesIn(spectrum, powers)) {
        // Interpolation can change the order, but only by so much.
        if (std::ssize(peaks) >= count && powers[bin] * maxScalloping < powers[peaks[count - 1].bin])
            break;
        if (std::sqrt(powers[bin]) <= 2 * leakageInto(bin, masking))
            continue;
        const FittedTone tone = fitTone(spectrum, powers, response, bin);
        if (masking.size() < maxMaskingTones)
            masking.emplace_back(tone, powers, response, resolution.complex);
        if (resolution.complex || bin > 0)
            peaks.push_back(peakOf(spectrum, powers, tone, bin));
    }
    std::ranges::stable_sort(peaks, std::greater(), &Peak::amplitude);
    peaks.resize(std::min(peaks.size(), size_t(count)));
    return peaks;
}

Peak interpolatePeak(const Spectrum& spectrum, int64_t bin) {
    const PowerCircle powers(spectrum);
    const WindowResponse response(spectrum.resolution.window, spectrum.resolution.size);
    return peakOf(spectrum, powers, fitTone(spectrum, powers, response, bin), bin);
}

} // namespace sidelobe
