#include "core/dsp/loudness.h"

#include "core/analyses/sound/band_meter.h"
#include "core/analyses/sound/bands.h"
#include "core/analyses/sound/weighting.h"
#include "core/base/unit_factor.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace sidelobe {
namespace {

constexpr double hearingPascals = 20e-6;

/// The RMS value of 0 dB SPL in the channel's unit.
double thresholdOf(Measuring& measuring) {
    const Channel& channel = measuring.channel();
    if (const std::optional<double> factor = unitFactor("Pa", channel.unit))
        return hearingPascals * *factor;
    // A reference that was given as a number is how some calibrate a microphone.
    const bool hasNumber = channel.reference && channel.reference->name.starts_with("dB re");
    measuring.doubt(DoubtKind::Unit,
                    fmt::format("Channel \"{}\" is in no unit of pressure, so {}. Give its sensitivity, such "
                                "as 50mV/Pa, or its gain and the unit Pa.",
                                channel.name,
                                hasNumber ? "its dB reference is taken as 0 dB SPL" : "it is taken as Pa"));
    return hasNumber ? channel.reference->rms : hearingPascals;
}

void doubtIfUnsteady(Measuring& measuring, const BandPowers& powers) {
    const auto bands = std::ssize(powers.whole);
    // The lowest bands are too narrow to be steady over so short a time.
    const auto totalOf = [&](auto first) {
        return std::reduce(first + std::min<ptrdiff_t>(6, bands - 1), first + bands);
    };
    double least = NAN;
    double greatest = NAN;
    for (auto first = powers.history.begin(); first != powers.history.end(); first += bands) {
        least = std::fmin(least, totalOf(first));
        greatest = std::fmax(greatest, totalOf(first));
    }
    // A pause that takes less than a fifth off the power takes about 5 % off the loudness.
    if (greatest > 10 * least && greatest > 1.2 * totalOf(powers.whole.begin()))
        measuring.doubt(
            DoubtKind::Averages,
            "The level changes by more than 10 dB within the selection. This is the loudness of a "
            "steady sound with the same mean spectrum, which is heard differently. Select a steady part.");
}

std::array<double, loudnessBands> levelsOf(Measuring& measuring) {
    const double rateHz = measuring.rateHz();
    std::vector<OctaveBand> bands = bandsOver({25, 12500}, 3);
    std::erase_if(bands, [&](const OctaveBand& band) { return band.edgesHz.high >= rateHz / 2; });
    if (bands.empty())
        throw measuring.noAnswer("has too low a rate to hold any sound.");
    if (bands.size() < loudnessBands)
        measuring.doubt(DoubtKind::Band,
                        fmt::format("Loudness needs the thirds up to 12.5 kHz, and those above {} were not "
                                    "recorded. They count as silent.",
                                    measuring.frequencyText(bands.back().nominalHz)));
    const double narrowestHz = bands.front().edgesHz.size();
    if (double(measuring.range().count()) / rateHz < leastBandwidthTime / narrowestHz)
        measuring.doubt(
            DoubtKind::Band,
            fmt::format("The selection is too short for the third at 25 Hz, which needs {:.1f} s.",
                        leastBandwidthTime / narrowestHz));

    const double threshold = thresholdOf(measuring);
    std::vector<Cascade> filters;
    std::vector<double> delaysSeconds;
    for (const OctaveBand& band : bands) {
        filters.push_back(loudnessFilter(band, rateHz));
        delaysSeconds.push_back(delaySecondsOf(band, 3));
    }
    const BandPowers powers = runBandMeter(measuring, {{{}, FilterBank(filters), delaysSeconds}}, narrowestHz,
                                           Intervals(measuring, 0.5, 1000, 1000));
    doubtIfUnsteady(measuring, powers);
    std::array<double, loudnessBands> levelsDb{};
    levelsDb.fill(-HUGE_VAL);
    for (size_t band = 0; band < bands.size(); ++band)
        levelsDb[band] = powerDb(powers.whole[band] / (threshold * threshold));
    if (std::ranges::max(std::span(levelsDb).first(loudnessLowBands)) > loudnessMostLowDb)
        measuring.doubt(
            DoubtKind::Band,
            fmt::format("A third below 280 Hz is over {} dB SPL, where the standard's tables end.",
                        loudnessMostLowDb));
    return levelsDb;
}

void run(Measuring& measuring) {
    measuring.requireRealWithRate();
    const std::string field = measuring.given.text("field").value();
    const Loudness loudness = stationaryLoudness(levelsOf(measuring), field == "diffuse");
    measuring.add({"sone", "Loudness", "sone", 0.001}, loudness.sone);
    measuring.add({"phon", "Loudness level", "phon", 0.01}, loudness.phon);

    ResultTable table{"specific",
                      "Specific loudness",
                      {{"bark", "Critical band rate", "Bark", 0.1},
                       {"sone_per_bark", "Specific loudness", "sone/Bark", 0.001}}};
    PlotTrace pattern{"Specific loudness"};
    for (const double value : loudness.sonePerBark) {
        pattern.x.push_back(double(pattern.x.size() + 1) / Loudness::stepsPerBark);
        pattern.y.push_back(value);
        table.rows.push_back({{pattern.x.back(), value}});
    }
    Result& result = measuring.result;
    result.tables.push_back(std::move(table));
    result.plot = {{"Critical band rate", "Bark"}, {"Specific loudness", "sone/Bark"}, {pattern}};
    result.summary = fmt::format("{}, stationary, {} field", spanText(result.origin), field);
    result.facts = Json::object({{"field", field}});
}

} // namespace

Analysis loudnessAnalysis() {
    return {.name = "loudness",
            .title = "Loudness",
            .summary = "The loudness of a steady sound in sone and phon (ISO 532-1)",
            .example = "fan.wav --sensitivity 0.05/Pa --max sone=4",
            .parameters = {{.name = "field",
                            .valueName = "NAME",
                            .help = "The sound field: from the front, or from all sides",
                            .choices = {"free", "diffuse"},
                            .label = "Sound field",
                            .initial = "free"}},
            .settings = {},
            .run = run};
}

} // namespace sidelobe
