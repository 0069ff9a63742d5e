#include "core/analyses/deviation/findings.h"

#include "core/analyses/spectral/bins.h"
#include "core/base/si.h"

#include <fmt/core.h>

namespace sidelobe {

void requireFewBins(const Resolution& resolution) {
    if (resolution.axis.bins > crowd::mostBins)
        throw Error(ErrorKind::Usage,
                    fmt::format("Spectra of more than {} bins are not compared. Give a smaller --size.",
                                crowd::mostBins));
}

std::string findingsText(std::span<const crowd::Deviation> findings, const std::string& frequencyUnit) {
    const crowd::Deviation& first = findings.front();
    const int digits = std::abs(first.frequencyHz) > 1000 * first.bandHz.size() ? 9 : 5;
    const auto textOf = [&](double hertz) { return quantityText(hertz, frequencyUnit, digits); };
    std::string text =
        fmt::format("{:.1f} dB {} the others", std::abs(first.db), first.db > 0 ? "above" : "below");
    text += first.isGain ? " as a whole"
                         : fmt::format(" at {} ({} to {})", textOf(first.frequencyHz),
                                       textOf(first.bandHz.low), textOf(first.bandHz.high));
    return findings.size() > 1 ? text + ", and differs elsewhere too" : text;
}

Json findingsJson(std::span<const crowd::Deviation> findings) {
    Json list = Json::array();
    for (const crowd::Deviation& finding : findings)
        list.push(Json::object({{"low_hz", finding.bandHz.low},
                                {"high_hz", finding.bandHz.high},
                                {"deviation_db", finding.db},
                                {"deviation_hz", finding.frequencyHz}}));
    return list;
}

void addGreatest(Measuring& measuring, const crowd::Deviation& greatest) {
    // Without its sign, so that one upper limit catches what is missing too.
    measuring.add(ratioInDb("deviation_db", "Deviation"), std::abs(greatest.db));
    measuring.add(measuring.frequency("deviation_hz", "At"), greatest.frequencyHz);
}

ResultTable findingsTable(const Measuring& measuring) {
    return {"findings",
            "Findings",
            {measuring.frequency("low_hz", "From"), measuring.frequency("high_hz", "To"),
             ratioInDb("deviation_db", "Deviation"), measuring.frequency("deviation_hz", "At")}};
}

ResultRow findingRow(const crowd::Deviation& finding, const std::string& label) {
    return {{finding.bandHz.low, finding.bandHz.high, finding.db, finding.frequencyHz},
            {label, finding.bandHz}};
}

void checkEnds(Measuring& measuring, const Channel& channel, const Spectrum& welch, const Spectrum& whole,
               const crowd::Comparison& comparison) {
    const Bins withEnds(whole);
    const Bins without(welch);
    // Ends that are badly predicted fill the gaps between dense lines, but add no power around them.
    const double aroundHz = 6 * whole.resolution.rbwHz;
    for (const crowd::Deviation& finding : comparison.findings) {
        const Interval bandHz{finding.frequencyHz - aroundHz, finding.frequencyHz + aroundHz};
        if (withEnds.power(bandHz) > 2 * without.power(bandHz)) {
            measuring.doubt(
                DoubtKind::Missing,
                fmt::format("Something at {} lies at an end of channel \"{}\", which the frames leave out.",
                            measuring.frequencyText(finding.frequencyHz), channel.name));
            return;
        }
    }
}

PlotTrace bandTrace(const std::string& name, const crowd::Comparer& comparer,
                    const crowd::Comparison& comparison, double averages, double offsetDb) {
    crowd::UsualBand band = comparer.bandFor(comparison, averages);
    for (std::vector<double>* levels : {&band.lowDb, &band.highDb})
        for (double& level : *levels)
            level += offsetDb;
    return {.name = name,
            .x = frequenciesOf(comparer.usual().axis),
            .y = std::move(band.highDb),
            .colour = 2,
            .lowY = std::move(band.lowDb)};
}

} // namespace sidelobe
