#include "core/analyses/cross/evidence.h"

#include <algorithm>
#include <numbers>

namespace sidelobe {
namespace {

constexpr double leastBend = 0.02;
/// More coherence than this is no better.
constexpr double mostCoherence = 0.99;
/// Over five bins, the input of a tone varies more than this, and that of noise hardly ever.
constexpr double mostInputRipple = 8;

bool nearDc(const CrossSpectra& spectra, int64_t bin, int64_t reach) {
    return std::abs(bin - spectra.resolution.axis.centerBin) <= reach;
}

/// What the input tells of the output, in nats, beyond what chance gives.
double informationIn(const CrossSpectra& spectra, double leastShare) {
    double strongest = 0;
    for (int64_t bin = 0; bin < std::ssize(spectra.input); ++bin)
        strongest = std::max(strongest, nearDc(spectra, bin, 1) ? 0 : spectra.input[bin]);
    double sum = 0;
    for (int64_t bin = 0; bin < std::ssize(spectra.input); ++bin)
        if (spectra.input[bin] >= leastShare * strongest && !std::isnan(spectra.coherence(bin)))
            sum += -std::log1p(-std::min(spectra.coherence(bin), mostCoherence)) -
                   1 / (spectra.independentFrames - 1);
    return sum;
}

/// The bins in which a Hann window's leakage from a tone counts. H1 there passes from the tone's value to
/// that of the noise, which bends it at any size.
std::vector<bool> skirtsOf(std::span<const double> input) {
    constexpr double leastShare = 0.03;
    const auto bins = std::ssize(input);
    std::vector<bool> skirts(bins);
    for (int64_t tone = 1; tone + 1 < bins; ++tone) {
        if (input[tone] <= input[tone - 1] || input[tone] < input[tone + 1])
            continue;
        for (const int64_t side : {-1, 1}) {
            for (int64_t bin = tone + 3 * side; bin >= 0 && bin < bins; bin += side) {
                const auto away = double(std::abs(bin - tone));
                const double sidelobe = 1 / (std::numbers::pi * away * (away * away - 1));
                if (input[tone] * sidelobe * sidelobe <= leastShare * input[bin])
                    break;
                skirts[bin] = true;
            }
        }
    }
    return skirts;
}

} // namespace

Bends findBends(const CrossSpectra& spectra, const Bends& coarser) {
    const FrequencyAxis& axis = spectra.resolution.axis;
    const double spareFrames = spectra.independentFrames - 1;
    if (spareFrames <= 0)
        return {};
    // How far over its estimated variance noise rises with a probability of exp(-nats). That estimate rests
    // on five bins, which are worth half as many.
    const auto ceiling = [shape = 2.5 * spareFrames](double nats) {
        return shape * std::expm1(nats / shape);
    };
    std::vector<double> ceilings(axis.bins, ceiling(std::log(1000 * double(axis.bins))));
    for (const double frequencyHz : coarser.frequenciesHz) {
        const int64_t bin = std::clamp<int64_t>(std::llround(axis.binAt(frequencyHz)), 1, axis.bins - 2);
        std::fill_n(ceilings.begin() + bin - 1, 3, ceiling(3.5));
    }

    // The leakage of a resonance that is far too narrow passes for noise, and hides its bend. It is likely to
    // lie where the channels have most in common.
    int64_t strongest = 0;
    for (int64_t bin = 0; bin < axis.bins; ++bin)
        if (!nearDc(spectra, bin, 1) && (nearDc(spectra, strongest, 1) ||
                                         std::norm(spectra.cross[bin]) > std::norm(spectra.cross[strongest])))
            strongest = bin;
    ceilings[strongest] = std::min(ceilings[strongest], ceiling(5));

    const std::vector<bool> skirts = skirtsOf(spectra.input);
    Bends bends;
    for (int64_t bin = 2; bin + 2 < axis.bins; ++bin) {
        const auto [least, most] = std::ranges::minmax(std::span(spectra.input).subspan(bin - 2, 5));
        if (nearDc(spectra, bin, 2) || skirts[bin] || !(most < mostInputRipple * least))
            continue;
        // The delay turns the phase, but is no part of what the frames must resolve.
        const std::complex<double> turn = std::polar(
            1.0, 2 * std::numbers::pi * double(spectra.frames.delay) / double(spectra.resolution.size));
        const double bend = std::norm(spectra.h1(bin - 1) * std::conj(turn) - 2.0 * spectra.h1(bin) +
                                      spectra.h1(bin + 1) * turn);
        double highest = 0;
        double unexplained = 0;
        for (int64_t near = bin - 2; near <= bin + 2; ++near) {
            highest = std::max(highest, std::norm(spectra.h1(near)));
            unexplained += (spectra.output[near] / spectra.input[near] - std::norm(spectra.h1(near))) / 5;
        }
        // Neighbouring bins share their noise, so a second difference has 2.5 times the variance of one.
        const double variance = 2.5 * unexplained / spareFrames;
        if (bend > ceilings[bin] * variance && bend > leastBend * leastBend * highest) {
            bends.sharpest = std::max(bends.sharpest, std::sqrt(bend / highest));
            bends.frequenciesHz.push_back(axis.at(double(bin)));
        }
    }
    return bends;
}

bool explainsMore(const CrossSpectra& one, const CrossSpectra& other, double leastShare) {
    const double frames = std::min(one.independentFrames, other.independentFrames);
    const double byChance = 6 * std::sqrt(double(one.input.size()) / frames);
    return informationIn(one, leastShare) > informationIn(other, leastShare) + byChance;
}

bool holdsMore(const CrossSpectra& longer, const CrossSpectra& shorter) {
    if (!longer.hasCoherence())
        return false;
    const auto meanOf = [](const CrossSpectra& spectra) {
        return informationIn(spectra, 0) / double(spectra.input.size());
    };
    // The count of independent frames is rough, and so is what chance gives with them.
    const double byChance = 0.5 / (longer.independentFrames - 1) +
                            6 / std::sqrt(double(longer.input.size()) * longer.independentFrames);
    return meanOf(longer) > meanOf(shorter) + 0.02 + byChance;
}

bool explainsAll(const CrossSpectra& spectra) {
    for (size_t bin = 0; bin < spectra.input.size(); ++bin)
        if (spectra.coherence(bin) < mostCoherence)
            return false;
    return true;
}

bool isSmoother(const CrossSpectra& one, const CrossSpectra& other) {
    const auto stepAt = [](const CrossSpectra& spectra, size_t bin) {
        return std::abs(std::log(std::abs(spectra.h1(bin) / spectra.h1(bin - 1))));
    };
    double excess = 0;
    for (size_t bin = 1; bin < one.cross.size(); ++bin) {
        const double more = stepAt(one, bin) - stepAt(other, bin);
        if (std::isfinite(more))
            excess += more * std::min(std::abs(one.cross[bin]), std::abs(other.cross[bin]));
    }
    return excess < 0;
}

} // namespace sidelobe
