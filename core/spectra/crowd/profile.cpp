#include "core/spectra/crowd/profile.h"

#include "core/dsp/window_response.h"
#include "core/spectra/crowd/margins.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace sidelobe::crowd {
namespace {

constexpr int64_t leastBandBins = 16;
constexpr size_t mostLines = 1024;
/// Oscillators that tune a radio differ by this share of its centre frequency.
constexpr double mostTuningError = 2e-5;

std::vector<int64_t> peaksOf(std::span<const float> db) {
    std::vector<int64_t> peaks(db.size());
    size_t count = 0;
    // Without branches, which noise would make unpredictable.
    for (size_t bin = 0; bin < db.size(); ++bin) {
        const float before = bin > 0 ? db[bin - 1] : NAN;
        const float after = bin + 1 < db.size() ? db[bin + 1] : NAN;
        peaks[count] = int64_t(bin);
        count += size_t(!std::isnan(db[bin])) & size_t(!(before >= db[bin])) & size_t(!(after > db[bin]));
    }
    return {peaks.begin(), peaks.begin() + ptrdiff_t(count)};
}

/// How far from a peak the level has fallen by that much. None if it first rises above the peak.
std::optional<double> fallFrom(std::span<const float> db, int64_t peak, int64_t direction, int64_t most,
                               float depthDb) {
    const float foot = db[peak] - depthDb;
    for (int64_t steps = 1; steps <= most; ++steps) {
        const int64_t bin = peak + direction * steps;
        if (bin < 0 || bin >= std::ssize(db) || std::isnan(db[bin]))
            return double(steps);
        if (db[bin] > db[peak] || (direction < 0 && db[bin] == db[peak]))
            break;
        if (db[bin] <= foot)
            return double(steps) - (foot - db[bin]) / (db[bin - direction] - db[bin]);
    }
    return std::nullopt;
}

std::vector<Line> linesAmong(const Layout& layout, std::span<const float> db, std::span<const int64_t> peaks,
                             double depthDb) {
    std::vector<Line> lines;
    for (const int64_t peak : peaks) {
        const int64_t most = layout.lobe + layout.reachAt(peak);
        const std::optional<double> below = fallFrom(db, peak, -1, most, float(depthDb));
        const std::optional<double> above = below ? fallFrom(db, peak, 1, most, float(depthDb)) : below;
        if (above)
            lines.push_back({double(peak) + (*above - *below) / 2, peak, db[peak],
                             std::exp(db[peak] * std::numbers::ln10_v<float> / 20)});
    }
    if (lines.size() > mostLines) {
        std::ranges::stable_sort(lines, std::greater(), &Line::db);
        lines.resize(mostLines);
        std::ranges::sort(lines, {}, &Line::bin);
    }
    return lines;
}

/// Of the values that are not NaN, if those are most.
float medianIn(std::span<const float> db, std::vector<float>& scratch) {
    if (db.size() == leastBandBins &&
        std::ranges::none_of(db, [](float level) { return std::isnan(level); })) {
        // Counting ranks takes no branches, and a fifth of the time.
        std::array<int, leastBandBins> ranks{};
        for (const float other : db)
            for (size_t at = 0; at < leastBandBins; ++at)
                ranks[at] += other < db[at] ? 1 : 0;
        float median = -HUGE_VALF;
        for (size_t at = 0; at < leastBandBins; ++at)
            median = std::max(median, ranks[at] <= leastBandBins / 2 ? db[at] : -HUGE_VALF);
        return median;
    }
    scratch.clear();
    std::ranges::copy_if(db, std::back_inserter(scratch), [](float level) { return !std::isnan(level); });
    return 2 * scratch.size() > db.size() ? middleOf(scratch) : NAN;
}

} // namespace

double independentAverages(const Resolution& resolution, int64_t frames, Pool average) {
    if (average != Pool::Mean || frames <= 1)
        return 1;
    constexpr int64_t size = 128;
    const std::vector<double> weights = makeWindow(resolution.window, size);
    const auto productAt = [&](int64_t lag) {
        return std::inner_product(weights.begin() + lag, weights.end(), weights.begin(), 0.0);
    };
    const double whole = productAt(0);
    const double hop = double(resolution.hop) / double(resolution.size) * size;
    double variance = 1;
    for (int64_t step = 1; step < frames && double(step) * hop < size; ++step)
        variance += 2 * (1 - double(step) / double(frames)) *
                    std::pow(productAt(int64_t(double(step) * hop)) / whole, 2);
    return double(frames) / variance;
}

Specimen specimenOf(std::span<const double> levels, Scale scale, double averages) {
    const double factor = toDecibels(std::numbers::e, scale);
    Specimen specimen{std::vector<float>(levels.size()), averages};
    // What has overflowed is the greatest level that there can be.
    std::ranges::transform(levels, specimen.db.begin(),
                           [&](double level) { return float(std::min(factor * std::log(level), 380.0)); });
    return specimen;
}

Specimen specimenOf(const Spectrum& spectrum) {
    return specimenOf(spectrum.levels, spectrum.scale,
                      independentAverages(spectrum.resolution, spectrum.averages, spectrum.average));
}

Layout::Layout(const FrequencyAxis& frequencies, const Window& window)
    : axis(frequencies), lobe(int64_t(std::ceil(lobeBins(window)))), edges{0}, sidelobes_(axis.bins + 1) {
    while (edges.back() < axis.bins) {
        const int64_t width = std::max(leastBandBins, reachAt(edges.back()) * 2 / 3 / 16 * 16);
        edges.push_back(edges.back() + 2 * width > axis.bins ? axis.bins : edges.back() + width);
    }
    const WindowResponse response(window, 2 * axis.bins + 2);
    double greatest = 0;
    for (int64_t distance = axis.bins; distance >= 0; --distance) {
        // Far sidelobes have their tops midway between bins.
        const int steps = distance < 32 ? 8 : 1;
        for (int step = 0; step < steps; ++step)
            greatest =
                std::max(greatest, std::abs(response.at(double(distance) - 0.5 + double(step) / steps)));
        sidelobes_[distance] = float(greatest / std::abs(response.at(0.5)));
    }
}

int64_t Layout::reachAt(int64_t bin) const {
    const double tuning = mostTuningError * std::abs(axis.centerHz) / axis.stepHz;
    const double moved = mostSpeedChange * double(std::abs(bin - axis.centerBin)) + tuning;
    return lobe + int64_t(std::min(moved, double(axis.bins)));
}

double Layout::leakageAt(std::span<const Line> lines, int64_t bin, int64_t nearest) const {
    double amplitude = 0;
    for (const Line& line : lines) {
        const int64_t distance = std::abs(bin - line.bin);
        if (distance < nearest)
            continue;
        // A real signal has each line at minus its frequency too, and a complex one's axis is a circle.
        const int64_t other = axis.centerBin > 0
                                  ? axis.bins - distance
                                  : std::min(bin + line.bin, 2 * (axis.bins - 1) - bin - line.bin);
        amplitude += line.amplitude * (sidelobes_[distance] + sidelobes_[other]);
    }
    return amplitude * amplitude;
}

double Layout::leakageIn(std::span<const Line> lines, int64_t band) const {
    std::array<double, leastBandBins> powers{};
    const int64_t width = edges[band + 1] - edges[band];
    for (int64_t part = 0; part < leastBandBins; ++part)
        powers[part] = leakageAt(lines, edges[band] + part * width / leastBandBins, 0);
    std::ranges::sort(powers);
    return powers[leastBandBins * 5 / 8];
}

Profile::Profile(const Layout& layout, const Specimen& specimen, float leastDb)
    : averages(specimen.averages), db(specimen.db) {
    for (float& level : db)
        level = level < leastDb ? leastDb : level;
    const FrequencyAxis& axis = layout.axis;
    for (int64_t step = 1 - layout.lobe; step < layout.lobe; ++step)
        for (const int64_t bin : {axis.centerBin + step, axis.centerBin == 0 ? axis.bins - 1 + step : -1})
            if (bin >= 0 && bin < axis.bins)
                db[bin] = NAN;
    peaks = peaksOf(db);
    lines = linesAmong(layout, db, peaks, std::max(6.0, noiseDb(averages, 3) - noiseDb(averages, -2)));
    const auto biasDb = float(noiseDb(averages, 0));
    std::vector<float> scratch;
    floorDb.reserve(layout.bands());
    for (int64_t band = 0; band < layout.bands(); ++band)
        floorDb.push_back(
            medianIn({db.begin() + layout.edges[band], db.begin() + layout.edges[band + 1]}, scratch) -
            biasDb);
}

std::vector<float> Profile::widened() const {
    std::vector<float> wide = db;
    for (const int64_t peak : peaks)
        for (const int64_t bin : {peak - 1, peak + 1})
            if (bin >= 0 && bin < std::ssize(db) && wide[bin] < db[peak])
                wide[bin] = db[peak];
    return wide;
}

std::vector<Line> linesOf(const Layout& layout, std::span<const float> db, double depthDb) {
    return linesAmong(layout, db, peaksOf(db), depthDb);
}

} // namespace sidelobe::crowd
