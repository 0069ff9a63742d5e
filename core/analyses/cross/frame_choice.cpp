#include "core/analyses/cross/frame_choice.h"

#include "core/analyses/cross/evidence.h"
#include "core/analyses/cross/excitation.h"
#include "core/analyses/cross/transients.h"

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

/// Chooses Hann frames by trying them.
class Trials {
public:
    Trials(Backend& backend, const ChannelPair& pair, SampleRange range, CrossFrames frames,
           JobReport& report, const Control& control)
        : backend_(backend), pair_(pair), range_(range), frames_(std::move(frames)), report_(report),
          control_(control) {}

    /// A delay may come from drift or hum that has nothing to do with the system, so coherence must confirm
    /// it.
    void chooseDelay(const Delay& delay) {
        const int64_t samples = std::llround(delay.samples);
        const int64_t size = firstSize(samples);
        if (samples == 0 || size < leastSize)
            return;
        const bool harmless = !delay.ambiguous() && 64 * std::abs(samples) <= size;
        if (!harmless) {
            const CrossSpectra with = trial(size, samples);
            const CrossSpectra without = trial(size, 0);
            // A tone is as coherent at any delay, and taking one out would only move its phase.
            if (delay.ambiguous() && !delay.underTones ? !explainsMore(with, without, 1e-4)
                                                       : explainsMore(without, with, 0))
                return;
        }
        frames_.delay = samples;
    }

    /// Tries ever longer frames, and keeps those that show more. What short frames cannot hold, such as a
    /// mode beside DC or a late echo, looks like noise in them, so only full coherence ends the search early.
    CrossFrames chooseSize() {
        const int64_t largest = largestSize();
        int64_t size = std::min(std::max(firstSize(frames_.delay), leastSize), largest);
        frames_.settings.size = size;
        Bends bends;
        std::optional<CrossSpectra> shorter;
        while (size >= leastSize) {
            control_.advance(1 - std::log(double(largest) / double(size)) / std::log(double(maxSize)));
            CrossSpectra spectra = trial(size, frames_.delay);
            bends = findBends(spectra, bends);
            if (shorter && !frames_.rest && holdsMore(spectra, *shorter))
                frames_.settings.size = std::max(frames_.settings.size, size);
            if (bends.sharpest > resolvedBend) {
                const int64_t wanted = size * (bends.sharpest > 4 * resolvedBend ? 4 : 2);
                frames_.settings.size = std::max(frames_.settings.size, std::min(wanted, largest));
            }
            const bool unresolved = size == largest ? bends.sharpest > coarseBend
                                                    : 2 * size > largest && bends.sharpest > 1.8 * coarseBend;
            if (unresolved)
                frames_.doubts.emplace_back(
                    "The selection is too short for the sharpest resonance, which reads over 10 % low. "
                    "Take a longer recording.");
            const bool settled = bends.frequenciesHz.empty() && size >= frames_.settings.size;
            if (size == largest || (settled && explainsAll(spectra)))
                break;
            shorter = std::move(spectra);
            size = std::min((settled && 32 * size <= largest ? 4 : 2) * size, largest);
        }
        return frames_;
    }

private:
    std::vector<SampleRange> stretchesFor(int64_t delay) const {
        return sharedStretches(*frames_.mendings[0], *frames_.mendings[1], delay);
    }

    int64_t usableSamples(int64_t delay) const {
        int64_t count = 0;
        for (const SampleRange stretch : stretchesFor(delay))
            count += stretch.count();
        return count;
    }

    /// The largest size that gives so many frames, or 0. Its few leading bits make a quick FFT.
    int64_t sizeFor(int64_t frames, int64_t delay, int64_t most, int64_t stepsPerOctave) const {
        const std::vector<SampleRange> stretches = stretchesFor(delay);
        int64_t size = most;
        for (; size > 0;
             size -= std::max<int64_t>(int64_t(std::bit_floor(uint64_t(size - 1))) / stepsPerOctave, 1)) {
            int64_t found = 0;
            for (const SampleRange stretch : stretches)
                found += stretch.count() < size ? 0 : 3 * (stretch.count() - size) / size + 1;
            if (found >= frames)
                break;
        }
        return size;
    }

    /// It gives some 30 independent frames.
    int64_t firstSize(int64_t delay) const { return sizeFor(46, delay, usualSize, 1); }

    /// It gives three. What rests beyond the ends is whole in any size.
    int64_t largestSize() const {
        if (frames_.rest)
            return std::min(int64_t(std::bit_floor(uint64_t(8 * usableSamples(frames_.delay)))), maxSize);
        return std::max(sizeFor(4, frames_.delay, maxSize, 4), sizeFor(1, frames_.delay, leastSize, 4));
    }

    CrossSpectra trial(int64_t size, int64_t delay) {
        CrossFrames frames = frames_;
        frames.delay = delay;
        frames.settings.size = size;
        const int64_t hop = usableSamples(delay) / std::max(trialSamples / size, leastTrialFrames);
        if (!frames.rest) {
            frames.settings.overlap = std::min(frames.settings.overlap, 1 - double(hop) / double(size));
            // An offset would hide what lies beside DC.
            frames.settings.removeMean = true;
        }
        CrossSpectra spectra = computeCrossSpectra(backend_, pair_, range_, frames, {control_.stop});
        spectra.report.warnings.clear();
        report_.add(spectra.report);
        return spectra;
    }

    Backend& backend_;
    const ChannelPair& pair_;
    SampleRange range_;
    CrossFrames frames_;
    JobReport& report_;
    const Control& control_;
};

/// What the input holds between its pulses is either the sensor's noise, or drives the system too. The wrong
/// guess makes H1 ragged.
bool onlyPulsesDrive(Backend& backend, const ChannelPair& pair, SampleRange range, CrossFrames frames,
                     JobReport& report, const Control& control) {
    frames.transients.resize(std::min<size_t>(frames.transients.size(), 4));
    const auto trial = [&](bool pulsesOnly) {
        frames.pulsesOnly = pulsesOnly;
        CrossSpectra spectra = computeCrossSpectra(backend, pair, range, frames, {control.stop});
        spectra.report.warnings.clear();
        report.add(spectra.report);
        return spectra;
    };
    const CrossSpectra whole = trial(false);
    return isSmoother(trial(true), whole);
}

} // namespace

CrossFrames chooseFrames(Backend& backend, const ChannelPair& pair, SampleRange range,
                         const AnalysisSettings& settings, const std::optional<Delay>& delay,
                         JobReport& report, const Control& control) {
    CrossFrames frames{.settings = settings, .chosen = true};
    frames.settings.rbwHz.reset();
    frames.mendings = {std::make_shared<const Mending>(pair.input, range, report, control),
                       std::make_shared<const Mending>(pair.output, range, report, control)};
    const std::vector<SampleRange> stretches = sharedStretches(*frames.mendings[0], *frames.mendings[1], 0);
    if (stretches.empty())
        throw Error(ErrorKind::InputOutput, "The two channels have samples at no time in common.");
    const SampleRange held{stretches.front().first, stretches.back().end};
    Outline input(backend, pair.input, held, report, control.part(0, 0.1));
    Outline output(backend, pair.output, held, report, control.part(0.1, 0.2));
    input.keepOnly(frames.mendings[0]->stretches);
    output.keepOnly(frames.mendings[1]->stretches);

    const bool unbroken = frames.mendings[0]->stretches.size() + frames.mendings[1]->stretches.size() == 2;
    if (unbroken)
        frames.rest = restAboutStep(pair, held, input, output, control);
    if (const auto transients =
            frames.rest ? std::nullopt
                        : findTransients(input, output, delay ? std::llround(delay->samples) : 0)) {
        frames.settings.size = transients->size;
        frames.settings.window = {WindowKind::Rectangular};
        frames.settings.overlap = 0;
        frames.settings.removeMean = false;
        frames.delay = transients->delay;
        frames.transients = transients->frames;
        frames.doubts = transients->warnings;
        frames.pulsesOnly = onlyPulsesDrive(backend, pair, range, frames, report, control);
        return frames;
    }

    frames.settings.window = {WindowKind::Hann};
    if (!frames.rest)
        frames.rest =
            restAboutSweep(backend, mended(pair, frames), held, input, frames.settings, report, control);
    const Control trying = control.part(0.2, 1);
    Trials trials(backend, pair, range, frames, report, trying);
    if (delay)
        trials.chooseDelay(*delay);
    return trials.chooseSize();
}

} // namespace sidelobe
