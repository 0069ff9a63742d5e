#include "core/dsp/prediction/valleys.h"

#include "core/dsp/prediction/small_fft.h"
#include "core/dsp/window.h"

#include <bit>

namespace sidelobe {
namespace {

/// Fewer samples resolve no more than the ring-out's predictor does.
constexpr int64_t leastBySide = 512;
/// Bounds the time and the memory.
constexpr int64_t mostBySide = 1 << 17;
/// Each takes up to 30 dB off.
constexpr int rounds = 4;

using Bands = std::vector<double>;

/// Spectra of the samples about an end, in bands about as wide as a tone.
template <class Value>
class BandSpectra {
public:
    explicit BandSpectra(int64_t bySide)
        : bySide_(bySide), hann_(makeWindow({WindowKind::Hann}, 2 * bySide)),
          fft_(int64_t(std::bit_ceil(uint64_t(3 * bySide)))), bandBins_(2 * size() / bySide) {}

    /// Both hold at least bySide samples. The bins stay for the next step.
    Bands powersOf(std::span<const Value> before, std::span<const Value> after) {
        auto end = std::ranges::copy(before.last(bySide_), fft_.samples().begin()).out;
        std::fill(std::copy_n(after.begin(), bySide_, end), fft_.samples().end(), 0);
        for (int64_t at = 0; at < 2 * bySide_; ++at)
            fft_.samples()[at] *= hann_[at] * hann_[at] * hann_[at] * hann_[at];
        fft_.forward();
        Bands powers(fft_.bins().size() / bandBins_, 1e-200);
        for (size_t bin = 0; bin < powers.size() * bandBins_; ++bin)
            powers[bin / bandBins_] += std::norm(fft_.bins()[bin]);
        return powers;
    }

    /// What the last spectrum holds in these bands, for each of its samples.
    std::span<const Value> partIn(const Bands& shares) {
        for (size_t bin = 0; bin < fft_.bins().size(); ++bin)
            fft_.bins()[bin] *= valueAt(shares, bin) / double(size());
        return faded();
    }

    /// The same, as nearly as a signal with that spectrum can make it up without starting before the end.
    /// That is Wiener's causal estimate.
    std::span<const Value> laterPartIn(const Bands& shares, const Bands& spectrum) {
        const std::vector<Complex> spilt(fft_.bins().begin(), fft_.bins().end());
        const std::vector<Complex> filter = minimumPhase(spectrum);
        for (size_t bin = 0; bin < filter.size(); ++bin)
            fft_.bins()[bin] = spilt[bin] * std::conj(filter[bin]) *
                               (valueAt(shares, bin) / std::norm(filter[bin]) / double(size()));
        keepOnly(bySide_, 2 * bySide_);
        for (size_t bin = 0; bin < filter.size(); ++bin)
            fft_.bins()[bin] *= filter[bin] / double(size());
        return faded().last(bySide_);
    }

private:
    int64_t size() const { return std::ssize(fft_.samples()); }

    double valueAt(const Bands& bands, size_t bin) const {
        const double place = (double(bin) + 0.5) / double(bandBins_) - 0.5;
        const double below = std::floor(place);
        return std::lerp(bandAt(bands, int64_t(below)), bandAt(bands, int64_t(below) + 1), place - below);
    }

    static double bandAt(const Bands& bands, int64_t band) {
        const int64_t count = std::ssize(bands);
        return bands[SmallFft<Value>::isReal ? std::clamp<int64_t>(band, 0, count - 1)
                                             : (band + count) % count];
    }

    /// Zeroes the other samples of what the bins hold.
    void keepOnly(int64_t first, int64_t end) {
        fft_.inverse();
        std::ranges::fill(fft_.samples().first(first), 0);
        std::ranges::fill(fft_.samples().subspan(end), 0);
        fft_.forward();
    }

    /// The causal filter with these powers, from their cepstrum.
    std::vector<Complex> minimumPhase(Bands powers) {
        double mean = 0;
        for (double& power : powers) {
            power = std::log(power);
            mean += power / double(powers.size());
        }
        // The filter's gain does not matter, so the cepstrum's first term is left out.
        for (size_t bin = 0; bin < fft_.bins().size(); ++bin)
            fft_.bins()[bin] = (valueAt(powers, bin) - mean) / double(size());
        keepOnly(1, size() / 2);
        std::vector<Complex> filter(fft_.bins().size());
        std::ranges::transform(fft_.bins(), filter.begin(), [](Complex value) { return std::exp(value); });
        return filter;
    }

    std::span<const Value> faded() {
        fft_.inverse();
        std::ranges::transform(hann_, fft_.samples(), fft_.samples().begin(), std::multiplies());
        return fft_.samples().first(2 * bySide_);
    }

    int64_t bySide_;
    std::vector<double> hann_;
    SmallFft<Value> fft_;
    size_t bandBins_;
};

/// The least or the greatest of the bands within reach of each.
template <class Order>
Bands nearby(const Bands& bands, int64_t reach, Order order) {
    Bands picked(bands.size());
    for (int64_t band = 0; band < std::ssize(bands); ++band)
        picked[band] =
            *std::min_element(bands.begin() + std::max<int64_t>(band - reach, 0),
                              bands.begin() + std::min(band + reach + 1, std::ssize(bands)), order);
    return picked;
}

/// The highest of the bands that lie too near for the ring-out's predictor to tell them apart.
Bands wallsOf(const Bands& bands, bool isReal) {
    const int64_t blocks = isReal ? 32 : 64;
    const auto blockOf = [&](size_t band) { return int64_t(band) * blocks / std::ssize(bands); };
    std::vector<double> highest(blocks);
    for (size_t band = 0; band < bands.size(); ++band)
        for (int64_t block = blockOf(band) - 2; block <= blockOf(band) + 2; ++block) {
            double& top =
                highest[isReal ? std::clamp<int64_t>(block, 0, blocks - 1) : (block + blocks) % blocks];
            top = std::max(top, bands[band]);
        }
    Bands walls(bands.size());
    for (size_t band = 0; band < bands.size(); ++band)
        walls[band] = highest[blockOf(band)];
    return walls;
}

/// The spectrum of the past, under a taper that hides its end.
struct Landscape {
    Landscape(Bands powers, bool isReal)
        : own(std::move(powers)), ceiling(nearby(own, 1, std::greater())),
          noise(nearby(nearby(ceiling, 5, std::less()), 5, std::greater())), walls(wallsOf(noise, isReal)) {}

    bool isValley(size_t band) const { return 30 * own[band] < walls[band]; }
    /// Whether its neighbours are as low, which noise is not by chance.
    bool isDeep(size_t band) const { return 30 * ceiling[band] < walls[band]; }
    /// By how much this power is too high for a valley, or 0 if it cannot have been spilt there.
    double spillAt(size_t band, double power) const {
        return isValley(band) && power < walls[band] ? power / ceiling[band] : 0;
    }

    Bands own;
    Bands ceiling; ///< allows for the scatter of a band
    Bands noise;   ///< without the tones, which are not to be changed
    Bands walls;
};

/// One round, after `powers` were taken. It returns the better continuation, or none if little was spilt.
template <class Value>
std::vector<Value> lessSpill(BandSpectra<Value>& spectra, const Landscape& past, const Bands& powers,
                             std::span<const Value> after) {
    Bands shares(powers.size());
    Bands spectrum = past.noise;
    double worst = 0;
    for (size_t band = 0; band < powers.size(); ++band) {
        const double spill = past.spillAt(band, powers[band]);
        worst = std::max(worst, past.isDeep(band) ? spill : 0);
        if (spill > 0 && powers[band] > 2 * past.own[band]) {
            shares[band] = 1;
            spectrum[band] = std::max(past.own[band], powers[band] / 1000);
        } else if (past.isValley(band)) {
            spectrum[band] = std::min(spectrum[band], past.own[band]);
        }
    }
    if (worst < 8)
        return {};
    std::vector<Value> better(after.size());
    std::ranges::transform(after, spectra.laterPartIn(shares, spectrum), better.begin(), std::minus());
    return better;
}

/// A burst before the end looks like spill, but cannot be taken back, or only by raising other bands.
bool isBetter(const Landscape& past, const Bands& now, const Bands& earlier) {
    bool fell = false;
    for (size_t band = 0; band < now.size(); ++band) {
        if (now[band] > 4 * std::max(earlier[band], past.walls[band]))
            return false;
        fell = fell || (past.spillAt(band, earlier[band]) >= 8 && 4 * now[band] < earlier[band]);
    }
    return fell;
}

} // namespace

template <class Value>
Valleys clearValleys(std::span<const Value> past, std::span<Value> after) {
    Valleys valleys{std::min({std::ssize(after), std::ssize(past) / 2, mostBySide})};
    if (valleys.bySide < leastBySide)
        return valleys;
    after = after.first(valleys.bySide);
    BandSpectra<Value> spectra(valleys.bySide);
    const Landscape landscape(
        spectra.powersOf(past.first(past.size() - after.size()), past.last(after.size())),
        SmallFft<Value>::isReal);
    bool hasValley = false;
    for (size_t band = 0; band < landscape.own.size(); ++band)
        hasValley = hasValley || landscape.isDeep(band);
    if (!hasValley)
        return valleys;
    const Bands spilt = spectra.powersOf(past, after);
    Bands powers = spilt;
    for (int round = 0; round < rounds; ++round) {
        const std::vector<Value> better = lessSpill<Value>(spectra, landscape, powers, after);
        if (better.empty())
            break;
        Bands now = spectra.powersOf(past, better);
        if (!isBetter(landscape, now, powers))
            break;
        std::ranges::copy(better, after.begin());
        powers = std::move(now);
    }
    if (powers == spilt)
        return valleys;
    for (size_t band = 0; band < powers.size(); ++band)
        valleys.cleared.push_back(landscape.isValley(band) && 3 * powers[band] < spilt[band] ? 1 : 0);
    return valleys;
}

template <class Value>
void filterOut(const Valleys& valleys, std::span<Value> samples) {
    if (valleys.cleared.empty())
        return;
    samples = samples.subspan(samples.size() / 2 - valleys.bySide, 2 * valleys.bySide);
    BandSpectra<Value> spectra(valleys.bySide);
    for (int round = 0; round < rounds; ++round) {
        spectra.powersOf(samples.first(valleys.bySide), samples.last(valleys.bySide));
        std::ranges::transform(samples, spectra.partIn(valleys.cleared), samples.begin(), std::minus());
    }
}

template Valleys clearValleys(std::span<const double>, std::span<double>);
template Valleys clearValleys(std::span<const Complex>, std::span<Complex>);
template void filterOut(const Valleys&, std::span<double>);
template void filterOut(const Valleys&, std::span<Complex>);

} // namespace sidelobe
