#include "core/dsp/receiver/acquisition.h"

#include "core/base/median.h"
#include "core/dsp/decimator.h"

#include <algorithm>
#include <numbers>

namespace sidelobe::receiver {
namespace {

using std::numbers::pi;
using Values = std::vector<std::complex<float>>;

struct Line {
    double frequency = 0; ///< in cycles per value
    double prominence = 0;
    Complex amplitude; ///< at the first value
};

/// The highest bin that stands out from those beside it, or else the highest. It may stand on a hump that
/// reaches `hump` to either side.
Line highestBin(const Fourier& fourier, const Values& values, Interval band, double hump) {
    constexpr double ample = 8192; // so many values can afford a line between two bins
    constexpr double clear = 15;
    const auto count = double(values.size());
    Values bins(quickSize(std::max(count, std::min(4 * count, 2 * ample))));
    std::ranges::copy(values, bins.begin());
    fourier.transform(bins);
    const int64_t size = std::ssize(bins);
    const auto powerAt = [&](int64_t bin) { return double(std::norm(bins[(bin + size) % size])); };

    const int64_t reach = std::min(32 * size / std::ssize(values), size / 4);
    const int64_t last = std::llround(band.high * double(size));
    std::vector<int64_t> peaks;
    for (int64_t first = std::llround(band.low * double(size)); first <= last; first += reach) {
        int64_t& peak = peaks.emplace_back(first);
        double highest = 0;
        for (int64_t bin = first; bin <= std::min(first + reach - 1, last); ++bin) {
            if (const double power = powerAt(bin); power > highest) {
                highest = power;
                peak = bin;
            }
        }
    }
    std::ranges::sort(peaks, std::greater(), powerAt);
    const auto floorAt = [&](int64_t peak, int64_t stride) {
        std::vector<double> beside;
        for (int64_t bin = -reach; bin <= reach; ++bin)
            beside.push_back(powerAt(peak + bin * stride));
        return medianOf(beside) / std::numbers::ln2 + 1e-300;
    };
    const int64_t wide = int64_t(hump * double(size)) / reach + 1;
    const auto lineAt = [&](int64_t peak) {
        // The lower of two estimates would be too low, so the far one must be clearly so.
        return Line{double(peak) / double(size),
                    powerAt(peak) / std::min(floorAt(peak, 1), 1.5 * floorAt(peak, wide))};
    };
    for (const int64_t peak : peaks)
        if (const Line line = lineAt(peak); line.prominence > clear)
            return line;
    return lineAt(peaks.front());
}

Line findLine(const Fourier& fourier, const Values& values, Interval band, double hump = 0) {
    Line line = highestBin(fourier, values, band, hump);
    // Near that bin, the sums of a few parts hold all that there is to know.
    const size_t length = values.size() / 64 + 1;
    const auto count = double(values.size());
    std::vector<Complex> oscillator(length);
    for (size_t at = 0; at < length; ++at)
        oscillator[at] = std::polar(1.0, -2 * pi * line.frequency * double(at));
    std::vector<std::pair<double, Complex>> parts;
    for (size_t first = 0; first < values.size(); first += length) {
        const size_t taken = std::min(length, values.size() - first);
        Complex sum;
        for (size_t at = 0; at < taken; ++at)
            sum += product(Complex(values[first + at]), oscillator[at]);
        parts.emplace_back(double(first) + (double(taken) - count) / 2,
                           sum * std::polar(1.0, -2 * pi * line.frequency * double(first)));
    }
    double beyond = 0; // in radians a value
    Complex sum;
    for (int step = 0; step < 5; ++step) {
        Complex moment;
        sum = 0;
        for (const auto& [time, part] : parts) {
            const Complex turned = part * std::polar(1.0, -beyond * time);
            sum += turned;
            moment += time * turned;
        }
        if (std::norm(sum) > 0)
            beyond += std::clamp((moment / sum).imag() * 12 / count, -1.0, 1.0) / count;
    }
    line.frequency += beyond / (2 * pi);
    line.amplitude = sum / count * std::polar(1.0, -beyond * (count - 1) / 2);
    return line;
}

} // namespace

std::vector<double> Clock::ticksIn(Interval times) const {
    std::vector<double> ticks;
    for (auto index = int64_t(std::ceil((times.low - tick) * rate)); tick + double(index) / rate < times.high;
         ++index)
        ticks.push_back(tick + double(index) / rate);
    return ticks;
}

Clock findClock(const Fourier& fourier, const Waveform& waveform, Interval times, Interval rates) {
    const auto knots = waveform.knotsIn(times);
    double mean = 0;
    for (const auto knot : knots)
        mean += std::norm(Complex(knot));
    mean /= double(knots.size());
    if (!(mean > 0))
        return {};
    Values ripple(knots.size());
    for (size_t at = 0; at < knots.size(); ++at)
        ripple[at] = float(std::norm(Complex(knots[at])) * (1 / mean) - 1);

    // A preamble that alternates has a far stronger line than data, and a wide one since it is short.
    const Interval band{rates.low * waveform.step, rates.high * waveform.step};
    const Line line = findLine(fourier, ripple, band, band.low / 8);
    if (!(line.frequency > 0))
        return {};
    const double tick =
        double(knots.data() - waveform.knots.data()) - std::arg(line.amplitude) / (2 * pi * line.frequency);
    return {line.frequency / waveform.step, waveform.origin + tick * waveform.step, line.prominence,
            std::abs(line.amplitude)};
}

Carrier findCarrier(const Fourier& fourier, const Waveform& waveform, std::span<const double> ticks,
                    const Constellation& constellation) {
    std::vector<Complex> symbols(ticks.size());
    double energy = 0;
    for (size_t at = 0; at < ticks.size(); ++at) {
        symbols[at] = waveform.at(ticks[at]).value;
        energy += std::norm(symbols[at]);
    }
    const double gain = std::sqrt(double(ticks.size()) / energy);
    Values stripped(ticks.size());
    for (size_t at = 0; at < ticks.size(); ++at)
        stripped[at] = std::complex<float>(constellation.stripped(gain * symbols[at]));
    const Line line = findLine(fourier, stripped, {-0.5, 0.5});
    const int order = constellation.symmetry();
    return {line.frequency / order, std::arg(line.amplitude) / order, gain, line.prominence};
}

} // namespace sidelobe::receiver
