#include "core/dsp/decade_spectra.h"

#include "core/dsp/window.h"

#include <algorithm>
#include <utility>

namespace sidelobe {
namespace {

using Complex = std::complex<double>;

/// Its sidelobes lie 122 dB down.
constexpr Window kaiser{WindowKind::Kaiser, 16};
/// The share of its length that counts: the square of the sum of its squares, over that of its fourth powers.
constexpr double effectiveShare = 0.31;

void addFrame(std::span<const Complex> samples, std::span<const double> window,
              std::vector<Complex>& frames) {
    const auto size = double(window.size());
    const double middle = (size - 1) / 2;
    const double meanSquare = (size * size - 1) / 12;
    Complex mean;
    Complex slope;
    Complex bend;
    for (int at = 0; at < std::ssize(window); ++at) {
        const Complex value = samples[at] - samples[0];
        const double x = at - middle;
        mean += value;
        slope += x * value;
        bend += (x * x - meanSquare) * value;
    }
    mean /= size;
    slope /= size * meanSquare;
    bend /= size * meanSquare * (size * size - 4) / 15;
    frames.resize(frames.size() + window.size());
    const std::span frame = std::span(frames).last(window.size());
    for (int at = 0; at < std::ssize(window); ++at) {
        const double x = at - middle;
        frame[at] = window[at] * (samples[at] - samples[0] - mean - x * slope - (x * x - meanSquare) * bend);
    }
}

} // namespace

int64_t DecadeSpectra::Stage::startOf(int64_t frame) const {
    const int64_t room = count - std::ssize(window);
    return frames > 1 ? std::llround(double(frame) / double(frames - 1) * double(room)) : 0;
}

/// The third difference loses a parabola too, and keeps the top of the stage's band.
void DecadeSpectra::Stage::addEnergies(std::span<const Complex> samples) {
    const int64_t length = endLength();
    for (Complex value : samples) {
        for (Complex& last : differences)
            value -= std::exchange(last, Complex(value));
        if (seen >= std::ssize(differences)) {
            const size_t zone = seen < length ? 0 : seen < count - length ? 1 : 2;
            energies[0][zone] += value.real() * value.real();
            energies[1][zone] += value.imag() * value.imag();
        }
        ++seen;
    }
}

bool DecadeSpectra::Stage::peaksAtEnd(size_t signal) const {
    constexpr double rounding = 1e-16;
    const auto [front, between, back] = energies[signal];
    const auto length = double(endLength());
    const double ratio = std::max(front, back) / length / (between / (double(count) - 2 * length) + rounding);
    // It must be beyond chance, and add 0.2 dB to the whole.
    return ratio > 1.7 + 16 / std::sqrt(length) && (ratio - 1) * length > 0.05 * double(count);
}

DecadeSpectra::DecadeSpectra(const Fourier& fourier, int64_t count, Interval band) : fourier_(fourier) {
    constexpr int64_t leastCount = 256;
    constexpr double leastBin = 16;
    for (double rate = 1;; rate /= 4) {
        Stage& stage = stages_.emplace_back();
        stage.count = count;
        const Decimator decimator(4, 0.07, 0.18, 140);
        const bool isLast = band.low >= rate / 16 || decimator.outputsOf(count) < leastCount;
        const Interval own{isLast ? band.low : rate / 16, std::min(band.high, rate == 1 ? 0.5 : rate / 4)};
        if (own.size() > 0) {
            // Long frames part the spurs, and short ones make more of the ends.
            const int64_t ample = std::min<int64_t>(count / 96 * 32, 16384);
            const int64_t needed = int64_t(leastBin * rate / own.low) / 32 * 32 + 32;
            const int64_t size = std::min(std::max(ample, needed), count);
            stage.window = makeWindow(kaiser, size);
            stage.frames = 1 + (4 * (count - size) + size - 1) / size;
            const double counted = double(count - size) + effectiveShare * double(size);
            stage.sums = {own,
                          rate / double(size),
                          counted / rate,
                          std::min(counted / (effectiveShare * double(size)), double(stage.frames)),
                          std::vector<double>(size / 2 + 1),
                          std::vector<double>(size / 2 + 1)};
        }
        if (isLast)
            return;
        stage.toNext = decimator;
        count = decimator.outputsOf(count);
    }
}

void DecadeSpectra::push(std::span<const Complex> samples) {
    for (Stage& stage : stages_) {
        if (stage.frames > 0) {
            stage.waiting.insert(stage.waiting.end(), samples.begin(), samples.end());
            takeFrames(stage);
            stage.addEnergies(samples);
        }
        if (stage.toNext)
            samples = stage.toNext->push(samples);
    }
}

void DecadeSpectra::takeFrames(Stage& stage) const {
    const int64_t size = std::ssize(stage.window);
    const int64_t end = stage.first + std::ssize(stage.waiting);
    std::vector<Complex> frames;
    frames.reserve(5 * stage.waiting.size());
    for (; stage.framesDone < stage.frames && stage.startOf(stage.framesDone) + size <= end;
         ++stage.framesDone)
        addFrame(std::span(stage.waiting).subspan(stage.startOf(stage.framesDone) - stage.first),
                 stage.window, frames);
    if (frames.empty())
        return;
    const int64_t kept = std::min(stage.startOf(stage.framesDone), end);
    stage.waiting.erase(stage.waiting.begin(), stage.waiting.begin() + (kept - stage.first));
    stage.first = kept;

    fourier_.transform(frames, false, std::ssize(frames) / size);
    for (int64_t first = 0; first < std::ssize(frames); first += size) {
        for (int64_t bin = 1; bin <= size / 2; ++bin) {
            const Complex mirrored = std::conj(frames[first + size - bin]);
            stage.sums.real[bin] += std::norm(frames[first + bin] + mirrored);
            stage.sums.imaginary[bin] += std::norm(frames[first + bin] - mirrored);
        }
    }
}

std::vector<SpectrumStage> DecadeSpectra::stages() const {
    std::vector<SpectrumStage> found;
    for (const Stage& stage : stages_) {
        if (stage.frames == 0)
            continue;
        SpectrumStage& own = found.emplace_back(stage.sums);
        own.peaksAtEnd = {stage.peaksAtEnd(0), stage.peaksAtEnd(1)};
        const double rate = own.step * double(stage.window.size());
        const double scale = 4 * double(stage.frames) * rate * sumsOf(stage.window).sumOfSquares;
        for (std::vector<double>* densities : {&own.real, &own.imaginary})
            for (double& density : *densities)
                density /= scale;
    }
    std::ranges::reverse(found);
    return found;
}

} // namespace sidelobe
