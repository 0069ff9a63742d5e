#include "core/analyses/cross/cross_spectra.h"

#include "core/analyses/cross/cross_products.h"
#include "core/analyses/cross/stretches.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace sidelobe {
namespace {

/// Unrelated channels reach this by chance with about eight independent frames.
constexpr double mostChanceCoherence = 0.35;

void scaleBy(CrossSpectra& spectra, double factor) {
    for (size_t bin = 0; bin < spectra.cross.size(); ++bin) {
        spectra.input[bin] *= factor;
        spectra.output[bin] *= factor;
        spectra.cross[bin] *= factor;
    }
}

/// Makes `means` the mean over the frames of both.
void join(CrossSpectra& means, const CrossSpectra& later) {
    means.averages += later.averages;
    means.skippedFrames += later.skippedFrames;
    means.report.add(later.report);
    const double share = double(later.averages) / double(means.averages);
    for (size_t bin = 0; bin < means.cross.size(); ++bin) {
        means.input[bin] += share * (later.input[bin] - means.input[bin]);
        means.output[bin] += share * (later.output[bin] - means.output[bin]);
        means.cross[bin] += share * (later.cross[bin] - means.cross[bin]);
    }
}

void putDelayBack(CrossSpectra& spectra, int64_t delay) {
    const int64_t size = spectra.resolution.size;
    for (int64_t bin = 0; bin < std::ssize(spectra.cross); ++bin) {
        const double turns = double((bin - spectra.resolution.axis.centerBin) * delay % size) / double(size);
        spectra.cross[bin] *= std::polar(1.0, -2 * std::numbers::pi * turns);
    }
}

double independentFramesIn(const CrossSpectra& spectra) {
    const Resolution& resolution = spectra.resolution;
    if (!spectra.frames.transients.empty())
        return double(spectra.averages);
    // Frames that run over the ends bring no samples of their own.
    const int64_t furtherFrames =
        spectra.frames.rest ? std::max<int64_t>(spectra.range.count() - resolution.size, 0) / resolution.hop
                            : spectra.averages - 1;
    return independentFramesOf(resolution, furtherFrames);
}

/// Zeros and rest add no energy, so the levels become means over the selection, however much of them there
/// is.
void undoFilling(CrossSpectra& spectra) {
    Resolution& resolution = spectra.resolution;
    double factor = double(spectra.averages * resolution.hop) / double(spectra.range.count());
    int64_t longest = 0;
    for (const Transient& transient : spectra.frames.transients)
        longest = std::max(longest, transient.samples.count());
    if (longest > 0) {
        const double finer = double(resolution.size) / double(longest);
        resolution.rbwHz *= finer;
        factor *= spectra.scale == Scale::Power ? finer : 1;
    }
    scaleBy(spectra, factor);
}

/// Beside an offset or an exact tone, the input may hold nothing but the rounding of the transform.
void markRounding(CrossSpectra& spectra) {
    const double least = 1e-28 * std::ranges::max(spectra.input);
    for (const double level : spectra.input)
        spectra.unmeasured.push_back(level < least);
}

/// Hits that share a frame make the input a comb. This is the highest H1 on the way to the next tooth, if
/// there is one.
size_t highestTowardsTooth(const CrossSpectra& spectra, size_t bin, int step) {
    const double tooth = spectra.input[bin];
    size_t highest = bin;
    bool dipped = false;
    for (size_t next = bin + step; next < spectra.input.size(); next += step) {
        const double share = spectra.input[next] / tooth;
        const double gain = std::abs(spectra.h1(next));
        dipped = dipped || share < 0.05;
        // In the nulls of the comb, H1 is noise.
        if (share < 1e-3)
            continue;
        if (gain < std::abs(spectra.h1(bin)) / 2)
            return dipped ? highest : bin;
        if (dipped && share > 0.5)
            return highest;
        if (gain > std::abs(spectra.h1(highest)))
            highest = next;
    }
    return bin;
}

} // namespace

std::complex<double> CrossSpectra::h1(size_t bin) const {
    return input[bin] > 0 && measures(bin) ? cross[bin] / input[bin] : std::complex<double>(NAN, NAN);
}

std::complex<double> CrossSpectra::h2(size_t bin) const {
    return cross[bin] != 0.0 && measures(bin) ? output[bin] / std::conj(cross[bin])
                                              : std::complex<double>(NAN, NAN);
}

double CrossSpectra::coherence(size_t bin) const {
    if (input[bin] <= 0 || output[bin] <= 0 || !measures(bin) || !hasCoherence())
        return NAN;
    const double magnitude = std::abs(cross[bin]);
    return std::min(1.0, magnitude / input[bin] * (magnitude / output[bin]));
}

double CrossSpectra::chanceCoherence() const {
    // Over k frames of unrelated noise, coherence exceeds c with a probability of (1 - c)^(k - 1).
    return independentFrames > 1 ? 1 - std::pow(0.05, 1 / (independentFrames - 1)) : 1;
}

bool CrossSpectra::hasCoherence() const {
    return !frames.chosen || independentFrames >= 3;
}

std::optional<std::string> CrossSpectra::fewFramesText() const {
    if (chanceCoherence() <= mostChanceCoherence)
        return std::nullopt;
    const char* remedy = !frames.chosen              ? "Choose a smaller size or a longer time."
                         : frames.transients.empty() ? "Take a longer recording."
                                                     : "Record more hits.";
    const std::string count = fmt::format("With only {} average{}", averages, averages == 1 ? "" : "s");
    return hasCoherence()
               ? fmt::format("{}, coherence means little: unrelated channels reach {:.2f} by chance. {}",
                             count, chanceCoherence(), remedy)
               : fmt::format("{}, coherence cannot be measured. {}", count, remedy);
}

double independentFramesOf(const Resolution& resolution, int64_t furtherFrames) {
    // Frames that overlap are partly the same. For the usual windows they are independent from about this
    // hop.
    const double independentHop = double(resolution.size) * resolution.axis.stepHz / resolution.rbwHz / 1.4;
    return 1 + double(furtherFrames) * std::min(1.0, double(resolution.hop) / independentHop);
}

CrossSpectra computeCrossSpectra(Backend& backend, const ChannelPair& pair, SampleRange range,
                                 const CrossFrames& frames, const Control& control) {
    CrossSpectra result;
    forEachStretch(backend, pair, range, frames, control,
                   [&](const ChannelPair& stretch, SampleRange taken, const Control& share) {
                       CrossSpectra part = poolCrossProducts(backend, stretch, taken, frames.settings, share);
                       if (result.averages == 0)
                           result = std::move(part);
                       else
                           join(result, part);
                   });
    result.frames = frames;
    if (frames.chosen)
        result.range = range;
    result.independentFrames = independentFramesIn(result);
    if (frames.delay != 0)
        putDelayBack(result, frames.delay);
    if (frames.rest || !frames.transients.empty())
        undoFilling(result);
    if (frames.chosen)
        markRounding(result);

    return result;
}

CrossSpectra interpolated(const CrossSpectra& spectra, const FrequencyAxis& axis) {
    const FrequencyAxis& own = spectra.resolution.axis;
    CrossSpectra fine = spectra;
    if (axis == own)
        return fine;
    fine.resolution.axis = axis;
    fine.input = fine.output = std::vector<double>(axis.bins);
    fine.cross.resize(axis.bins);
    fine.unmeasured.resize(axis.bins);
    // The delay may turn the phase many times from one bin to the next.
    const double ofDelay =
        -2 * std::numbers::pi * double(spectra.frames.delay) / double(spectra.resolution.size);
    for (int64_t bin = 0; bin < axis.bins; ++bin) {
        const double place = own.binAt(axis.at(double(bin)));
        const double inside = std::clamp(place, 0.0, double(own.bins - 1));
        const auto low = size_t(inside + 1e-6);
        const double share = std::max(inside - double(low), 0.0);
        const size_t high = share < 1e-6 ? low : low + 1;
        const auto between = [&](double first, double second) {
            return std::pow(first, 1 - share) * std::pow(second, share);
        };
        const std::complex<double> first = spectra.cross[low];
        const std::complex<double> second = spectra.cross[high];
        const double turn =
            std::remainder(std::arg(second) - std::arg(first) - ofDelay, 2 * std::numbers::pi);
        fine.input[bin] = between(spectra.input[low], spectra.input[high]);
        fine.output[bin] = between(spectra.output[low], spectra.output[high]);
        fine.cross[bin] = std::polar(between(std::abs(first), std::abs(second)),
                                     std::arg(first) + share * turn + (place - double(low)) * ofDelay);
        fine.unmeasured[bin] = !spectra.measures(low) || !spectra.measures(high);
    }
    return fine;
}

size_t crestNear(const CrossSpectra& spectra, size_t bin) {
    if (!spectra.frames.chosen)
        return bin;
    const size_t tooth = bin;
    // A bin whose input is weaker than chance explains is the skirt of a tone.
    const double leastInput = spectra.input[bin] / (1 + 8 / std::sqrt(spectra.independentFrames));
    const auto isHigher = [&](int step) {
        const size_t next = bin + step;
        return next < spectra.cross.size() && spectra.input[next] >= leastInput &&
               std::abs(int64_t(next) - spectra.resolution.axis.centerBin) > 1 &&
               std::abs(spectra.h1(next)) > (1 + 0.02 * step * step) * std::abs(spectra.h1(bin));
    };
    // Chance also dents the slope that leads there.
    constexpr std::array steps{1, -1, 2, -2, 3, -3};
    for (auto step = std::ranges::find_if(steps, isHigher); step != steps.end();
         step = std::ranges::find_if(steps, isHigher))
        bin += *step;
    if (spectra.frames.transients.empty())
        return bin;
    const auto gainAt = [&](size_t at) { return std::abs(spectra.h1(at)); };
    const size_t top = std::ranges::max(highestTowardsTooth(spectra, tooth, -1),
                                        highestTowardsTooth(spectra, tooth, 1), {}, gainAt);
    return gainAt(top) > 1.1 * gainAt(bin) ? top : bin;
}

} // namespace sidelobe
