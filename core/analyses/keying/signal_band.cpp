#include "core/analyses/keying/signal_band.h"

#include <algorithm>
#include <bit>
#include <numeric>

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

    bool isSteadyTone(Bins bins) const {
        const size_t top = strongestOf(bins);
        const Bins lobe = above(bins, std::max(raisedPower, highest[top] / 1000));
        return lobe.end - lobe.first <= 7 && isSteady(top) && highest[top] < 4 * mean[top];
    }

    std::vector<Bins> clustersIn(Bins usable) const {
        constexpr size_t bridged = 3;
        std::vector<Bins> clusters;
        for (size_t bin = usable.first; bin < usable.end; ++bin) {
            if (highest[bin] <= raisedPower)
                continue;
            if (clusters.empty() || bin > clusters.back().end + bridged)
                clusters.push_back({bin});
            clusters.back().end = bin + 1;
        }
        return clusters;
    }
};

std::vector<SampleRange> busiestOf(const FramesJob& job, std::span<const double> highest, Bins bins) {
    const std::vector<int64_t>& edges = job.outputs[0].columnEdges;
    std::vector<std::pair<double, SampleRange>> columns;
    for (size_t column = 0; column + 1 < edges.size(); ++column) {
        const auto powers = highest.subspan(column * size_t(job.bins()) + bins.first, bins.end - bins.first);
        if (const double sum = std::reduce(powers.begin(), powers.end()); !std::isnan(sum))
            columns.emplace_back(sum, SampleRange{job.grid.start(edges[column]),
                                                  job.grid.start(edges[column + 1] - 1) + job.size()});
    }
    std::ranges::stable_sort(columns, std::greater(), [](const auto& entry) { return entry.first; });
    std::vector<SampleRange> places;
    for (size_t at = 0; at < std::min(columns.size(), mostPlaces); ++at)
        places.push_back(columns[at].second);
    return places;
}

} // namespace

SignalBand findSignalBand(Measuring& measuring, const Channel& channel, SampleRange range, Interval usable,
                          const Control& control) {
    // So long a selection shows its signals without an overlap, in half the time.
    constexpr int64_t longSamples = 1 << 24;
    AnalysisSettings settings = settingsFrom(measuring.given);
    settings.size = int64_t(std::bit_floor(uint64_t(std::clamp<int64_t>(range.count() / 16, 16, 1024))));
    settings.overlap = range.count() > longSamples ? 0 : 0.5;
    settings.removeMean = !channel.source.complex;
    Channel plain{.name = channel.name, .source = channel.source};
    auto [resolution, job] = frame(plain, range, settings);
    const int64_t frames = job.grid.total();
    job.outputs = {{Pool::Max, evenEdges(0, frames, std::min(frames, mostColumns)), job.everyBin()},
                   {Pool::Mean, {0, frames}, job.everyBin()}};
    const FrequencyAxis& axis = resolution.axis;
    SignalBand band{.overview = overviewOf(measuring, job, range, control), .binWidth = axis.stepHz};

    const auto count = size_t(axis.bins);
    const std::span<const double> cells = band.overview.frames.values(0);
    Spectra spectra{std::vector<double>(count), band.overview.frames.values(1)};
    for (size_t first = 0; first < cells.size(); first += count)
        for (size_t bin = 0; bin < count; ++bin)
            spectra.highest[bin] = std::fmax(spectra.highest[bin], cells[first + bin]);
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

    std::vector<Bins> clusters = spectra.clustersIn(all);
    const auto isTone = [&](Bins bins) { return spectra.isSteadyTone(bins); };
    if (!std::ranges::all_of(clusters, isTone)) {
        for (const Bins bins : clusters)
            if (isTone(bins))
                band.steady.push_back(axis.at(double(spectra.strongestOf(bins))));
        std::erase_if(clusters, isTone);
    }
    Bins hull = all;
    if (!clusters.empty()) {
        hull = {clusters.front().first, clusters.back().end};
        const double strongest = spectra.highest[spectra.strongestOf(hull)];
        // What lies further down is the splatter of edges, or the rounding of a signal without noise.
        hull = spectra.above(hull, strongest * 1e-5);
        const auto intervalOf = [&](Bins bins) {
            return Interval{axis.at(double(bins.first) - 0.5), axis.at(double(bins.end) - 0.5)};
        };
        band.raised = intervalOf(hull);
        band.core = intervalOf(spectra.above(hull, strongest / 10));
    }
    band.busiest = busiestOf(job, cells, hull);
    return band;
}

} // namespace sidelobe
