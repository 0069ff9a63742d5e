#include "core/dsp/prediction/steady_tones.h"

#include "core/dsp/prediction/small_fft.h"
#include "core/dsp/window.h"

#include <optional>

namespace sidelobe {
namespace {

/// The bins of one tone are not predicted quite alike, which leaves images of it at the rate of the frames.
/// With this many hops of a squared Hann window, they are over 130 dB down.
constexpr int64_t hopsPerFrame = 8;
constexpr int64_t order = 12;

/// One bin's values from frame to frame.
using Track = std::vector<Complex>;

/// A predictor for the bin, if it foresees the last frames from those that share no sample with them.
std::optional<Predictor<Complex>> steadyPredictor(std::span<const Complex> track) {
    constexpr double mostError = 0.1;
    Predictor<Complex> predictor = Predictor<Complex>::fit(track, order);
    const Track guesses = predictor.after(track.first(track.size() - 2 * hopsPerFrame), 2 * hopsPerFrame);
    const std::span<const Complex> last = track.last(hopsPerFrame);
    double error = 0;
    for (int64_t frame = 0; frame < hopsPerFrame; ++frame)
        error += std::norm(guesses[hopsPerFrame + frame] - last[frame]);
    return error < mostError * energyOf(last) ? std::optional(std::move(predictor)) : std::nullopt;
}

/// The bins that rise over the weakest tenth of them. Trying the others would only take time.
std::vector<size_t> raisedBins(const std::vector<Track>& frames) {
    std::vector<double> energies(frames.front().size());
    for (const Track& frame : frames)
        for (size_t bin = 0; bin < frame.size(); ++bin)
            energies[bin] += std::norm(frame[bin]);
    std::vector<double> sorted = energies;
    const auto floor = sorted.begin() + std::ssize(sorted) / 10;
    std::ranges::nth_element(sorted, floor);
    std::vector<size_t> bins;
    for (size_t bin = 0; bin < energies.size(); ++bin)
        if (energies[bin] > 4 * *floor)
            bins.push_back(bin);
    return bins;
}

} // namespace

template <class Value>
std::vector<Value> steadyTonesOf(std::span<const Value> past, int64_t frameSize, int64_t reach,
                                 const Control& control) {
    const int64_t hop = frameSize / hopsPerFrame;
    std::vector<double> window = makeWindow({WindowKind::Hann}, frameSize);
    for (double& weight : window)
        weight *= weight;
    SmallFft<Value> fft(frameSize);
    std::vector<Track> frames;
    const int64_t hops = (std::min(std::ssize(past), steadyFramesOfPast * frameSize) - frameSize) / hop;
    for (auto first = past.end() - frameSize - hops * hop; std::ssize(frames) <= hops; first += hop) {
        control.throwIfStopped();
        std::transform(window.begin(), window.end(), first, fft.samples().begin(), std::multiplies());
        fft.forward();
        frames.emplace_back(fft.bins().begin(), fft.bins().end());
    }

    // The frames that are made lie on both sides of the last true one.
    const int64_t bySide = std::max(reach / hop + hopsPerFrame, order);
    std::vector<std::pair<size_t, Track>> tones;
    Track track(frames.size());
    for (const size_t bin : raisedBins(frames)) {
        control.throwIfStopped();
        std::ranges::transform(frames, track.begin(), [&](const Track& frame) { return frame[bin]; });
        if (const auto predictor = steadyPredictor(track)) {
            const Track later = predictor->after(track, bySide);
            Track& both = tones.emplace_back(bin, predictor->before(later, bySide)).second;
            both.insert(both.end(), later.begin(), later.end());
        }
    }

    std::vector<Value> samples(2 * reach);
    const double scale = double(hop) / (energyOf<double>(window) * double(frameSize));
    for (int64_t frame = 0; frame < 2 * bySide && !tones.empty(); ++frame) {
        control.throwIfStopped();
        std::ranges::fill(fft.bins(), 0);
        for (const auto& [bin, values] : tones)
            fft.bins()[bin] = values[frame] * scale;
        fft.inverse();
        const int64_t first = reach + (frame - bySide + 1) * hop - frameSize;
        for (int64_t at = std::max<int64_t>(-first, 0); at < std::min(frameSize, 2 * reach - first); ++at)
            samples[first + at] += window[at] * fft.samples()[at];
    }
    return samples;
}

template std::vector<double> steadyTonesOf(std::span<const double>, int64_t, int64_t, const Control&);
template std::vector<Complex> steadyTonesOf(std::span<const Complex>, int64_t, int64_t, const Control&);

} // namespace sidelobe
