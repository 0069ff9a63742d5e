#include "core/analyses/modulation/sidebands.h"

#include "core/base/median.h"

#include <algorithm>
#include <numeric>

namespace sidelobe {
namespace {

constexpr int64_t lobe = SpectrumStage::lobeBins;
/// Below this bin, the parabola that each frame lost shows.
constexpr int64_t firstBin = 4;

/// Weaker ones may be of the filters or of rounding.
constexpr double leastSpur = 1e-17;

/// The noise on one side of a line.
struct Side {
    double bin = 0;
    double level = 0;
    double count = 0;
};

/// Other spurs may lie there, so it is the mean of the bins that are not far above the lower ones.
Side sideOf(std::span<const double> densities, int64_t first, int64_t end, double ceiling) {
    first = std::max(first, firstBin);
    end = std::min(end, std::ssize(densities));
    if (end <= first)
        return {};
    std::vector<double> levels(densities.begin() + first, densities.begin() + end);
    std::ranges::sort(levels);
    const double most = levels[levels.size() / 5] * ceiling;
    std::erase_if(levels, [&](double level) { return level > most; });
    const auto count = double(levels.size());
    return {double(first + end - 1) / 2, std::reduce(levels.begin(), levels.end()) / count, count};
}

/// A mean of so many powers of noise has this ratio to the truth, at that many standard deviations of its
/// cube root (Wilson and Hilferty).
double ratioAt(double deviations, double averages) {
    return std::pow(1 - 1 / (9 * averages) + deviations / (3 * std::sqrt(averages)), 3);
}

} // namespace

Sidebands::Sidebands(std::span<const SpectrumStage> stages, std::vector<double> SpectrumStage::*part) {
    for (const SpectrumStage& stage : stages)
        takeSpurs(stages_.emplace_back(
            SpectrumStage{stage.band, stage.step, stage.samples, stage.averages, stage.*part}));
    std::ranges::sort(spurs_, {}, &Spur::offsetHz);
}

void Sidebands::takeSpurs(SpectrumStage& stage) {
    std::vector<double>& densities = stage.real;
    const int64_t last = std::ssize(densities) - 1;
    std::vector<int64_t> tops;
    for (auto bin = std::max(int64_t(stage.band.low / stage.step) - lobe, firstBin + 3);
         bin <= std::min(int64_t(stage.band.high / stage.step) + lobe, last - 1); ++bin)
        if (densities[bin] > densities[bin - 1] && densities[bin] >= densities[bin + 1])
            tops.push_back(bin);
    std::ranges::sort(tops, std::greater(), [&](int64_t bin) { return densities[bin]; });

    const size_t earlier = spurs_.size();
    const double ceiling = 2 * ratioAt(3, stage.averages) / ratioAt(-0.84, stage.averages);
    for (const int64_t top : tops) {
        const int64_t width = std::clamp<int64_t>(top / 4, 4, 32);
        Side below = sideOf(densities, top - lobe + 1 - width, top - lobe + 1, ceiling);
        Side above = sideOf(densities, top + lobe, top + lobe + width, ceiling);
        // Noise follows a power of the offset.
        const double exponent = below.count > 0 && above.count > 0
                                    ? std::log(above.level / below.level) / std::log(above.bin / below.bin)
                                    : 0;
        const Side& known = above.count > 0 ? above : below;
        const auto noiseAt = [&](int64_t bin) {
            return known.level * std::pow(double(bin) / known.bin, exponent);
        };
        // The sides scatter too, and about three bins make one that is independent.
        const double sides = stage.averages * (below.count + above.count) / 3;
        const double least = std::max(2.0, ratioAt(5, stage.averages) / ratioAt(-1.5, std::max(sides, 1.0)));
        // A hump, such as a loop makes, is as high beside its top.
        if (!(densities[top] > least * noiseAt(top)) ||
            densities[top] < 2 * std::max(below.level, above.level))
            continue;
        double sum = 0;
        double moment = 0;
        // The lobe ends early at the foot of the next spur.
        const auto endOf = [&](int64_t way) {
            int64_t bin = top;
            while (std::abs(bin - top) < lobe && bin + way <= last &&
                   densities[bin + way] <= std::max(densities[bin], least * noiseAt(bin + way)))
                bin += way;
            return bin;
        };
        for (int64_t bin = endOf(-1), end = endOf(1); bin <= end; ++bin) {
            const double excess = densities[bin] - noiseAt(bin);
            sum += excess;
            moment += excess * double(bin);
            densities[bin] -= excess;
        }
        const double offsetHz = moment / sum * stage.step;
        // One on the border of two stages is seen by both.
        const bool isKnown =
            std::any_of(spurs_.begin(), spurs_.begin() + ptrdiff_t(earlier), [&](const Spur& spur) {
                return std::abs(spur.offsetHz - offsetHz) < 2 * stage.step;
            });
        if (sum * stage.step > leastSpur && !isKnown && offsetHz > stage.band.low - stage.step &&
            offsetHz < stage.band.high + stage.step)
            spurs_.push_back({offsetHz, sum * stage.step});
    }
}

std::vector<Spur> Sidebands::spursIn(Interval offsetsHz) const {
    std::vector<Spur> found = spurs_;
    // One at a round offset that is a bound too counts.
    std::erase_if(found, [&](const Spur& spur) {
        return spur.offsetHz < 0.999 * offsetsHz.low || spur.offsetHz > 1.001 * offsetsHz.high;
    });
    return found;
}

Sidebands::Noise Sidebands::noiseIn(Interval offsetsHz) const {
    double power = 0;
    double variance = 0;
    for (const SpectrumStage& stage : stages_) {
        const double low = std::max(offsetsHz.low, stage.band.low) / stage.step + 0.5;
        const double high =
            std::min(std::min(offsetsHz.high, stage.band.high) / stage.step + 0.5, double(stage.real.size()));
        for (auto bin = int64_t(low); low < high && double(bin) < high; ++bin) {
            const double widthHz =
                (std::min(high, double(bin + 1)) - std::max(low, double(bin))) * stage.step;
            power += stage.real[bin] * widthHz;
            // The square of an estimate is too large by its own variance.
            variance += std::pow(stage.real[bin], 2) / (1 + 1 / stage.averages) * widthHz / stage.samples;
        }
    }
    return {power, std::sqrt(variance) / power};
}

} // namespace sidelobe
