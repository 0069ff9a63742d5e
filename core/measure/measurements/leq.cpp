#include "core/measure/support/spectra.h"
#include "core/measure/support/weighting.h"
#include "core/signal/text.h"

#include <fmt/core.h>

namespace sidelobe {
namespace {

void run(Measuring& measuring) {
    constexpr double detailHz = 8;
    constexpr double lowestHz = 20;
    measuring.requireRealWithRate();
    const std::string weighting = measuring.given.text("weighting");
    const auto [bins, doubt, framed] = takePowers(measuring, std::min(detailHz, measuring.rateHz() / 256),
                                                  octaveEdges({detailHz, measuring.rateHz() / 2}));
    const double power = weighted(bins, weighting).total();
    const double seconds = double(measuring.range().count()) / measuring.rateHz();

    measuring.add(measuring.decibelLevel("leq_db", fmt::format("Leq ({})", weighting)),
                  measuring.decibelsOf(power));
    measuring.add(measuring.level("rms", "Weighted level"), std::sqrt(power));
    measuring.add(measuring.decibelLevel("sel_db", "Exposure level"), measuring.decibelsOf(power * seconds));
    for (const std::string name : {"A", "C", "Z"}) {
        const double weightedPower = weighted(bins, name).total();
        measuring.add(measuring.decibelLevel("l" + lowerCase(name) + "eq_db", "L" + name + "eq"),
                      measuring.decibelsOf(weightedPower));
        checkEnds(measuring, "L" + name + "eq", weightedPower, weighted(doubt, name).total());
    }
    measuring.add({"duration_s", "Duration", "s"}, seconds);
    measuring.result.plot.x.logarithmic = true;
    measuring.result.plottedHz = {bins.frequencyAt(2), measuring.rateHz() / 2};

    if (const double resolvedHz = 15 * bins.resolution.axis.stepHz;
        resolvedHz > lowestHz && weighted(bins, weighting).power({0, resolvedHz}) > 0.02 * power)
        measuring.warn(
            fmt::format("The selection or the frame is too short to weight what lies below {} well.",
                        measuring.frequencyText(resolvedHz)));
    if (!measuring.channel().reference)
        measuring.note("The channel has no dB reference, so these are not sound pressure levels.");
}

} // namespace

Measurement leqMeasurement() {
    return {.name = "leq",
            .title = "Sound level",
            .summary = "The equivalent continuous level, with A, C and Z weighting (IEC 61672)",
            .example = "street.wav --sensitivity 0.05/Pa --db-reference dBSPL --max laeq_db=65",
            .parameters = {{"weighting",
                            "Weighting",
                            "NAME",
                            "The weighting of leq_db, rms and sel_db",
                            "A",
                            {"A", "C", "Z"}}},
            .run = run};
}

} // namespace sidelobe
