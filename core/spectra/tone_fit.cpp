#include "core/spectra/tone_fit.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

namespace sidelobe {
namespace {

constexpr int reach = 2;
constexpr int span = 2 * reach + 1;
using Bins = std::array<double, span>;

/// A tone of unit power puts `own + beat * coherence` into each bin. The beat is between a real tone and its
/// mirror image. Its coherence, from -1 to 1, depends on the tone's phase in each frame, which a power
/// spectrum has lost, so it is fitted.
struct Leakage {
    Bins own{};
    Bins beat{};
};

struct Fit {
    FittedTone tone;
    double residual = 0;
};

class ToneFitter {
public:
    ToneFitter(const Spectrum& spectrum, const PowerCircle& powers, const WindowResponse& response,
               int64_t bin)
        : spectrum_(spectrum), response_(response), bin_(bin) {
        for (int i = 0; i < span; ++i) {
            measured_[i] = powers[bin + i - reach] / powers[bin];
            // Noise in a bin's power grows with that power.
            weights_[i] = 1 / (measured_[i] + 0.01);
        }
    }

    /// The tone's power is relative to the middle bin's.
    Fit fitAt(double offsetBins) const {
        const Leakage leakage = leakageOf(offsetBins);
        const double coherence = bestCoherence(leakage);
        Bins model{};
        for (int i = 0; i < span; ++i)
            model[i] = leakage.own[i] + coherence * leakage.beat[i];
        const double power = dot(model, measured_) / dot(model, model);
        Bins misfit{};
        for (int i = 0; i < span; ++i)
            misfit[i] = measured_[i] - power * model[i];
        // The level comes from the highest bin alone, so that it fits the trace even if this is no clean
        // tone.
        return {{double(bin_) + offsetBins, 1 / model[reach]}, dot(misfit, misfit)};
    }

    /// Golden-section search.
    Fit bestBetween(double low, double high) const {
        constexpr double share = std::numbers::phi - 1;
        double left = high - share * (high - low);
        double right = low + share * (high - low);
        Fit leftFit = fitAt(left);
        Fit rightFit = fitAt(right);
        while (high - low > 1e-7) {
            if (leftFit.residual < rightFit.residual) {
                high = std::exchange(right, left);
                left = high - share * (high - low);
                rightFit = std::exchange(leftFit, fitAt(left));
            } else {
                low = std::exchange(left, right);
                right = low + share * (high - low);
                leftFit = std::exchange(rightFit, fitAt(right));
            }
        }
        return leftFit;
    }

private:
    double dot(const Bins& first, const Bins& second) const {
        double sum = 0;
        for (int i = 0; i < span; ++i)
            sum += weights_[i] * first[i] * second[i];
        return sum;
    }

    Leakage leakageOf(double offsetBins) const {
        Leakage leakage;
        std::array<std::complex<double>, span> products{};
        for (int i = 0; i < span; ++i) {
            const std::complex<double> direct = response_.at(i - reach - offsetBins);
            const std::complex<double> mirror =
                spectrum_.resolution.complex ? 0 : response_.at(double(2 * bin_ + i - reach) + offsetBins);
            leakage.own[i] = std::norm(direct) + std::norm(mirror);
            products[i] = 2.0 * direct * std::conj(mirror);
        }
        // The products share one phase but for their signs.
        const std::complex<double> largest =
            *std::ranges::max_element(products, {}, [](auto product) { return std::norm(product); });
        if (largest == 0.0)
            return leakage;
        for (int i = 0; i < span; ++i) {
            // Holding an extreme picks, for each bin, the frame whose phase suits it.
            leakage.beat[i] = spectrum_.average == Pool::Mean || spectrum_.averages == 1
                                  ? (products[i] * std::conj(largest)).real() / std::abs(largest)
                                  : std::abs(products[i]);
        }
        return leakage;
    }

    double bestCoherence(const Leakage& leakage) const {
        const auto& [own, beat] = leakage;
        const double ownWeight =
            dot(own, measured_) * dot(beat, beat) - dot(beat, measured_) * dot(own, beat);
        const double beatWeight = dot(beat, measured_) * dot(own, own) - dot(own, measured_) * dot(own, beat);
        return ownWeight > 0 ? std::clamp(beatWeight / ownWeight, -1.0, 1.0) : 0;
    }

    const Spectrum& spectrum_;
    const WindowResponse& response_;
    int64_t bin_;
    Bins measured_{};
    Bins weights_{};
};

} // namespace

PowerCircle::PowerCircle(const Spectrum& spectrum)
    : size_(spectrum.resolution.size), scale_(spectrum.scale), complex_(spectrum.resolution.complex),
      // These sums take the window's gain as 1, and leave only the bandwidth in a density.
      powerScale_(powerScale(scale_, {.sum = 1, .sumOfSquares = 1}, spectrum.resolution.rbwHz, complex_)),
      powers_(spectrum.levels) {
    for (int64_t bin = 0; bin < std::ssize(powers_); ++bin) {
        double& power = powers_[bin];
        power = std::isfinite(power) ? power : 0;
        power *= isRoot(scale_) ? power : 1;
        power /= isEdge(bin) ? powerScale_.edge : powerScale_.inner;
        strongest_ = std::max(strongest_, power);
    }
    if (strongest_ > 0)
        for (double& power : powers_)
            power /= strongest_;
}

double PowerCircle::level(double power, bool edgeBin) const {
    const double scaled = power * strongest_ * (edgeBin ? powerScale_.edge : powerScale_.inner);
    return isRoot(scale_) ? std::sqrt(scaled) : scaled;
}

double PowerCircle::amplitude(double power, bool edgeBin) const {
    return std::sqrt(power * strongest_) * (complex_ || edgeBin ? 1 : 2);
}

FittedTone fitTone(const Spectrum& spectrum, const PowerCircle& powers, const WindowResponse& response,
                   int64_t bin) {
    if (powers[bin] == 0 || powers.size() < span || powers.isEdge(bin))
        return {double(bin), powers[bin]};

    // No window is so wide. The top of a hump has lost nothing between bins.
    if (std::min(powers[bin - reach], powers[bin + reach]) > 0.8 * powers[bin] && powers.size() > 4 * span)
        return {double(bin), powers[bin]};

    // Each side has a minimum of its own, since the sidelobes of a rectangular window are nearly symmetric.
    // Ripple in a flat top, or a mirror image, can make a bin the highest that is not the nearest.
    const double farthest = spectrum.resolution.window.kind == WindowKind::FlatTop ? 0.9 : 0.6;
    const ToneFitter fitter(spectrum, powers, response, bin);
    const Fit below = fitter.bestBetween(-farthest, 0);
    const Fit above = fitter.bestBetween(0, farthest);
    const FittedTone tone = (below.residual < above.residual ? below : above).tone;
    return {tone.position, tone.power * powers[bin]};
}

} // namespace sidelobe
