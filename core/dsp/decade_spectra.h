#pragma once

// Spectra that span many decades in little memory. Frequencies are in cycles per input sample.

#include "core/base/interval.h"
#include "core/dsp/decimator.h"
#include "core/dsp/fourier.h"

#include <array>
#include <optional>

namespace sidelobe {

/// The densities of two real signals over a part of the frequencies. They are two-sided.
struct SpectrumStage {
    /// From a tone to the end of its main lobe.
    static constexpr int64_t lobeBins = 6;

    Interval band; ///< for which it stands; its bins reach further
    double step = 0;
    double samples = 0;  ///< over how many a wide band is in effect averaged
    double averages = 0; ///< the same for one bin, in independent frames
    std::vector<double> real;
    std::vector<double> imaginary;
    /// Whether each is much stronger at an end, where the frames hardly count it.
    std::array<bool, 2> peaksAtEnd{};
};

/// Welch's estimate in stages, each at a quarter of the rate before. Each frame loses a parabola, so that
/// drift does not leak.
class DecadeSpectra {
public:
    /// The lowest frequency that so many samples show.
    static double lowestOf(int64_t count) { return 8 / double(count); }

    /// It must be given exactly `count` samples.
    DecadeSpectra(const Fourier& fourier, int64_t count, Interval band);

    /// The two signals are the real and the imaginary parts.
    void push(std::span<const std::complex<double>> samples);
    /// From the lowest frequencies up.
    std::vector<SpectrumStage> stages() const;

private:
    struct Stage {
        SpectrumStage sums;
        int64_t count = 0;
        int64_t frames = 0; ///< none if it only feeds the next
        std::vector<double> window;
        std::optional<Decimator> toNext;
        std::vector<std::complex<double>> waiting;
        int64_t first = 0; ///< the number of the first of those
        int64_t framesDone = 0;

        int64_t seen = 0;
        std::array<std::complex<double>, 3> differences{}; ///< the last ones, of orders 0 to 2
        /// Of the third differences of each signal: at the front, between the ends, and at the back.
        std::array<std::array<double, 3>, 2> energies{};

        int64_t startOf(int64_t frame) const;
        int64_t endLength() const { return std::min(std::ssize(window) / 2, count / 6); }
        void addEnergies(std::span<const std::complex<double>> samples);
        bool peaksAtEnd(size_t signal) const;
    };

    void takeFrames(Stage& stage) const;

    Fourier fourier_;
    std::vector<Stage> stages_;
};

} // namespace sidelobe
