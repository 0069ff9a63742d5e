#include "core/analyses/spectral/spectra.h"
#include "core/analyses/vibration/line_families.h"
#include "core/spectra/labels.h"

#include <algorithm>
#include <bit>
#include <complex>
#include <numbers>
#include <numeric>

namespace sidelobe {
namespace {

constexpr int64_t leastBins = 32;
constexpr int64_t mostLines = 4096;

/// The band's bins in decibels. What lies over 100 dB below the highest is leakage and rounding.
std::vector<double> levelsOf(const Measuring& measuring, const Bins& bins, SampleRange band) {
    const std::span<const double> powers = std::span(bins.powers).subspan(band.first, band.count());
    const double highest = std::ranges::max(powers);
    if (!(highest > 0))
        throw measuring.noAnswer("is silent, so it has no cepstrum.");
    std::vector<double> levels;
    levels.reserve(powers.size());
    for (const double power : powers)
        levels.push_back(powerDb(power / highest + 1e-10));
    return levels;
}

/// A ripple of A dB about the mean gives a peak of A, wherever its crests lie.
Cepstrum cepstrumOf(Measuring& measuring, std::span<const double> levelsDb) {
    const auto count = double(levelsDb.size());
    const auto size = int64_t(std::bit_ceil(4 * levelsDb.size()));
    const double meanDb = std::reduce(levelsDb.begin(), levelsDb.end()) / count;
    std::vector<std::complex<double>> values(size);
    for (size_t bin = 0; bin < levelsDb.size(); ++bin) {
        // The band's ends would be steps, which reach all quefrencies.
        const double inside = double(std::min(bin + 1, levelsDb.size() - bin)) / (0.005 * count + 2);
        const double weight = inside < 1 ? std::pow(std::sin(std::numbers::pi / 2 * inside), 2) : 1;
        values[bin] = (levelsDb[bin] - meanDb) * weight * 2 / count;
    }
    auto* bytes = reinterpret_cast<std::byte*>(values.data());
    measuring.result.report.add(measuring.backend.transform({size, 1, false, Precision::Double}, bytes, bytes,
                                                            {measuring.control.stop}));
    Cepstrum cepstrum{1 / (double(size) * measuring.result.resolution->axis.stepHz)};
    for (const std::complex<double> value : std::span(values).first(size / 2))
        cepstrum.ripplesDb.push_back(std::abs(value));
    return cepstrum;
}

/// The part of the levels that the spectrum's lines raise over the floor beside them.
struct LinePart {
    std::vector<FamilyLine> lines; ///< strongest first
    std::vector<double> excessDb;
};

LinePart linePartOf(const Spectrum& spectrum, SampleRange band, std::span<const double> levelsDb) {
    constexpr int64_t floorBins = 48;
    // An echo's crests rise less.
    constexpr double leastExcessDb = 8;
    const int64_t count = std::ssize(levelsDb);
    LinePart part{{}, std::vector<double>(count)};
    for (const Peak& peak : findPeaks(spectrum, mostLines)) {
        const int64_t top = peak.bin - band.first;
        if (top < 0 || top >= count || part.excessDb[top] > 0)
            continue;
        std::vector<double> around(levelsDb.begin() + std::max<int64_t>(top - floorBins, 0),
                                   levelsDb.begin() + std::min(top + floorBins + 1, count));
        const double floorDb = medianOf(around);
        if (levelsDb[top] < floorDb + leastExcessDb)
            continue;
        double sumDb = part.excessDb[top] = levelsDb[top] - floorDb;
        for (const int64_t side : {-1, 1})
            for (int64_t at = top + side; at >= 0 && at < count && part.excessDb[at] == 0 &&
                                          levelsDb[at] > floorDb && levelsDb[at] <= levelsDb[at - side];
                 at += side)
                sumDb += part.excessDb[at] = levelsDb[at] - floorDb;
        const double errorBins = std::clamp(2 * std::pow(10.0, -part.excessDb[top] / 20), 0.03, 0.25);
        part.lines.push_back(
            {peak.frequencyHz, errorBins * spectrum.resolution.axis.stepHz, sumDb * 2 / double(count)});
    }

    return part;
}

/// A few lines make a peak that noise would hide or move, so they are taken apart from the rest.
std::vector<CepstrumPeak> peaksOf(Measuring& measuring, const Spectrum& spectrum, SampleRange band,
                                  std::vector<double> levelsDb, const Cepstrum& whole) {
    const LinePart part = linePartOf(spectrum, band, levelsDb);
    std::vector<CepstrumPeak> peaks = familiesAmong(part.lines);
    std::ranges::transform(levelsDb, part.excessDb, levelsDb.begin(), std::minus());
    const std::vector<CepstrumPeak> others =
        ripplesIn(peaks.empty() ? whole : cepstrumOf(measuring, levelsDb), peaks);
    double strongestDb = peaks.empty() ? 0 : peaks[0].rippleDb;
    for (const CepstrumPeak& peak : others)
        strongestDb = std::max(strongestDb, peak.rippleDb);
    const auto wholeAt = [&](const CepstrumPeak& peak) {
        const auto at = size_t(std::lround(peak.seconds / whole.stepSeconds));
        return at < whole.ripplesDb.size() ? whole.ripplesDb[at] : 0;
    };
    // A family may have many more lines than stand out. That does not change their ranks.
    for (double mostDb = HUGE_VAL; CepstrumPeak & peak : peaks)
        mostDb = peak.rippleDb =
            std::min(wholeAt(peak) > 1.5 * peak.rippleDb ? wholeAt(peak) : peak.rippleDb, mostDb);
    // The logarithm mixes strong ripples into faint ones. Taking the lines out leaves ripples of its own,
    // which the whole cepstrum lacks.
    for (const CepstrumPeak& peak : others)
        if (peak.rippleDb > strongestDb / 10 && wholeAt(peak) > 0.7 * peak.rippleDb)
            peaks.push_back({peak.seconds, std::max(peak.rippleDb, wholeAt(peak))});
    std::ranges::stable_sort(peaks, std::greater(), &CepstrumPeak::rippleDb);

    return peaks;
}

PlotPane paneOf(const Measuring& measuring, const Cepstrum& cepstrum, std::span<const CepstrumPeak> peaks) {
    // The shape of the spectrum fills the first points, and would dwarf the peaks.
    double fromSeconds = 64 * cepstrum.stepSeconds;
    double toSeconds = peaks.empty() ? HUGE_VAL : 0;
    PlotPane pane{
        .x = {"Quefrency", timeUnit(measuring.channel())}, .y = {"Ripple", "dB"}, .title = "Cepstrum"};
    for (const CepstrumPeak& peak : peaks) {
        fromSeconds = &peak == peaks.data() ? peak.seconds / 8 : std::min(fromSeconds, peak.seconds / 2);
        toSeconds = std::max(toSeconds, 4.5 * peak.seconds);
        const auto at =
            std::min(size_t(std::lround(peak.seconds / cepstrum.stepSeconds)), cepstrum.ripplesDb.size() - 1);
        pane.markers.push_back(
            {peak.seconds, cepstrum.ripplesDb[at], measuring.frequencyText(1 / peak.seconds)});
    }
    PlotTrace& trace = pane.traces.emplace_back(PlotTrace{measuring.channel().name});
    for (size_t at = 0; at < cepstrum.ripplesDb.size(); ++at) {
        if (const double seconds = double(at) * cepstrum.stepSeconds;
            seconds >= fromSeconds && seconds <= toSeconds) {
            trace.x.push_back(seconds);
            trace.y.push_back(cepstrum.ripplesDb[at]);
        }
    }
    return pane;
}

void addArray(Measuring& measuring, Cepstrum cepstrum) {
    Result& result = measuring.result;
    Properties properties = propertiesOf(result.origin, *result.resolution, result.report, false);
    std::erase_if(properties, [](const auto& entry) { return entry.first == "unit"; });
    const std::string header = "quefrency (" + timeUnit(measuring.channel()) + ")";
    result.arrays.push_back({"cepstrum", [properties, header, own = std::move(cepstrum)](bool) {
                                 Table table{properties, header, {}, {"ripple (dB)"}, own.ripplesDb};
                                 for (size_t at = 0; at < own.ripplesDb.size(); ++at)
                                     table.axis.push_back(double(at) * own.stepSeconds);
                                 return table;
                             }});
    result.mainKey = "peaks";
}

void run(Measuring& measuring) {
    const auto count = size_t(measuring.given.whole("count", 1, 100000).value());
    const Interval bandHz = measuring.band();
    // Frames of two seconds or a little more reach a quefrency of one.
    const int64_t size = std::clamp<int64_t>(sizeOfAtLeast(2 * measuring.rateHz()), 1 << 13, 1 << 18);
    const AnalysisSettings settings{.size = std::min(size, measuring.range().count()),
                                    .removeMean = true,
                                    .precision = Precision::Double};
    const Spectrum& spectrum = keep(measuring, takeSpectrum(measuring, settings));
    const Bins bins(spectrum);
    const SampleRange band{bins.binAt(bandHz.low), bins.binAt(bandHz.high) + 1};
    if (band.count() < leastBins)
        throw measuring.noAnswer("is too short for the cepstrum of that band.");
    const std::vector<double> levelsDb = levelsOf(measuring, bins, band);
    Cepstrum cepstrum = cepstrumOf(measuring, levelsDb);
    std::vector<CepstrumPeak> peaks = peaksOf(measuring, spectrum, band, levelsDb, cepstrum);
    peaks.resize(std::min(peaks.size(), count));

    Result& result = measuring.result;
    ResultTable table{"peaks",
                      "Peaks",
                      {{"quefrency_s", "Quefrency", timeUnit(measuring.channel())},
                       {"spacing_hz", "Spacing", frequencyUnit(measuring.channel())},
                       {"ripple_db", "Ripple", "dB", 0.001}}};
    for (const CepstrumPeak& peak : peaks)
        table.rows.push_back({{peak.seconds, 1 / peak.seconds, peak.rippleDb}});
    result.tables.push_back(std::move(table));
    if (peaks.empty())
        measuring.note("No peak stands out in the cepstrum.");
    result.plot = paneOf(measuring, cepstrum, peaks);
    result.panesBelow = {spectrumPane(measuring.channel(), spectrum)};
    result.panesBelow[0].title = "Spectrum";
    addArray(measuring, std::move(cepstrum));
}

} // namespace

Analysis cepstrumAnalysis() {
    const ParameterList own{{.name = "count",
                             .valueName = "K",
                             .help = "The most peaks to list",
                             .label = "Count",
                             .initial = "10"}};
    return {.name = "cepstrum",
            .title = "Cepstrum",
            .summary = "The spacing of harmonics and sidebands, and the delay of echoes",
            .example = "gearbox.wav --from 500 --to 5k",
            .parameters = bandParameters("the part of the spectrum to take", "all") + own,
            .run = run};
}

} // namespace sidelobe
