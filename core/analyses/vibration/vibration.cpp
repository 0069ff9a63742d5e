#include "core/analyses/scope/moments.h"
#include "core/analyses/spectral/spectra.h"
#include "core/base/unit_factor.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numbers>

namespace sidelobe {
namespace {

struct Motion {
    const char* name;
    const char* label;
    const char* unit;
};

/// Each is the integral of the one before.
constexpr std::array<Motion, 3> motions{{{"acceleration", "Acceleration", "m/s²"},
                                         {"velocity", "Velocity", "mm/s"},
                                         {"displacement", "Displacement", "µm"}}};
constexpr std::array<double, 3> unitsPerSi{1, 1e3, 1e6};

int motionNamed(const std::string& name) {
    return int(std::ranges::find(motions, name, &Motion::name) - motions.begin());
}

/// What the channel holds.
struct Sensed {
    int motion = 0;
    std::optional<double> toSi; ///< none if its unit is no unit of motion
};

Sensed sensedBy(Measuring& measuring, int shown) {
    const Channel& channel = measuring.channel();
    for (int motion = 0; motion < std::ssize(motions); ++motion)
        if (const std::optional<double> factor = unitFactor(channel.unit, motions[motion].unit))
            return {motion, *factor / unitsPerSi[motion]};
    std::vector<std::string> keys{"velocity_rms", "acceleration_rms", "displacement_rms"};
    if (shown != 0)
        keys.insert(keys.end(), {"peaks.amplitude", "peaks.level"});
    measuring.doubt(
        DoubtKind::Unit,
        fmt::format("Channel \"{}\" has no unit of motion, and is taken as an acceleration in units of "
                    "its own. Give its sensitivity, or a unit such as g, m/s² or mm/s.",
                    channel.name),
        keys);
    return {};
}

/// The channel as if it had sensed that motion, and what its powers are then multiplied by, frequency aside.
std::pair<Channel, double> asMotion(Channel channel, const Sensed& sensed, int motion) {
    if (motion == sensed.motion)
        return {channel, 1};
    channel.reference.reset();
    channel.name = motions[motion].label;
    if (!sensed.toSi) {
        channel.unit = (channel.unit.empty() ? "unit" : channel.unit) + (motion == 1 ? "·s" : "·s²");
        return {channel, 1};
    }
    channel.unit = motions[motion].unit;
    return {channel, std::pow(*sensed.toSi * unitsPerSi[motion], 2)};
}

Bins integrated(Bins bins, int times, double factor) {
    bins.dropDc();
    for (int64_t bin = 1; bin < bins.count(); ++bin) {
        const double angular = 2 * std::numbers::pi * bins.frequencyAt(bin);
        bins.powers[bin] *= factor;
        for (int step = 0; step < std::abs(times); ++step)
            bins.powers[bin] *= times > 0 ? 1 / (angular * angular) : angular * angular;
    }
    return bins;
}

/// The peaks are found before integration, which would bend each tone's lobe.
std::vector<Peak> peaksIn(const Spectrum& spectrum, Interval bandHz, int times, double factor) {
    constexpr size_t listed = 10;
    // Any number of stronger peaks may lie outside the band, or be weaker once integrated.
    std::vector<Peak> peaks = findPeaks(spectrum, std::ssize(spectrum.levels));
    std::erase_if(peaks, [&](const Peak& peak) { return !bandHz.contains(peak.frequencyHz); });
    for (Peak& peak : peaks) {
        const double gain = std::sqrt(factor) * std::pow(2 * std::numbers::pi * peak.frequencyHz, -times);
        peak.amplitude *= gain;
        peak.level *= isRoot(spectrum.scale) ? gain : gain * gain;
    }
    std::ranges::sort(peaks, std::greater(), &Peak::amplitude);
    peaks.resize(std::min(peaks.size(), listed));
    return peaks;
}

void run(Measuring& measuring) {
    measuring.requireRealWithRate();
    measuring.given.positive("from");
    const Interval bandHz = measuring.band(Interval{10, 1000});
    const int shown = motionNamed(measuring.given.text("quantity").value());
    const Sensed sensed = sensedBy(measuring, shown);
    const Bins bins = takePowers(measuring, std::min(bandHz.low, bandHz.size()) / 4, Scale::Rms);
    if (bandHz.low < 8 * bins.resolution.axis.stepHz)
        measuring.doubt(
            DoubtKind::Band,
            fmt::format("The selection or the frame is too short for a band from {}: it holds fewer "
                        "than 8 of those cycles.",
                        measuring.frequencyText(bandHz.low)));

    for (const int motion : {1, 0, 2}) {
        const auto [channel, factor] = asMotion(measuring.channel(), sensed, motion);
        const Bins converted = integrated(bins, motion - sensed.motion, factor);
        // Limits must mean the same whatever the sensor, so these have fixed units.
        Channel fixed = channel;
        double power = converted.power(bandHz);
        if (sensed.toSi && motion == sensed.motion) {
            power *= std::pow(*sensed.toSi * unitsPerSi[motion], 2);
            fixed.unit = motions[motion].unit;
            if (fixed.reference)
                fixed.reference->rms *= *sensed.toSi * unitsPerSi[motion];
        }
        measuring.add(
            levelOf(fixed, std::string(motions[motion].name) + "_rms", motions[motion].label, Scale::Rms),
            std::sqrt(power));
        if (motion == 1)
            checkBand(measuring, converted, bandHz);
    }
    // The moments are of the recorded quantity, whatever the band.
    for (Doubt& doubt : measuring.result.doubts)
        if (doubt.kind == DoubtKind::Band)
            doubt.keys = {"velocity_rms", "acceleration_rms", "displacement_rms", "peaks"};
    const Moments moments = takeMoments(measuring);
    measuring.add({"crest_factor", "Crest factor"}, moments.crestFactor());
    measuring.add({"kurtosis", "Kurtosis"}, moments.kurtosis);
    measuring.add(measuring.frequency("low_hz", "From"), bandHz.low);
    measuring.add(measuring.frequency("high_hz", "To"), bandHz.high);

    Result& result = measuring.result;
    auto& [origin, spectrum] = *result.spectrum;
    const auto [channel, factor] = asMotion(measuring.channel(), sensed, shown);
    const std::vector<Peak> peaks = peaksIn(spectrum, bandHz, shown - sensed.motion, factor);
    origin.channel = channel;
    integrated(bins, shown - sensed.motion, factor).writeTo(spectrum);
    result.tables.push_back(peaksTable(measuring, peaks));
    result.marks.push_back({"", bandHz});
    result.plot.x.logarithmic = true;
    result.plottedHz = {std::max(bandHz.low / 2, bins.frequencyAt(2)), measuring.rateHz() / 2};
}

} // namespace

Analysis vibrationAnalysis() {
    const ParameterList own{{.name = "quantity",
                             .valueName = "NAME",
                             .help = "What the spectrum and its peaks show",
                             .choices = {"acceleration", "velocity", "displacement"},
                             .label = "Spectrum of",
                             .initial = "velocity"}};
    return {.name = "vibration",
            .title = "Vibration",
            .summary = "Acceleration, velocity and displacement, with crest factor and kurtosis",
            .example = "pump.wav --sensitivity 100mV/g --max velocity_rms=4.5",
            .parameters = own + bandParameters("the band of the RMS values", "10 Hz to 1 kHz"),
            .run = run};
}

} // namespace sidelobe
