// Antoni's kurtogram, with bands cut from FFTs, and the median of several pieces in place of one estimate.

#include "core/analyses/vibration/kurtogram.h"

#include "core/analyses/sample_blocks.h"
#include "core/base/median.h"
#include "core/base/round_step.h"

#include <algorithm>
#include <bit>
#include <complex>
#include <numbers>
#include <numeric>

namespace sidelobe {
namespace {

using Complex = std::complex<double>;

/// A knock spoils one of them, or two.
constexpr int64_t pieces = 7;
constexpr int64_t mostPieceSamples = 1 << 18;
constexpr int64_t leastPieceSamples = 128;
/// Fewer give too rough a kurtosis.
constexpr double leastBandBins = 48;
constexpr int mostDivisions = 96;
/// The share of a piece that fades in, and of a band's width that each skirt takes, as in band().
constexpr double fadeShare = 0.08;
constexpr double skirtShare = 0.1;

/// A band's envelope in each piece.
struct Envelopes {
    std::vector<double> kurtoses;
    std::vector<double> powers;

    /// One piece alone could not tell a knock from a fault.
    double kurtosis() const {
        std::vector<double> copy = kurtoses;
        return copy.size() > 2 ? medianOf(copy) : 0;
    }

    /// The share of the power that is there all the time. A knock that takes the rest would hide the fault.
    double lastingShare() const {
        std::vector<double> copy = powers;
        return copy.empty()
                   ? 0
                   : std::min(medianOf(copy) * double(copy.size()) / std::reduce(copy.begin(), copy.end()),
                              1.0);
    }
};

struct Piece {
    std::vector<Complex> spectrum; ///< empty if it is silent
    double scale = 1;              ///< by which its samples were divided
    double share = 1;              ///< of the FFT that it fills
};

/// Bands of one width, with their skirts, which overlap by half.
struct Level {
    int divisions = 1;
    std::vector<Envelopes> bands;

    Interval bandOf(size_t index, Interval whole) const {
        const double width = whole.size() / divisions;
        return {whole.low + double(index) * width / 2, whole.low + double(index + 2) * width / 2};
    }
};

/// From 0 to 1 as x does, smoothly.
double fade(double x) {
    return x >= 1 ? 1 : std::pow(std::sin(std::numbers::pi / 2 * std::max(x, 0.0)), 2);
}

void transform(Measuring& measuring, std::vector<Complex>& values, int64_t size, bool inverse) {
    auto* bytes = reinterpret_cast<std::byte*>(values.data());
    measuring.result.report.add(
        measuring.backend.transform({size, std::ssize(values) / size, inverse, Precision::Double}, bytes,
                                    bytes, {measuring.control.stop}));
}

/// Without its offset, and faded at both ends.
Piece pieceOf(Measuring& measuring, const SampleSource& source, SampleRange range) {
    const std::vector<double> samples =
        samplesOf(measuring, {.source = source, .range = range, .control = Control{measuring.control.stop}});
    std::vector<Complex> values(range.count());
    for (size_t at = 0; at < values.size(); ++at)
        values[at] = measuring.complex() ? Complex(samples[2 * at], samples[2 * at + 1]) : samples[at];
    const Complex mean = std::reduce(values.begin(), values.end()) / double(values.size());
    double greatest = 0;
    for (Complex& value : values)
        greatest = std::max(greatest, std::abs(value -= mean));
    if (!(greatest > 0))
        return {};
    for (size_t at = 0; at < values.size(); ++at)
        values[at] *=
            fade(double(std::min(at, values.size() - at)) / (fadeShare * double(values.size()))) / greatest;
    values.resize(std::bit_ceil(values.size()));
    transform(measuring, values, std::ssize(values), false);
    const double share = double(range.count()) / double(values.size());
    return {std::move(values), greatest, share};
}

void addEnvelope(std::span<const Complex> envelope, const Piece& piece, Envelopes& band) {
    const auto place = [&](double part) { return size_t(part * piece.share * double(envelope.size())); };
    const std::span<const Complex> flat = envelope.subspan(place(fadeShare), place(1 - 2 * fadeShare));
    const auto energyOf = [](std::span<const Complex> values) {
        return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                                     [](Complex value) { return std::norm(value); });
    };
    const double energy = energyOf(envelope);
    const double flatEnergy = energyOf(flat);
    // The fades spill a tone into the bands beside it. A floor keeps that, and rounding, from counting.
    const double spill =
        (energy - flatEnergy) / double(place(2 * fadeShare)) - flatEnergy / double(flat.size());
    const double floor = std::max(4 * spill, 1e-9);
    double second = 0;
    double fourth = 0;
    for (const Complex value : flat) {
        const double power = std::norm(value) + floor;
        second += power;
        fourth += power * power;
    }
    band.kurtoses.push_back(fourth * double(flat.size()) / (second * second) - 2);
    band.powers.push_back((energy / double(envelope.size()) + 1e-9) * piece.scale * piece.scale);
}

void addPiece(Measuring& measuring, const Piece& piece, Level& level) {
    const std::vector<Complex>& spectrum = piece.spectrum;
    const int64_t count = std::ssize(spectrum);
    const Interval whole{measuring.complex() ? -double(count) / 2 : 0, double(count) / 2};
    const double width = whole.size() / level.divisions;
    // A fourth power has twice the band's width on each side.
    const auto size = int64_t(std::bit_ceil(uint64_t(1.5 * width)));
    std::vector<double> gains(static_cast<size_t>(width));
    for (size_t bin = 0; bin < gains.size(); ++bin)
        gains[bin] = fade(double(std::min(bin, gains.size() - bin)) / (skirtShare * width)) * double(size) /
                     double(count);
    std::vector<Complex> envelopes(size * level.bands.size());
    for (size_t band = 0; band < level.bands.size(); ++band) {
        const int64_t first = std::llround(level.bandOf(band, whole).low) + count;
        for (size_t bin = 0; bin < gains.size(); ++bin)
            envelopes[band * size + bin] = gains[bin] * spectrum[(first + bin) & (count - 1)];
    }
    transform(measuring, envelopes, size, true);
    for (size_t band = 0; band < level.bands.size(); ++band)
        addEnvelope(std::span(envelopes).subspan(band * size, size), piece, level.bands[band]);
}

/// Of 1, 2, 3, 4, 6, 8, 12 and so on.
std::vector<Level> levelsFor(double bins) {
    std::vector<Level> levels;
    for (int divisions = 1;
         divisions <= mostDivisions && (divisions == 1 || bins / divisions >= leastBandBins);
         divisions += std::max(int(std::bit_floor(unsigned(divisions))) / 2, 1))
        levels.push_back({divisions, std::vector<Envelopes>(2 * divisions - 1)});
    return levels;
}

/// Pieces of one length, spread evenly over what the gaps leave.
std::vector<SampleRange> piecesOf(const Measuring& measuring, std::span<const SampleRange> stretches) {
    for (int64_t size = std::min(measuring.range().count() / pieces, mostPieceSamples);
         size >= leastPieceSamples; size = size * 9 / 10) {
        int64_t places = 0;
        for (const SampleRange stretch : stretches)
            places += stretch.count() / size;
        if (places < pieces)
            continue;
        std::vector<SampleRange> chosen;
        int64_t before = 0;
        for (const SampleRange stretch : stretches) {
            const auto next = [&] { return (2 * std::ssize(chosen) + 1) * places / (2 * pieces) - before; };
            while (std::ssize(chosen) < pieces && next() < stretch.count() / size)
                chosen.push_back({stretch.first + next() * size, stretch.first + (next() + 1) * size});
            before += stretch.count() / size;
        }
        return chosen;
    }
    throw measuring.noAnswer("is too short to choose the band that rings. Give it with --from and --to.");
}

/// Each row is a level, and each column shows the band whose middle is nearest.
PlotPane paneOf(std::span<const Level> levels, Interval wholeHz) {
    constexpr int64_t columns = 768;
    PlotImage image{.columns = columns,
                    .rows = std::ssize(levels),
                    .left = wholeHz.low,
                    .right = wholeHz.high,
                    .bottom = -0.5,
                    .top = double(levels.size()) - 0.5,
                    .colourBar = {"Kurtosis"}};
    for (int64_t column = 0; column < columns; ++column) {
        for (const Level& level : levels) {
            const int64_t band = std::llround((double(column) + 0.5) / columns * 2 * level.divisions - 1);
            image.values.push_back(
                level.bands[std::clamp<int64_t>(band, 0, 2 * level.divisions - 2)].kurtosis());
        }
    }
    return {
        .x = {"Middle of the band", "Hz"}, .y = {"Level"}, .image = std::move(image), .title = "Kurtogram"};
}

/// Without its skirts, and with a few digits only.
Interval passbandOf(Interval bandHz) {
    const double skirtHz = skirtShare * bandHz.size();
    const double stepHz = powerOfTenBelow(bandHz.size() / 20);
    return {std::ceil((bandHz.low + skirtHz) / stepHz) * stepHz,
            std::floor((bandHz.high - skirtHz) / stepHz) * stepHz};
}

} // namespace

ChosenBand mostImpulsiveBand(Measuring& measuring, const SampleSource& source,
                             std::span<const SampleRange> stretches, double leastWidthHz) {
    const std::vector<SampleRange> ranges = piecesOf(measuring, stretches);
    const auto samples = double(ranges[0].count());
    const double bins = measuring.complex() ? samples : samples / 2;
    std::vector<Level> levels = levelsFor(bins);
    for (double done = 0; const SampleRange range : ranges) {
        measuring.control.advance(done++ / pieces / 2);
        const Piece piece = pieceOf(measuring, source, range);
        for (size_t level = 0; level < levels.size() && !piece.spectrum.empty(); ++level)
            addPiece(measuring, piece, levels[level]);
    }

    const Interval wholeHz = measuring.wholeBand();
    ChosenBand chosen{wholeHz, levels[0].bands[0].kurtosis(), false, paneOf(levels, wholeHz)};
    double bestExcess = 0;
    double bestLevel = 0;
    for (double index = 0; const Level& level : levels) {
        // For Gaussian noise, the kurtosis of n independent values has a deviation of 2 / sqrt(n).
        const double chance = 0.05 + 4 / std::sqrt(bins / level.divisions);
        for (size_t band = 0; band < level.bands.size(); ++band) {
            const double kurtosis = level.bands[band].kurtosis();
            const double excess = (kurtosis - chance) * level.bands[band].lastingShare();
            if (!(excess > bestExcess) ||
                (index > 0 && passbandOf(level.bandOf(band, wholeHz)).size() < leastWidthHz))
                continue;
            bestExcess = excess;
            bestLevel = index;
            chosen.bandHz = level.bandOf(band, wholeHz);
            chosen.kurtosis = kurtosis;
            chosen.isImpulsive = true;
        }
        ++index;
    }
    const double middleHz = chosen.bandHz.center();
    chosen.bandHz = passbandOf(chosen.bandHz);
    chosen.kurtogram.markers.push_back({middleHz, bestLevel, measuring.bandText(chosen.bandHz)});
    return chosen;
}

} // namespace sidelobe
