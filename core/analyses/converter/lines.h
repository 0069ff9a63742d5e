#pragma once

#include "core/analyses/spectral/spectra.h"

namespace sidelobe {

/// A tone, or a product of tones.
struct Line {
    enum class State {
        Clear,
        InNoise, ///< its power is no more than noise could put there
        Merged,  ///< its power is counted with an earlier line's
        Hidden   ///< under DC or a tone
    };

    double frequencyHz = 0; ///< where it lands on the axis
    double power = 0;       ///< the noise under it included
    double noisePower = 0;
    State state = State::Clear;

    bool isMeasured() const { return state == State::Clear || state == State::InNoise; }
    /// Without the noise, or with it as an upper bound if it does not stand out. NaN if it is not measured.
    double ownPower() const;
};

/// Where a frequency lands after sampling. Both are counted from DC.
double aliasOf(double offsetHz, double rateHz, bool complex);

/// The peak value of a tone of that mean square.
double amplitudeOf(double power, bool complex);

/// The power of all of these lines: without the noise if any stands out, and else with it as an upper bound.
double powerOfAll(std::span<const Line> lines);

/// Frames whose leakage is below -180 dB, in double precision.
AnalysisSettings toneSettings(int64_t size);
/// The size to begin with: a short selection is one frame.
int64_t firstToneSize(SampleRange range);

/// The peaks of the spectrum but for DC, strongest first.
std::vector<Peak> tonesOf(const Spectrum& spectrum);
/// The strongest of them within 2 % of a frequency, or within a lobe.
std::optional<Peak> toneNear(const Spectrum& spectrum, std::span<const Peak> tones, double frequencyHz);

/// Warns if the level of the selection was not steady.
void checkSteady(Measuring& measuring, double levelSpread);

/// Shares a spectrum's bins out among DC, tones and their products. The rest is noise.
class LineReader {
public:
    explicit LineReader(const Spectrum& spectrum);

    /// Half the width of a line.
    double lobeHz() const { return lobe_ * bins_.resolution.axis.stepHz; }
    /// Takes the tone at this frequency.
    Line takeTone(double frequencyHz);
    /// Takes the lines at these frequencies. Of two that cannot be told apart, the earlier gets the power.
    std::vector<Line> takeProducts(std::span<const double> frequenciesHz);

    /// The power of the bins that are left, with the noise beside each line standing in for that under it.
    double noisePower(Interval bandHz) const;
    /// The highest of the bins that are left, as a tone.
    Line strongestSpur(Interval bandHz) const;
    /// What lies just outside a tone's lobe, above the noise further off.
    double skirtPower(const Line& tone) const;
    /// What the window spreads of a steady tone beyond its lobe.
    double leakedPower(const Line& tone) const;

private:
    /// The bins within `reach` of a position. Those of a complex spectrum go on round its ends.
    std::vector<int64_t> binsAbout(double position, double reach) const;
    double distance(double first, double second) const;
    double floorNear(double position) const;
    double ceiling(double independentBins, double rarity) const;

    const Spectrum& spectrum_;
    Bins bins_;
    double lobe_;
    std::vector<bool> taken_;
    std::vector<double> tones_; ///< their positions, DC among them
};

} // namespace sidelobe
