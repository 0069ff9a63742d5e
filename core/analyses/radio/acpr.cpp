#include "core/analyses/spectral/offsets.h"

#include <fmt/core.h>

namespace sidelobe {
namespace {

Interval about(double centerHz, double widthHz) {
    return {centerHz - widthHz / 2, centerHz + widthHz / 2};
}

void run(Measuring& measuring) {
    const Given& given = measuring.given;
    if (!given.has("carrier") && !measuring.complex())
        throw Error(ErrorKind::Usage, "For a real signal, give the middle of the channel with --carrier.");
    const double carrierHz = given.number("carrier").value_or(measuring.centerHz());
    const double widthHz = *given.positive("bandwidth");
    const double spacingHz = given.positive("spacing").value_or(widthHz);
    const double adjacentHz = given.positive("adjacent-bandwidth").value_or(widthHz);
    const int64_t pairs = given.whole("pairs", 1, 16).value();
    if (spacingHz < (widthHz + adjacentHz) / 2)
        throw given.refusal(given.has("spacing") ? "spacing" : "adjacent-bandwidth",
                            "such that the channels do not overlap");
    const Interval mainHz = measuring.within(about(carrierHz, widthHz));
    TakenSpectrum pass =
        takeSpectrum(measuring, powerSettings(measuring, std::min(widthHz, adjacentHz) / 16));
    if (mainHz.contains(measuring.centerHz()))
        pass = withoutDcSpike(measuring, std::move(pass));
    const Bins bins(keep(measuring, std::move(pass)));
    const double mainPower = bins.power(mainHz);
    if (mainPower == 0)
        throw measuring.noAnswer("holds no signal in that channel.");
    checkBand(measuring, bins, mainHz);

    ResultTable table{"adjacent",
                      "Adjacent channels",
                      {measuring.frequency("offset_hz", "Offset"),
                       measuring.level("rms", "Level"),
                       {"relative_db", "Relative", "dBc", 0.01}}};
    const Interval whole = measuring.wholeBand();
    const double slackHz = 1e-6 * adjacentHz;
    for (int64_t step = -pairs; step <= pairs; ++step) {
        if (step == 0)
            continue;
        const double offsetHz = double(step) * spacingHz;
        const Interval bandHz = about(carrierHz + offsetHz, adjacentHz);
        const bool recorded = bandHz.low >= whole.low - slackHz && bandHz.high <= whole.high + slackHz;
        const double power = recorded ? bins.power(bandHz) : NAN;
        std::vector<std::string> keys{"adjacent"};
        if (std::abs(step) == 1)
            keys.emplace_back(step < 0 ? "lower_db" : "upper_db");
        if (recorded)
            checkBand(measuring, bins, bandHz, keys);
        else
            measuring.doubt(DoubtKind::Band,
                            fmt::format("The recording does not hold all of the adjacent channel {}.",
                                        measuring.bandText(bandHz)),
                            keys);
        if (power > mainPower)
            measuring.warn("An adjacent channel is stronger than the main one. Check --carrier.");
        table.rows.push_back(
            {{offsetHz, std::sqrt(power), powerDb(power / mainPower)}, {fmt::format("{:+}", step), bandHz}});
    }
    measuring.add(measuring.level("rms", "Channel level"), std::sqrt(mainPower));
    measuring.add({"lower_db", "Lower neighbour", "dBc", 0.01}, table.rows[pairs - 1].values.back());
    measuring.add({"upper_db", "Upper neighbour", "dBc", 0.01}, table.rows[pairs].values.back());
    measuring.result.tables.push_back(table);
    measuring.result.marks.push_back({"Channel", mainHz});
    measuring.result.plottedHz = about(carrierHz, 2 * double(pairs + 1) * spacingHz);
}

} // namespace

Analysis acprAnalysis() {
    using Suggestion = Parameter::Suggestion;
    return {.name = "acpr",
            .title = "Adjacent channels",
            .summary = "The power in a channel, and that of its neighbours against it",
            .example = "transmitter.sigmf-meta --bandwidth 18k --spacing 25k --max adjacent.relative_db=-60",
            .parameters = {{.name = "carrier",
                            .valueName = "HZ",
                            .help = "The middle of the channel (default: the centre of IQ)",
                            .label = "Carrier",
                            .suggestion = Suggestion::Middle},
                           {.name = "bandwidth",
                            .valueName = "HZ",
                            .help = "The width of the channel",
                            .label = "Bandwidth",
                            .required = true,
                            .suggestion = Suggestion::Width},
                           {.name = "spacing",
                            .valueName = "HZ",
                            .help = "From one channel to the next (default: the bandwidth)",
                            .label = "Spacing"},
                           {.name = "adjacent-bandwidth",
                            .valueName = "HZ",
                            .help = "The width of a neighbour (default: the bandwidth)",
                            .label = "Their width"},
                           {.name = "pairs",
                            .valueName = "N",
                            .help = "How many neighbours on each side",
                            .label = "Pairs",
                            .initial = "1"}},
            .run = run};
}

} // namespace sidelobe
