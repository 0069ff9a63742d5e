#include "core/analysis/cross/frame_choice.h"

#include "core/analysis/cross/evidence.h"
#include "core/analysis/cross/stretches.h"
#include "core/analysis/cross/transients.h"
#include "core/analysis/statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace sidelobe {
namespace {

constexpr int64_t usualSize = 4096;
constexpr int64_t leastSize = 16;
constexpr int64_t maxSize = 1 << 20;
/// A trial of a long selection takes frames that lie apart: this many samples, or that many frames.
constexpr int64_t trialSamples = 1 << 22;
constexpr int64_t leastTrialFrames = 24;
/// The top of a resonance that bends by this much reads 3 % low, and the bend falls with the size squared.
constexpr double resolvedBend = 0.18;
/// From here on it reads 10 % low or more.
constexpr double coarseBend = 0.5;

/// Whether the strongest frequency moves one way from the start of the span to its end.
bool isSweep(Backend& backend, const Channel& channel, SampleRange span, Report& report,
             const Control& control) {
    constexpr int64_t looks = 16;
    const int64_t hop = span.count() / looks;
    if (hop < leastSize)
        return false;
    const auto size = int64_t(std::bit_floor(uint64_t(std::min<int64_t>(hop, 1 << 16))));
    FramesJob job{.source = channel.source,
                  .window = makeWindow({}, size),
                  .grid = {span.first + (hop - size) / 2, hop, looks},
                  .removeMean = true};
    job.outputs = {{Pool::Mean, evenEdges(0, looks, looks), evenEdges(0, job.bins(), job.bins())}};
    const FramesResult result = runFrames(backend, job, {control.stop});
    report.add(result.report);
    const auto strongestIn = [&](int64_t look) {
        const std::span<const double> powers = result.values(0).subspan(look * job.bins(), job.bins());
        return std::ranges::max_element(powers) - powers.begin();
    };
    int64_t rises = 0;
    int64_t falls = 0;
    for (int64_t look = 1; look < looks; ++look) {
        rises += strongestIn(look) > strongestIn(look - 1) ? 1 : 0;
        falls += strongestIn(look) < strongestIn(look - 1) ? 1 : 0;
    }
    return std::max(rises, falls) >= looks / 2 && std::min(rises, falls) <= 1;
}

/// Chooses Hann frames by trying them.
class Trials {
public:
    Trials(Backend& backend, const ChannelPair& pair, SampleRange range, CrossFrames frames, Report& report,
           const Control& control)
        : backend_(backend), pair_(pair), range_(range), frames_(std::move(frames)), report_(report),
          control_(control) {}

    /// A delay may come from drift or hum that has nothing to do with the system, so coherence must confirm
    /// it.
    void chooseDelay(const Delay& delay) {
        const int64_t samples = std::llround(delay.samples);
        const int64_t size = firstSize(samples);
        if (samples == 0 || usableSamples(samples) < 4 * size)
            return;
        const bool harmless = !delay.ambiguous() && 64 * std::abs(samples) <= size;
        if (!harmless) {
            const CrossSpectra with = trial(size, samples);
            const CrossSpectra without = trial(size, 0);
            // A tone is as coherent at any delay, and taking one out would only move its phase.
            if (delay.ambiguous() ? !explainsMore(with, without, 1e-4) : explainsMore(without, with, 0))
                return;
        }
        frames_.delay = samples;
    }

    /// Doubles the size for as long as H1 shows anything that finer frames might show better.
    CrossFrames chooseSize() {
        const int64_t largest = largestSize();
        int64_t size = std::min(firstSize(frames_.delay), largest);
        frames_.settings.size = size;
        Bends bends;
        for (; size >= leastSize; size = std::min(2 * size, largest)) {
            control_.advance(1 - std::log(double(largest) / double(size)) / std::log(double(maxSize)));
            bends = findBends(trial(size, frames_.delay), bends);
            if (bends.sharpest > resolvedBend) {
                const int64_t wanted = size * (bends.sharpest > 4 * resolvedBend ? 4 : 2);
                frames_.settings.size = std::max(frames_.settings.size, std::min(wanted, largest));
            }
            const bool unresolved = size == largest ? bends.sharpest > coarseBend
                                                    : 2 * size > largest && bends.sharpest > 1.8 * coarseBend;
            if (unresolved)
                report_.warn(
                    "The selection is too short for the sharpest resonance, which reads over 10 % low. "
                    "Take a longer recording.");
            if (size == largest || (bends.frequenciesHz.empty() && size >= frames_.settings.size))
                break;
        }
        return frames_;
    }

private:
    int64_t usableSamples(int64_t delay) const { return sharedRange(range_, delay).count(); }

    /// It gives some 30 independent frames.
    int64_t firstSize(int64_t delay) const {
        return std::clamp(int64_t(std::bit_floor(uint64_t(usableSamples(delay) / 16))), leastSize, usualSize);
    }

    /// It gives three, but a sweep is whole in any size. Three leading bits make a quick FFT.
    int64_t largestSize() const {
        const int64_t count = usableSamples(frames_.delay);
        const int64_t most =
            std::min(frames_.rest ? 8 * count : std::max(count / 2, std::min(count, leastSize)), maxSize);
        const auto step = std::max<int64_t>(int64_t(std::bit_floor(uint64_t(most))) / 4, 1);
        return most / step * step;
    }

    CrossSpectra trial(int64_t size, int64_t delay) {
        CrossFrames frames = frames_;
        frames.delay = delay;
        frames.settings.size = size;
        const int64_t hop = usableSamples(delay) / std::max(trialSamples / size, leastTrialFrames);
        if (!frames.rest)
            frames.settings.overlap = std::min(frames.settings.overlap, 1 - double(hop) / double(size));
        CrossSpectra spectra = computeCrossSpectra(backend_, pair_, range_, frames, {control_.stop});
        spectra.report.warnings.clear();
        report_.add(spectra.report);
        return spectra;
    }

    Backend& backend_;
    const ChannelPair& pair_;
    SampleRange range_;
    CrossFrames frames_;
    Report& report_;
    const Control& control_;
};

} // namespace

CrossFrames chooseFrames(Backend& backend, const ChannelPair& pair, SampleRange range,
                         const AnalysisSettings& settings, const std::optional<Delay>& delay, Report& report,
                         const Control& control) {
    CrossFrames frames{.settings = settings, .chosen = true};
    frames.settings.rbwHz.reset();
    const Outline input(backend, pair.input, range, report, control.part(0, 0.1));
    const Outline output(backend, pair.output, range, report, control.part(0.1, 0.2));
    if (const auto transients = findTransients(input, output, delay ? std::llround(delay->samples) : 0)) {
        frames.settings.size = transients->size;
        frames.settings.window = {WindowKind::Rectangular};
        frames.settings.overlap = 0;
        frames.settings.removeMean = false;
        frames.delay = transients->delay;
        frames.transients = transients->frames;
        for (const std::string& warning : transients->warnings)
            report.warn(warning);
        return frames;
    }

    frames.settings.window = {WindowKind::Hann};
    const SampleRange active = activeSpan(input);
    const SampleRange span{input.sampleAt(active.first), std::min(input.sampleAt(active.end), range.end)};
    if (isSweep(backend, pair.input, span, report, control))
        frames.rest = {computeStatistics(pair.input, range, {control.stop}).mean,
                       computeStatistics(pair.output, range, {control.stop}).mean};
    const Control trying = control.part(0.2, 1);
    Trials trials(backend, pair, range, frames, report, trying);
    if (delay)
        trials.chooseDelay(*delay);
    return trials.chooseSize();
}

} // namespace sidelobe
