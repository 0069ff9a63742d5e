#include "core/analyses/modulation/signal_search.h"

#include "core/analyses/spectral/spectra.h"
#include "core/dsp/receiver/waveform.h"

#include <algorithm>

namespace sidelobe {
namespace {

/// The density within a band, without its tones.
class Profile {
public:
    Profile(const Spectrum& spectrum, Interval bandHz) : bins_(spectrum) {
        first_ = bins_.binAt(bandHz.low);
        last_ = bins_.binAt(bandHz.high);
        std::vector<double> levels(bins_.count());
        for (int64_t bin = first_; bin <= last_; ++bin) {
            std::array<double, 9> beside{};
            for (int64_t at = 0; at < std::ssize(beside); ++at)
                beside[at] = bins_.powers[std::clamp<int64_t>(folded(bin + at - 4), first_, last_)];
            levels[bin] = medianOf(beside);
        }
        bins_.powers = levels;
        const auto tenth = levels.begin() + first_ + (last_ - first_) / 10;
        std::nth_element(levels.begin() + first_, tenth, levels.begin() + last_ + 1);
        floor_ = *tenth;
    }

    bool isRaisedAt(double frequencyHz) const { return at(bins_.binAt(frequencyHz)) > 2 * floor_; }

    /// Between the points of half power of the signal there, or of the strongest.
    double widthHz(std::optional<double> aboutHz) const {
        const int64_t start =
            aboutHz ? bins_.binAt(*aboutHz) : std::ranges::max_element(bins_.powers) - bins_.powers.begin();
        const double floor = std::min(floor_, at(start) / 4);
        double sum = 0;
        double squares = 0;
        double count = 0;
        for (const int64_t way : {1, -1}) {
            for (int64_t bin = start + std::min<int64_t>(way, 0);; bin += way) {
                const double level = at(bin) - floor;
                if (!(level > 0.15 * (count > 0 ? sum / count : 0)))
                    break;
                sum += level;
                squares += level * level;
                ++count;
            }
        }
        return squares > 0 ? 0.95 * sum * sum / squares * stepHz() : 0;
    }

    /// The carrier within that band whose matched filter passes most, and its gain over `ratherHz`.
    std::pair<double, double> bestCarrier(Interval withinHz, double ratherHz, double rateHz,
                                          double rolloff) const {
        const double width = rateHz / stepHz();
        const auto reach = int64_t(width * (1 + rolloff) / 2);
        const int64_t stride = reach / 128 + 1;
        std::vector<double> shape;
        for (int64_t bin = -reach; bin <= reach; bin += stride)
            shape.push_back(std::sqrt(receiver::raisedCosine(double(bin) / width, rolloff)));
        // In amplitudes, so that a strong neighbour does not pull it far.
        const auto scoreAt = [&](int64_t middle) {
            double score = 0;
            for (int64_t index = 0; index < std::ssize(shape); ++index)
                score += shape[index] * std::sqrt(at(middle - reach + index * stride));
            return score;
        };
        int64_t best = bins_.binAt(ratherHz);
        const double plain = scoreAt(best);
        double highest = plain;
        for (int64_t bin = bins_.binAt(withinHz.low); bin <= bins_.binAt(withinHz.high); bin += stride) {
            if (const double score = scoreAt(bin); score > highest) {
                highest = score;
                best = bin;
            }
        }
        return {bins_.frequencyAt(best), highest / plain};
    }

private:
    double stepHz() const { return bins_.resolution.axis.stepHz; }
    int64_t folded(int64_t bin) const { return bins_.resolution.complex ? bin : std::abs(bin); }
    double at(int64_t bin) const {
        bin = folded(bin);
        return bin < first_ || bin > last_ ? 0 : bins_.powers[bin];
    }

    Bins bins_;
    int64_t first_ = 0;
    int64_t last_ = 0;
    double floor_ = 0;
};

int64_t frameSize(const Measuring& measuring, Interval bandHz, std::optional<double> rateHz) {
    const double wanted =
        measuring.rateHz() / std::min(rateHz.value_or(bandHz.size() / 64), bandHz.size()) * 64;
    return sizeOfAtLeast(
        std::max(std::min(wanted, double(measuring.range().count()) / (rateHz ? 4 : 64)), 32.0));
}

} // namespace

std::vector<SignalGuess> guessSignals(Measuring& measuring, double rolloff) {
    const Given& given = measuring.given;
    const Interval bandHz = measuring.band();
    const bool isBoxed = given.has("from") || given.has("to");
    const std::optional<double> carrierHz = given.number("carrier");
    const std::optional<double> givenRateHz = given.positive("symbol-rate");
    if (carrierHz && !bandHz.contains(*carrierHz))
        throw given.refusal("carrier", "within " + measuring.bandText(bandHz));
    if (givenRateHz && *givenRateHz >= measuring.rateHz())
        throw given.refusal("symbol-rate",
                            "below the sample rate of " + measuring.frequencyText(measuring.rateHz()));

    const Profile profile(
        takeSpectrum(measuring, {.size = frameSize(measuring, bandHz, givenRateHz), .removeMean = false})
            .spectrum,
        bandHz);
    const auto rateAt = [&](std::optional<double> aboutHz) {
        return givenRateHz ? *givenRateHz : std::min(profile.widthHz(aboutHz), 0.9 * measuring.rateHz());
    };
    std::vector<SignalGuess> guesses;
    const auto add = [&](double foundHz, double rateHz) {
        // A real signal about 0 Hz is its own mirror image.
        if (!measuring.complex() && foundHz - measuring.centerHz() < 0.2 * rateHz)
            foundHz = measuring.centerHz();
        if (guesses.empty() || std::abs(guesses[0].carrierHz - foundHz) > 0.05 * rateHz)
            guesses.push_back({foundHz, rateHz});
    };
    const auto addNear = [&](double nominalHz) {
        if (const double rateHz = rateAt(nominalHz); rateHz > 0) {
            const double symbols = rateHz * double(measuring.range().count()) / measuring.rateHz();
            const auto [foundHz, gain] = profile.bestCarrier({nominalHz - rateHz / 4, nominalHz + rateHz / 4},
                                                             nominalHz, rateHz, rolloff);
            add(gain > 1.002 + 0.5 / std::sqrt(symbols) ? foundHz : nominalHz, rateHz);
        }
    };
    if (carrierHz) {
        addNear(*carrierHz);
        return guesses;
    }
    // A radio is tuned to its signal, even if a neighbour is stronger.
    const bool isTuned = measuring.complex() && !isBoxed;
    const bool fillsCenter = isTuned && profile.isRaisedAt(measuring.centerHz());
    if (fillsCenter)
        addNear(measuring.centerHz());
    if (const double rateHz = rateAt({}); rateHz > 0)
        add(profile.bestCarrier(bandHz, bandHz.center(), rateHz, rolloff).first, rateHz);
    // Rare bursts do not show in a mean spectrum.
    if (isTuned && !fillsCenter)
        addNear(measuring.centerHz());
    return guesses;
}

} // namespace sidelobe
