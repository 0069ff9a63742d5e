#pragma once

// What a comparison reads off one spectrum. Places are in bins, and levels in dB.

#include "core/spectra/spectrum.h"

namespace sidelobe::crowd {

/// A spectrum on the axis of its crowd.
struct Specimen {
    std::vector<float> db; ///< NaN where it was not recorded
    double averages = 1;   ///< independent ones
};

/// Of linear levels on that scale.
Specimen specimenOf(std::span<const double> levels, Scale scale, double averages);
Specimen specimenOf(const Spectrum& spectrum);

/// How many frames without overlap would give as steady a mean (Welch, 1967). A hold counts as one.
double independentAverages(const Resolution& resolution, int64_t frames, Pool average);

/// A peak that falls away on both sides.
struct Line {
    double place = 0; ///< of its middle
    int64_t bin = 0;  ///< of its top
    float db = 0;
    float amplitude = 0;
};

/// What follows from the axis and the window alone.
class Layout {
public:
    /// Speeds may differ from the crowd's by this share.
    static constexpr double mostSpeedChange = 0.015;

    Layout(const FrequencyAxis& frequencies, const Window& window);

    FrequencyAxis axis;
    /// From a tone to the end of its main lobe.
    int64_t lobe;
    /// Of the bands in which the floor is read. Each is wider than a line can move.
    std::vector<int64_t> edges;

    int64_t bands() const { return std::ssize(edges) - 1; }
    /// How far a line at that bin may have moved.
    int64_t reachAt(int64_t bin) const;
    /// Where a place goes if all frequencies are multiplied by that.
    double scaled(double place, double factor) const {
        return double(axis.centerBin) + (place - double(axis.centerBin)) * factor;
    }
    /// The nearest bin to that, or -1 beyond the axis.
    int64_t scaledBin(double place, double factor) const {
        const double moved = scaled(place, factor) + 0.5;
        return moved >= 0 && moved < double(axis.bins) ? int64_t(moved) : -1;
    }
    /// The most power that the lines from `nearest` bins on can leak into a bin, wherever they lie between
    /// bins.
    double leakageAt(std::span<const Line> lines, int64_t bin, int64_t nearest) const;
    /// What they can add to the median of a band.
    double leakageIn(std::span<const Line> lines, int64_t band) const;

private:
    std::vector<float> sidelobes_; ///< the greatest amplitude from each distance on
};

struct Profile {
    /// Levels below `leastDb` are rounding, and are raised to it. DC and the Nyquist frequency are left out.
    Profile(const Layout& layout, const Specimen& specimen, float leastDb);

    double averages;
    std::vector<float> db;
    std::vector<int64_t> peaks; ///< every local maximum
    std::vector<Line> lines;
    std::vector<float> floorDb; ///< for each band: the median, less its bias for noise

    /// The levels with each peak a bin wider on both sides, so that it hardly matters where it lies between
    /// bins.
    std::vector<float> widened() const;
};

/// The peaks that fall by `depthDb` on both sides, in order. Of very many, the highest.
std::vector<Line> linesOf(const Layout& layout, std::span<const float> db, double depthDb);

} // namespace sidelobe::crowd
