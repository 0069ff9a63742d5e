#include "core/analyses/keying/signal_band.h"

#include "core/analyses/rounding.h"

#include <algorithm>
#include <bit>

namespace sidelobe {
namespace {

constexpr int64_t mostColumns = 256;
constexpr size_t mostPlaces = 4;

struct Bins {
    size_t first = 0;
    size_t end = 0;
};

struct Spectra {
    std::vector<double> highest;
    std::span<const double> mean;
    double floor = 0;
    double raisedPower = 0; ///< which noise does not reach

    /// Whether noise alone explains by how much its highest power exceeds its mean.
    bool isSteady(size_t bin) const {
        return std::sqrt(highest[bin]) < 1.05 * std::sqrt(mean[bin]) + std::sqrt(raisedPower);
    }

    size_t strongestOf(Bins bins) const {
        const auto first = highest.begin();
        return size_t(std::max_element(first + ptrdiff_t(bins.first), first + ptrdiff_t(bins.end)) - first);
    }

    Bins above(Bins bins, double power) const {
        while (bins.first + 1 < bins.end && highest[bins.first] < power)
            ++bins.first;
        while (bins.first + 1 < bins.end && highest[bins.end - 1] < power)
            --bins.end;
        return bins;
    }

    bool isSteadyTone(size_t bin) const {
        constexpr size_t lobe = 3;
        const Bins about{bin - std::min(bin, lobe), std::min(bin + lobe + 1, highest.size())};
        return highest[bin] > raisedPower && strongestOf(about) == bin && isSteady(bin) &&
               highest[bin] < 1.6 * mean[bin] &&
               mean[bin] > 8 * std::min(mean[about.first], mean[about.end - 1]);
    }

    /// Takes out the steady tones with their skirts, unless all else is steady too. Returns their bins.
    std::vector<size_t> dropSteadyTones(Bins usable) {
        std::vector<size_t> tones;
        std::vector<double> rest = highest;
        for (size_t bin = usable.first; bin < usable.end; ++bin) {
            if (!isSteadyTone(bin))
                continue;
            tones.push_back(bin);
            for (size_t near = usable.first; near < usable.end; ++near) {
                // The skirt of a Hann window falls as the cube of the distance.
                const double distance = std::max(std::abs(double(near) - double(bin)) - 1, 1.0);
                if (std::sqrt(highest[near]) <
                    std::sqrt(highest[bin]) / std::pow(distance, 3) + std::sqrt(raisedPower))
                    rest[near] = 0;
            }
        }
        // Many are the lines of something periodic.
        if (constexpr size_t mostTones = 5; tones.size() > mostTones)
            return {};
        std::swap(highest, rest);
        if (const size_t top = strongestOf(usable); highest[top] > std::max(raisedPower, 2.5 * mean[top]))
            return tones;
        highest = std::move(rest);
        return {};
    }
};

/// `cells` are the highest powers of each column, and `least` is the power that counts as raised.
void findPlaces(const FramesJob& job, std::span<const double> cells, const Spectra& spectra, Bins bins,
                double least, SignalBand& band) {
    const std::vector<int64_t>& edges = job.outputs[0].columnEdges;
    std::vector<std::pair<double, SampleRange>> columns;
    for (size_t column = 0; column + 1 < edges.size(); ++column) {
        const SampleRange place{job.grid.start(edges[column]),
                                job.grid.start(edges[column + 1] - 1) + job.size()};
        double sum = 0;
        bool isActive = false;
        for (size_t bin = bins.first; bin < bins.end; ++bin) {
            // The bins of steady tones are 0 by now.
            const double power = std::min(cells[column * size_t(job.bins()) + bin], spectra.highest[bin]);
            sum += power;
            isActive |= power > least;
        }
        if (!std::isnan(sum))
            columns.emplace_back(sum, place);
        if (isActive)
            band.active.push_back(place);
    }
    std::ranges::stable_sort(columns, std::greater(), [](const auto& entry) { return entry.first; });
    band.busiest.clear();
    for (size_t at = 0; at < std::min(columns.size(), mostPlaces); ++at)
        band.busiest.push_back(columns[at].second);
}

} // namespace

SignalBand findSignalBand(Measuring& measuring, const Channel& channel, SampleRange range, Interval usable,
                          const Control& control) {
    // So long a selection shows its signals without an overlap, in half the time.
    constexpr int64_t longSamples = 1 << 24;
    AnalysisSettings settings = settingsFrom(measuring.given);
    settings.size = int64_t(std::bit_floor(uint64_t(std::clamp<int64_t>(range.count() / 16, 16, 1024))));
    settings.overlap = range.count() > longSamples ? 0 : 0.5;
    Channel plain{.name = channel.name, .source = channel.source};
    auto [resolution, job] = frame(plain, range, settings);
    const int64_t frames = job.grid.total();
    job.outputs = {{Pool::Max, evenEdges(0, frames, std::min(frames, mostColumns)), job.everyBin()},
                   {Pool::Mean, {0, frames}, job.everyBin()}};
    const FrequencyAxis& axis = resolution.axis;
    SignalBand band{.overview = overviewOf(measuring, job, range, control), .binWidth = axis.stepHz};
    checkOffset(measuring, resolution, Scale::Power, band.overview.frames.values(1), axis.bins);

    const auto count = size_t(axis.bins);
    const std::span<const double> cells = band.overview.frames.values(0);
    Spectra spectra{std::vector<double>(count), band.overview.frames.values(1)};
    for (size_t first = 0; first < cells.size(); first += count)
        for (size_t bin = 0; bin < count; ++bin)
            spectra.highest[bin] = std::fmax(spectra.highest[bin], cells[first + bin]);
    // The offset of a real signal lies in these two bins.
    if (!channel.source.complex)
        spectra.highest[0] = spectra.highest[1] = 0;
    const auto binAt = [&](double frequency) {
        return size_t(std::clamp(std::round(axis.binAt(frequency)), 0.0, double(count - 1)));
    };
    const Bins all{binAt(usable.low), binAt(usable.high) + 1};
    band.busiest = {band.overview.liveliest.front()};
    if (std::isnan(spectra.mean[0]))
        return band;
    std::vector<double> sorted(spectra.mean.begin() + ptrdiff_t(all.first),
                               spectra.mean.begin() + ptrdiff_t(all.end));
    std::ranges::sort(sorted);
    spectra.floor = sorted[sorted.size() / 4];
    spectra.raisedPower = spectra.floor * 1.25 * std::log(1000 * double(frames) * double(count));
    band.noisePower = spectra.floor * (channel.source.complex ? 1 : 0.5);

    const std::vector<size_t> tones = spectra.dropSteadyTones(all);
    Bins hull = all;
    const double strongest = spectra.highest[spectra.strongestOf(all)];
    // What lies further down is the splatter of edges, or the rounding of a signal without noise.
    const double least = std::max(spectra.raisedPower, strongest * 1e-5);
    if (strongest > least) {
        hull = spectra.above(all, least);
        const Bins core = spectra.above(hull, strongest / 10);
        for (const size_t tone : tones) {
            // One that is close may be the carrier of the signal itself.
            const size_t apart = std::max<size_t>(core.end - core.first, 4) / 2;
            if (tone >= core.end + apart)
                hull.end = std::min(hull.end, core.end + (tone - core.end) / 3);
            else if (tone + apart < core.first)
                hull.first = std::max(hull.first, core.first - (core.first - tone) / 3);
            else
                hull = {std::min(hull.first, tone), std::max(hull.end, tone + 1)};
        }
        for (const size_t tone : tones)
            if (tone < hull.first || tone >= hull.end)
                band.steady.push_back(axis.at(double(tone)));
        const auto intervalOf = [&](Bins bins) {
            return Interval{axis.at(double(bins.first) - 0.5), axis.at(double(bins.end) - 0.5)};
        };
        band.raised = intervalOf(hull);
        band.core = intervalOf(core);
        band.main = intervalOf(spectra.above(core, strongest / 4));
    }
    findPlaces(job, cells, spectra, hull, least, band);
    band.firstBin = axis.at(0);
    for (const double power : spectra.highest)
        band.highest.push_back(power > spectra.raisedPower ? power : 0);
    return band;
}

bool SignalBand::isCutBy(Interval band) const {
    // The window spreads a tone over two bins to either side.
    constexpr double lobe = 2;
    const double first = std::floor((band.low - firstBin) / binWidth - lobe);
    const double last = std::ceil((band.high - firstBin) / binWidth + lobe);
    double inside = 0;
    double outside = 0;
    for (size_t bin = 0; bin < highest.size(); ++bin) {
        if (double(bin) == first || double(bin) == last)
            outside = std::max(outside, highest[bin]);
        else if (double(bin) > first && double(bin) < last)
            inside = std::max(inside, highest[bin]);
    }
    return inside > 0 && outside > 0.3 * inside;
}

bool SignalBand::avoidHarmonics() {
    if (!raised)
        return false;
    bool avoidsThird = false;
    for (const double harmonic : {-3, 5, -7}) {
        const double tone = std::remainder(harmonic * main.center(), 1);
        const double apart = std::abs(tone - main.center()) - (std::abs(harmonic) + 1) * main.size() / 2;
        if (apart < main.size() / 2)
            continue;
        avoidsThird |= harmonic == -3;
        if (tone > main.center())
            raised->high = std::min(raised->high, main.high + apart / 3);
        else
            raised->low = std::max(raised->low, main.low - apart / 3);
        steady.push_back(tone > main.center() ? main.high + apart : main.low - apart);
    }
    core = {std::max(core.low, raised->low), std::min(core.high, raised->high)};
    return avoidsThird;
}

} // namespace sidelobe
