#include "core/analyses/converter/lines.h"

#include "core/dsp/window_response.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

/// How far to each side the noise beside a line is taken from.
constexpr double floorReachBins = 160;

} // namespace

double Line::ownPower() const {
    if (!isMeasured())
        return NAN;
    return state == State::Clear ? power - noisePower : power;
}

double aliasOf(double offsetHz, double rateHz, bool complex) {
    const double wrapped = std::remainder(offsetHz, rateHz);
    return complex ? wrapped : std::abs(wrapped);
}

double amplitudeOf(double power, bool complex) {
    return std::sqrt(complex ? power : 2 * power);
}

double powerOfAll(std::span<const Line> lines) {
    double withNoise = 0;
    double noise = 0;
    double strongest = 0;
    for (const Line& line : lines) {
        withNoise += line.power;
        noise += line.noisePower;
        strongest = line.state == Line::State::Clear ? std::max(strongest, line.ownPower()) : strongest;
    }
    if (std::ranges::none_of(lines, &Line::isMeasured))
        return NAN;
    return strongest > 0 ? std::max(withNoise - noise, strongest) : withNoise;
}

AnalysisSettings toneSettings(int64_t size) {
    return {.size = size,
            .window = {WindowKind::Kaiser, 24},
            .removeMean = true,
            .scale = Scale::Rms,
            .precision = Precision::Double};
}

int64_t firstToneSize(SampleRange range) {
    constexpr int64_t longestSingleFrame = 1 << 16;
    constexpr int64_t longestAveragedFrame = 1 << 18;
    if (range.count() <= longestSingleFrame)
        return std::max<int64_t>(range.count(), 2);
    return std::min(longestAveragedFrame, sizeOfAtLeast(double(range.count()) / 8));
}

std::vector<Peak> tonesOf(const Spectrum& spectrum) {
    std::vector<Peak> tones = findPeaks(spectrum, std::ssize(spectrum.levels));
    std::erase_if(tones, [&](const Peak& peak) {
        return double(std::abs(peak.bin - spectrum.resolution.axis.centerBin)) <
               lobeBins(spectrum.resolution.window);
    });
    return tones;
}

std::optional<Peak> toneNear(const Spectrum& spectrum, std::span<const Peak> tones, double frequencyHz) {
    const FrequencyAxis& axis = spectrum.resolution.axis;
    // A tone that is right there wins over a stronger one further off.
    for (const double reachHz :
         {lobeBins(spectrum.resolution.window) * axis.stepHz, 0.02 * std::abs(frequencyHz - axis.centerHz)})
        for (const Peak& tone : tones)
            if (std::abs(tone.frequencyHz - frequencyHz) <= reachHz)
                return tone;
    return std::nullopt;
}

void checkSteady(Measuring& measuring, double levelSpread) {
    if (powerDb(levelSpread) > 0.5)
        measuring.warn(fmt::format(
            "The level of channel \"{}\" changes by {} over the selection. Select a "
            "stretch in which it is steady.",
            measuring.channel().name,
            powerDb(levelSpread) > 100 ? "over 100 dB" : fmt::format("{:.1f} dB", powerDb(levelSpread))));
}

LineReader::LineReader(const Spectrum& spectrum)
    : spectrum_(spectrum), bins_(spectrum), lobe_(lobeBins(spectrum.resolution.window) + 0.5),
      taken_(spectrum.levels.size()), tones_{double(spectrum.resolution.axis.centerBin)} {
    for (const int64_t bin : binsAbout(tones_.front(), lobe_ - 1))
        taken_[bin] = true;
}

std::vector<int64_t> LineReader::binsAbout(double position, double reach) const {
    const int64_t count = bins_.count();
    const auto first = int64_t(std::ceil(position - std::min(reach, double(count))));
    const auto last = int64_t(std::floor(position + reach));
    std::vector<int64_t> bins;
    for (int64_t bin = first; bin <= last && std::ssize(bins) < count; ++bin)
        if (bins_.resolution.complex || (bin >= 0 && bin < count))
            bins.push_back((bin + 2 * count) % count);
    return bins;
}

double LineReader::distance(double first, double second) const {
    return std::abs(std::remainder(first - second, double(bins_.resolution.size)));
}

double LineReader::floorNear(double position) const {
    std::vector<double> powers;
    for (const int64_t bin : binsAbout(position, floorReachBins))
        if (!taken_[bin])
            powers.push_back(bins_.powers[bin]);
    if (powers.empty())
        return 0;
    // Noise passes ten times its median once in a thousand bins, so what does is a spur.
    const double spur = 10 * medianOf(powers);
    double sum = 0;
    double count = 0;
    for (const double power : powers) {
        sum += power <= spur ? power : 0;
        count += power <= spur ? 1 : 0;
    }
    return sum / count;
}

/// How far over its mean the noise in that many bins rises with a probability of exp(-rarity).
double LineReader::ceiling(double independentBins, double rarity) const {
    const Resolution& resolution = bins_.resolution;
    const double noiseBins = resolution.rbwHz / resolution.axis.stepHz;
    const double independence = std::min(1.0, noiseBins * double(resolution.hop) / double(resolution.size));
    const double shape = independentBins * (1 + double(spectrum_.averages - 1) * independence);
    return 1 + std::sqrt(2 * rarity / shape) + 0.7 * rarity / shape;
}

Line LineReader::takeTone(double frequencyHz) {
    const double position = bins_.resolution.axis.binAt(frequencyHz);
    Line tone{frequencyHz};
    double count = 0;
    for (const int64_t bin : binsAbout(position, lobe_)) {
        tone.power += taken_[bin] ? 0 : bins_.powers[bin];
        count += taken_[bin] ? 0 : 1;
        taken_[bin] = true;
    }
    tone.noisePower = floorNear(position) * count;
    tones_.push_back(position);
    return tone;
}

std::vector<Line> LineReader::takeProducts(std::span<const double> frequenciesHz) {
    std::vector<Line> lines;
    std::vector<double> positions;
    std::vector<size_t> owners;
    for (const double frequencyHz : frequenciesHz) {
        const double position = bins_.resolution.axis.binAt(frequencyHz);
        Line line{frequencyHz};
        owners.push_back(lines.size());
        for (size_t earlier = 0; earlier < lines.size() && line.isMeasured(); ++earlier) {
            if (lines[earlier].state != Line::State::Hidden &&
                distance(position, positions[earlier]) < lobe_) {
                line.state = Line::State::Merged;
                owners.back() = owners[earlier];
            }
        }
        if (std::ranges::any_of(tones_, [&](double tone) { return distance(position, tone) < 1.5 * lobe_; }))
            line.state = Line::State::Hidden;
        lines.push_back(line);
        positions.push_back(position);
    }

    // Where lobes overlap, a bin goes to the nearer line.
    std::vector<double> binCounts(lines.size());
    for (size_t index = 0; index < lines.size(); ++index) {
        if (lines[index].state == Line::State::Hidden)
            continue;
        for (const int64_t bin : binsAbout(positions[index], lobe_)) {
            bool nearest = !taken_[bin];
            for (size_t later = index + 1; later < lines.size(); ++later)
                nearest &= lines[later].state == Line::State::Hidden ||
                           distance(double(bin), positions[index]) <= distance(double(bin), positions[later]);
            if (!nearest)
                continue;
            lines[owners[index]].power += bins_.powers[bin];
            ++binCounts[owners[index]];
            taken_[bin] = true;
        }
    }
    const double noiseBins = bins_.resolution.rbwHz / bins_.resolution.axis.stepHz;
    for (size_t index = 0; index < lines.size(); ++index) {
        Line& line = lines[index];
        if (!line.isMeasured())
            continue;
        line.noisePower = floorNear(positions[index]) * binCounts[index];
        if (line.power <= line.noisePower * ceiling(std::max(binCounts[index] / noiseBins, 1.0), 8))
            line.state = Line::State::InNoise;
    }
    return lines;
}

double LineReader::noisePower(Interval bandHz) const {
    Bins noise = bins_;
    double floor = 0;
    for (int64_t bin = 0; bin < noise.count(); ++bin) {
        if (!taken_[bin])
            continue;
        if (bin == 0 || !taken_[bin - 1])
            floor = floorNear(double(bin) + lobe_);
        noise.powers[bin] = floor;
    }
    return noise.power(bandHz);
}

Line LineReader::strongestSpur(Interval bandHz) const {
    int64_t top = -1;
    for (int64_t bin = bins_.binAt(bandHz.low); bin <= bins_.binAt(bandHz.high); ++bin)
        if (!taken_[bin] && (top < 0 || bins_.powers[bin] > bins_.powers[top]))
            top = bin;
    if (top < 0)
        return {.state = Line::State::Hidden};
    const Resolution& resolution = bins_.resolution;
    const double power = bins_.powers[top];
    const Line asItReads{bins_.frequencyAt(top), power * resolution.rbwHz / resolution.axis.stepHz};
    if (power <= floorNear(double(top)) * ceiling(1, std::log(double(bins_.count())) + 7))
        return {asItReads.frequencyHz, asItReads.power, 0, Line::State::InNoise};
    const std::vector<int64_t> beside = binsAbout(double(top), 1);
    const bool atEdge = !resolution.complex && 2 * top == resolution.size;
    if (atEdge || std::ranges::any_of(beside, [&](int64_t bin) { return bins_.powers[bin] > power; }))
        return asItReads;
    const Peak peak = interpolatePeak(spectrum_, top);
    return {peak.frequencyHz, peak.amplitude * peak.amplitude / (resolution.complex ? 1 : 2)};
}

double LineReader::skirtPower(const Line& tone) const {
    const double position = bins_.resolution.axis.binAt(tone.frequencyHz);
    const double floor = floorNear(position);
    double excess = 0;
    for (const int64_t bin : binsAbout(position, 3 * lobe_))
        excess += taken_[bin] ? 0 : bins_.powers[bin] - 4 * floor;
    return excess;
}

double LineReader::leakedPower(const Line& tone) const {
    const Resolution& resolution = bins_.resolution;
    const WindowResponse response(resolution.window, resolution.size);
    const double position = resolution.axis.binAt(tone.frequencyHz);
    double leaked = 0;
    for (const int64_t bin : binsAbout(position, floorReachBins))
        leaked += taken_[bin] ? 0 : std::norm(response.at(double(bin) - position));
    return tone.power * leaked * resolution.axis.stepHz / resolution.rbwHz;
}

} // namespace sidelobe
