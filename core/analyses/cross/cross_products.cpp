// The back ends pool only powers, so the cross spectrum comes from the polarisation identity:
//   |X + gY|^2  = |X|^2 + g^2 |Y|^2 + 2g Re(conj(X) Y)
//   |X + jgY|^2 = |X|^2 + g^2 |Y|^2 - 2g Im(conj(X) Y)

#include "core/analyses/cross/cross_products.h"

#include "core/calculator/calculator.h"
#include "core/spectra/gaps.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace sidelobe {
namespace {

constexpr int passes = 4;

/// A power of two that gives the output the input's level, so that neither is lost in the other's rounding.
double balancingGain(const CrossSpectra& spectra) {
    const double input = std::reduce(spectra.input.begin(), spectra.input.end());
    const double output = std::reduce(spectra.output.begin(), spectra.output.end());
    if (!std::isnormal(input) || !std::isnormal(output))
        return 1;
    return std::ldexp(1.0, (std::ilogb(input) - std::ilogb(output)) / 2);
}

/// The imaginary part of a bin of the one-sided cross spectrum of real x and y, times g, from the two-sided
/// spectrum of x + jgy. Its sign turns with that of the frequency, and the other terms stay.
double imaginaryPartOfRealPair(const std::vector<double>& twoSided, size_t bin) {
    const size_t size = twoSided.size();
    return (twoSided[size / 2 - bin] - twoSided[(size / 2 + bin) % size]) / 2;
}

} // namespace

CrossSpectra poolCrossProducts(Backend& backend, const ChannelPair& pair, SampleRange range,
                               AnalysisSettings settings, const Control& control) {
    settings.scale = isDensity(settings.scale) ? Scale::Density : Scale::Power;
    settings.average = Pool::Mean;
    settings.precision = Precision::Double;
    // Units and centres would only get in the way of the sums.
    const NamedChannels names{{"x", {"x", {}, pair.input.source, pair.input.rateHz}},
                              {"y", {"y", {}, pair.output.source, pair.input.rateHz}}};
    const auto channelOf = [&](const std::string& expression) {
        Channel channel = calculate(backend, expression, names, Precision::Double, control).channel.value();
        channel.name = fmt::format("{}\" or \"{}", pair.input.name, pair.output.name);
        channel.centerHz = pair.input.offsetHz();
        return channel;
    };
    // Adding 0 times the other channel hands on its NaNs, and makes both complex if one is.
    const std::string maskedInput = "x + 0 * y";
    CrossSpectra result{.scale = settings.scale,
                        .range = rangeToFrame(channelOf(maskedInput), range, settings.size)};
    int pass = 0;
    const auto spectrumOf = [&](const std::string& expression) {
        const Control part = control.part(double(pass) / passes, double(pass + 1) / passes);
        ++pass;
        Spectrum spectrum = computeSpectrum(backend, channelOf(expression), result.range, settings, part);
        result.report.add(spectrum.report);
        return spectrum;
    };

    Spectrum input = spectrumOf(maskedInput);
    result.resolution = input.resolution;
    result.averages = input.averages;
    result.skippedFrames = input.skippedFrames;
    result.input = std::move(input.levels);
    result.output = spectrumOf("y + 0 * x").levels;
    const double gain = balancingGain(result);
    const std::vector<double> inPhase = spectrumOf(fmt::format("x + {:.17e} * y", gain)).levels;
    const std::vector<double> inQuadrature = spectrumOf(fmt::format("x + j * ({:.17e} * y)", gain)).levels;

    result.cross.reserve(inPhase.size());
    for (size_t bin = 0; bin < inPhase.size(); ++bin) {
        const double apart = result.input[bin] + gain * (gain * result.output[bin]);
        const double imaginary =
            pair.complex() ? (apart - inQuadrature[bin]) / 2 : imaginaryPartOfRealPair(inQuadrature, bin);
        const std::complex<double> cross = std::complex((inPhase[bin] - apart) / 2, imaginary) / gain;
        // Rounding must not make something of a bin in which one channel has nothing.
        const double most = std::sqrt(result.input[bin]) * std::sqrt(result.output[bin]);
        result.cross.push_back(std::abs(cross) > most ? cross * (most / std::abs(cross)) : cross);
    }
    return result;
}

} // namespace sidelobe
