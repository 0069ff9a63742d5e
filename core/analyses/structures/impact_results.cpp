#include "core/analyses/structures/impact_results.h"

#include "core/analyses/cross/cross_results.h"
#include "core/analyses/structures/transfer.h"
#include "core/base/version.h"
#include "core/io/export/shown_path.h"
#include "core/spectra/labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

using modal::Complex;

ResultTable hitsTable(const Measuring& measuring, std::span<const HammerHit> hits, const Sensor& sensor) {
    const double rateHz = measuring.rateHz();
    ResultTable table{.key = "hits",
                      .title = "Hits",
                      .columns = {{"time_s", "Time", "s", 1e-4},
                                  {"accepted", "Accepted", "", 1},
                                  {"peak", "Peak force", measuring.channel().unit}},
                      .named = true};
    for (size_t index = 0; index < hits.size(); ++index) {
        const HammerHit& hit = hits[index];
        const Flaw flaw = sensor.takes[index].flaw;
        table.rows.push_back(
            {{double(hit.peakSample) / rateHz, flaw == Flaw::None ? 1.0 : 0.0, hit.peak},
             {nameOf(flaw),
              {},
              Interval{double(hit.pulses.first) / rateHz, double(hit.pulses.end) / rateHz}}});
    }
    return table;
}

ResultTable modesTable(Measuring& measuring, const Transfer& transfer, Interval bandHz,
                       const Sensor& sensor) {
    constexpr double mostUncertainty = 0.05;
    const ModalSurvey& survey = transfer.impacts->survey;
    ResultTable table{"modes",
                      "Modes",
                      {{"frequency", "Frequency", "Hz"},
                       {"damping_ratio", "Damping ratio"},
                       {"uncertainty_percent", "Its uncertainty", "%", 0.1},
                       {"amplitude", "Peak", transfer.unit, 0,
                        Decibels{Scale::Amplitude, 0, crossDecibelUnit(transfer.unit)}},
                       {"phase", "Phase", "rad", 0.001}}};
    std::vector<std::string> uncertain;
    bool showsAny = false;
    for (const modal::Pole& pole : survey.modes) {
        const double frequencyHz = std::abs(pole.place) * transfer.binHz;
        if (!bandHz.contains(frequencyHz))
            continue;
        const Complex peak = pole.residues[transfer.index] / Complex(0, -pole.place.imag());
        // One standard error would be passed by every third mode.
        const double uncertainty = 2 * pole.error / pole.place.imag();
        table.rows.push_back(
            {{frequencyHz, pole.dampingRatio(), 100 * uncertainty, std::abs(peak), std::arg(peak)},
             {{}, Interval{frequencyHz, frequencyHz}}});
        showsAny |= pole.shows[transfer.index];
        if (uncertainty > mostUncertainty)
            uncertain.push_back(measuring.frequencyText(frequencyHz));
    }
    if (!uncertain.empty())
        measuring.doubt(DoubtKind::Averages,
                        fmt::format("The damping is uncertain by more than 5 % at {}. Average more hits, or "
                                    "leave that out with --from and --to.",
                                    fmt::join(uncertain, ", ")),
                        {"modes.damping_ratio", "modes.amplitude"});
    if (!showsAny && sensor.accepted() > 0)
        measuring.doubt(
            DoubtKind::Averages,
            fmt::format("No mode rises out of the noise of channel \"{}\".", sensor.reading.channel().name),
            {"modes"});
    return table;
}

/// The selected band, as far as the hits excite it.
Interval bandOf(Measuring& measuring, double excitedHz) {
    const Interval wanted =
        measuring.band(Interval{0, std::max(excitedHz, measuring.given.number("from").value_or(0) * 1.001)});
    if (wanted.high > excitedHz * 1.0001)
        measuring.doubt(DoubtKind::Band,
                        fmt::format("The hits excite the structure only up to {}, so no mode above that is "
                                    "known. Use a harder tip.",
                                    measuring.frequencyText(excitedHz)),
                        {"modes", "mean_coherence"});
    return {std::min(wanted.low, excitedHz), std::min(wanted.high, excitedHz)};
}

double meanCoherence(const Transfer& transfer) {
    double sum = 0;
    double count = 0;
    for (int64_t bin = transfer.bins.first; bin < transfer.bins.end; ++bin) {
        sum += std::isnan(transfer.coherence(bin)) ? 0 : transfer.coherence(bin);
        count += std::isnan(transfer.coherence(bin)) ? 0 : 1;
    }
    return count > 0 ? sum / count : NAN;
}

/// Says what was found, but is not among the modes.
void tellOfOthers(Measuring& measuring, const Transfer& transfer, Interval bandHz) {
    const auto listOf = [&](std::span<const double> bins) {
        std::string text;
        for (const double bin : bins)
            if (bandHz.contains(bin * transfer.binHz))
                text += (text.empty() ? "" : ", ") + measuring.frequencyText(bin * transfer.binHz);
        return text;
    };
    const ModalSurvey& survey = transfer.impacts->survey;
    if (const std::string tones = listOf(survey.toneBins); !tones.empty())
        measuring.note(fmt::format("Steady tones are not counted as modes: {}.", tones));
    if (const std::string lasting = listOf(survey.lastingBins); !lasting.empty())
        measuring.doubt(DoubtKind::Averages,
                        fmt::format("No decay shows at {}, which may be hum or a mode. Record for longer "
                                    "before and after each hit.",
                                    lasting),
                        {"modes"});
    if (survey.isCrowded)
        measuring.doubt(DoubtKind::Band,
                        "The structure has more modes than can be fitted, so the weaker ones are left out.",
                        {"modes"});
}

} // namespace

void describeImpacts(Measuring& measuring, const std::shared_ptr<const Impacts>& impacts, size_t index,
                     const Sensor& sensor) {
    const ModalSurvey& survey = impacts->survey;
    const Channel& force = measuring.channel();
    const Channel& response = sensor.reading.channel();
    const double rateHz = measuring.rateHz();
    const int accepted = sensor.accepted();
    Transfer transfer{.impacts = impacts,
                      .index = index,
                      .unit = crossUnit({force, response}, Scale::Power, CrossView::H1)};
    double excitedHz = NAN;
    Interval bandHz{-1, -1};
    if (survey.frame > 0) {
        transfer.binHz = rateHz / double(survey.frame);
        excitedHz = double(survey.fitted[index].size() - 1) * transfer.binHz;
        bandHz = bandOf(measuring, excitedHz);
        transfer.bins = {std::llround(bandHz.low / transfer.binHz),
                         std::llround(bandHz.high / transfer.binHz) + 1};
    }
    if (accepted == 0) {
        const bool overloaded = std::ranges::any_of(sensor.takes, [](const Take& take) {
            return take.flaw == Flaw::ForceOverload || take.flaw == Flaw::ResponseOverload;
        });
        measuring.doubt(overloaded ? DoubtKind::Clipped : DoubtKind::Averages,
                        fmt::format("Every hit was rejected for channel \"{}\", the first as: {}.",
                                    response.name, nameOf(sensor.takes.front().flaw)),
                        {"modes", "bandwidth_hz", "mean_coherence", "window_decay_per_s"});
    }
    if (accepted == 1)
        measuring.doubt(DoubtKind::Averages, "One hit tells no coherence.", {"mean_coherence"});

    Result& result = measuring.result;
    measuring.add({"accepted_hits", "Hits accepted", "", 1}, accepted);
    measuring.add({"rejected_hits", "Hits rejected", "", 1}, double(sensor.takes.size()) - accepted);
    measuring.add({"bandwidth_hz", "Excited up to", "Hz"}, excitedHz);
    measuring.add({"mean_coherence", "Mean coherence", "", 0.001}, meanCoherence(transfer));
    measuring.add({"window_decay_per_s", "Exponential window", "1/s", 0.01},
                  accepted > 0 ? survey.windowPerSample * rateHz : NAN);
    result.tables = {modesTable(measuring, transfer, bandHz, sensor),
                     hitsTable(measuring, impacts->hits.hits, sensor)};
    tellOfOthers(measuring, transfer, bandHz);
    if (accepted > 0 && survey.lags[index] != 0)
        measuring.note(
            fmt::format("The response lags the force by about {}, which the modes' phases leave out.",
                        quantityText(survey.lags[index] / transfer.binHz, "s", 3)));

    result.channelName = response.name;
    result.subject = fmt::format("from {} to {}", channelText(force), channelText(response));
    result.summary =
        spanText(result.origin) + (accepted > 0 ? fmt::format(", frames of {} points", survey.frame) : "");
    result.facts = Json::object(
        {{"input_channel", force.name}, {"output_channel", response.name}, {"size", survey.frame}});
    const Properties properties{{"program", fmt::format("Sidelobe {}", version())},
                                {"file", shownPath(result.origin.file)},
                                {"selection", spanText(result.origin)},
                                {"input_channel", force.name},
                                {"output_channel", response.name},
                                {"output_unit", response.unit},
                                {"sample_rate", fmt::format("{}", rateHz)},
                                {"size", std::to_string(survey.frame)},
                                {"averages", std::to_string(accepted)}};
    for (const bool ofFit : {false, true})
        result.arrays.push_back({ofFit ? "fit" : "h1", [=](bool decibels) {
                                     return tableOf(transfer, properties, ofFit, decibels);
                                 }});
    result.panes = [transfer, tables = result.tables] { return panesOf(transfer, tables[0], tables[1]); };
}

} // namespace sidelobe
