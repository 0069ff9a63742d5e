#include "core/analyses/modulation/carrier_search.h"

#include "core/analyses/sample_blocks.h"
#include "core/analyses/spectral/spectra.h"
#include "core/spectra/large_offset.h"

#include <algorithm>

namespace sidelobe {
namespace {

struct Candidate {
    double offsetHz = 0;
    double power = 0;
    bool isDc = false;
};

/// The peaks, and the highest bin beside DC, since a carrier that drifts may be no peak.
std::vector<Candidate> candidatesIn(const Spectrum& spectrum, double lobeHz) {
    const FrequencyAxis& axis = spectrum.resolution.axis;
    std::vector<Candidate> found;
    for (const Peak& peak : findPeaks(spectrum, 200))
        found.push_back({peak.frequencyHz - axis.centerHz, peak.level,
                         std::abs(peak.frequencyHz - axis.centerHz) < axis.stepHz / 10});
    Candidate highest;
    for (int64_t bin = 0; bin < axis.bins; ++bin)
        if (const double offsetHz = axis.at(double(bin)) - axis.centerHz;
            std::abs(offsetHz) > lobeHz && spectrum.levels[bin] > highest.power)
            highest = {offsetHz, spectrum.levels[bin]};
    if (highest.power > 0 && std::ranges::none_of(found, [&](const Candidate& other) {
            return std::abs(other.offsetHz - highest.offsetHz) < lobeHz;
        }))
        found.push_back(highest);
    return found;
}

/// Whether it has its like on the other side of the carrier.
bool isSideband(const Candidate& line, const Candidate& carrier, std::span<const Candidate> all,
                double lobeHz) {
    return std::ranges::any_of(all, [&](const Candidate& other) {
        return &other != &line && std::abs(other.offsetHz + line.offsetHz - 2 * carrier.offsetHz) < lobeHz &&
               other.power > line.power / 2 && other.power < 2 * line.power;
    });
}

const Candidate& strongestOf(std::span<const Candidate> all, double lobeHz) {
    const Candidate& first = *std::ranges::max_element(all, {}, &Candidate::power);
    const Candidate* chosen = &first;
    // A receiver's offset may outweigh the carrier.
    for (const Candidate& other : all)
        if (first.isDc && &other != &first &&
            other.power > (chosen->isDc ? first.power / 300 : chosen->power) &&
            std::abs(other.offsetHz) > 2 * lobeHz && !isSideband(other, first, all, lobeHz))
            chosen = &other;
    return *chosen;
}

/// A line at the centre may be a receiver's offset, if one other line holds most of the remaining power.
void doubtCarrierAtDc(Measuring& measuring, const Spectrum& spectrum, const Candidate& dc,
                      std::span<const Candidate> all, double lobeHz) {
    Bins bins(spectrum);
    bins.dropDc();
    for (const Candidate& other : all) {
        const double frequencyHz = measuring.centerHz() + other.offsetHz;
        if (std::abs(other.offsetHz) > 2 * lobeHz && !isSideband(other, dc, all, lobeHz) &&
            bins.power({frequencyHz - lobeHz, frequencyHz + lobeHz}) > bins.total() / 2)
            measuring.doubt(
                DoubtKind::Band,
                "The line at the centre is measured, but it may be an offset beside a carrier at " +
                    measuring.frequencyText(frequencyHz) + ". Give --carrier.");
    }
}

/// Under a window so smooth that nothing leaks in from a carrier 100 cycles away.
std::complex<double> meanOf(Measuring& measuring, SampleRange range) {
    const double perSample = 2 / double(range.count());
    std::complex<double> sum;
    double weights = 0;
    for (SampleBlocks blocks(measuring, {.range = range}); const auto block = blocks.next();) {
        for (int64_t at = 0; at < block->range.count(); ++at) {
            const double place = (double(block->range.first - range.first + at) + 0.5) * perSample;
            double weight = place * (2 - place);
            for (int squaring = 0; squaring < 3; ++squaring)
                weight *= weight;
            sum +=
                weight * (measuring.complex() ? std::complex(block->values[2 * at], block->values[2 * at + 1])
                                              : block->values[at]);
            weights += weight;
        }
    }
    return sum / weights;
}

} // namespace

CarrierGuess guessCarrier(Measuring& measuring) {
    const std::optional<double> wantedHz = measuring.given.number("carrier");
    if (wantedHz && !measuring.wholeBand().contains(*wantedHz))
        throw measuring.given.refusal("carrier", "within " + measuring.bandText(measuring.wholeBand()));
    const Window window{WindowKind::BlackmanHarris};
    const TakenSpectrum taken = takeSpectrum(
        measuring, {.size = sizeOfAtLeast(std::clamp(double(measuring.range().count()) / 16, 64.0, 65536.0)),
                    .window = window});
    const Spectrum& spectrum = taken.spectrum;
    const double lobeHz = lobeBins(window) * spectrum.resolution.axis.stepHz;
    std::vector<Candidate> all = candidatesIn(spectrum, lobeHz);
    std::erase_if(all, [&](const Candidate& one) { return one.isDc && !measuring.complex(); });
    const std::vector<SampleRange> stretches = taken.missing.stretchesOf(measuring.range());
    if (all.empty() || stretches.empty())
        throw measuring.noAnswer("has no carrier.");

    // A spur that lies a little nearer does not win against its carrier.
    const auto likelihood = [&](const Candidate& one) {
        return one.power / std::pow(std::abs(measuring.centerHz() + one.offsetHz - *wantedHz) + lobeHz, 6);
    };
    const Candidate& carrier =
        wantedHz ? *std::ranges::max_element(all, {}, likelihood) : strongestOf(all, lobeHz);
    if (const double foundHz = measuring.centerHz() + carrier.offsetHz;
        wantedHz && std::abs(foundHz - *wantedHz) > std::max(measuring.rateHz() / 20, 2 * lobeHz))
        measuring.doubt(DoubtKind::Band, "There is no carrier near " + measuring.frequencyText(*wantedHz) +
                                             ", so that at " + measuring.frequencyText(foundHz) +
                                             " is measured.");
    if (!wantedHz && carrier.isDc)
        doubtCarrierAtDc(measuring, spectrum, carrier, all, lobeHz);
    CarrierGuess guess{.frequency = carrier.offsetHz / measuring.rateHz(),
                       .stretch = std::ranges::max(stretches, {}, &SampleRange::count)};
    // The mixer's filter rejects any smaller offset of a real signal.
    if (!measuring.complex() && hasLargeOffset(spectrum))
        guess.dc = meanOf(measuring, guess.stretch);
    for (const Candidate& other : all) {
        const double distance = std::abs(other.offsetHz - carrier.offsetHz) / measuring.rateHz();
        if (distance * measuring.rateHz() < lobeHz)
            continue;
        if (other.isDc && distance * double(guess.stretch.count()) > 100 &&
            !isSideband(other, carrier, all, lobeHz)) {
            guess.dc = meanOf(measuring, guess.stretch);
            continue;
        }
        if (other.power > 2 * carrier.power)
            guess.toStronger = std::min(guess.toStronger, distance);
        if (other.power > carrier.power / 200 && !isSideband(other, carrier, all, lobeHz))
            guess.toNeighbour = std::min(guess.toNeighbour, distance);
    }
    return guess;
}

} // namespace sidelobe
