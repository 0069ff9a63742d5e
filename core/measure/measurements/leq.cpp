#include "core/measure/support/spectra.h"
#include "core/measure/support/weighting.h"
#include "core/signal/text.h"

#include <fmt/core.h>

namespace sidelobe {
namespace {

/// Whether enough lies at frequencies where the bins are too wide for the weighting's slope, or for parting a
/// tone from DC, to change the level by about a tenth of a decibel.
bool losesLowEnd(const Bins& weighted, const std::string& weighting, double resolvedHz) {
    const double edgeHz = weighting == "Z" ? 3 * weighted.resolution.axis.stepHz : resolvedHz;
    const double slopeEndsHz = weighting == "C" ? 100 : 1000;
    return weighted.power({0, std::min(edgeHz, slopeEndsHz)}) > 0.02 * weighted.total();
}

void run(Measuring& measuring) {
    constexpr double detailHz = 8;
    constexpr double lowestHz = 20;
    measuring.requireRealWithRate();
    const std::string weighting = measuring.given.text("weighting");
    const Bins bins = takePowers(measuring, std::min(detailHz, measuring.rateHz() / 256));
    const double power = weighted(bins, weighting).total();
    const double seconds = double(measuring.range().count()) / measuring.rateHz();

    measuring.add(measuring.decibelLevel("leq_db", fmt::format("Leq ({})", weighting)),
                  measuring.decibelsOf(power));
    measuring.add(measuring.level("rms", "Weighted level"), std::sqrt(power));
    measuring.add(measuring.decibelLevel("sel_db", "Exposure level"), measuring.decibelsOf(power * seconds));
    const double resolvedHz = 15 * bins.resolution.axis.stepHz;
    std::vector<std::string> unresolved;
    for (const std::string name : {"A", "C", "Z"}) {
        const Bins own = weighted(bins, name);
        const std::string key = "l" + lowerCase(name) + "eq_db";
        measuring.add(measuring.decibelLevel(key, "L" + name + "eq"), measuring.decibelsOf(own.total()));
        if (resolvedHz <= lowestHz || !losesLowEnd(own, name, resolvedHz))
            continue;
        unresolved.push_back(key);
        if (name == weighting)
            unresolved.insert(unresolved.end(), {"leq_db", "rms", "sel_db"});
    }
    measuring.add({"duration_s", "Duration", "s"}, seconds);
    measuring.result.plot.x.logarithmic = true;
    measuring.result.plottedHz = {bins.frequencyAt(2), measuring.rateHz() / 2};

    if (!unresolved.empty())
        measuring.doubt(
            DoubtKind::Band,
            fmt::format("The selection or the frame is too short to weight what lies below {} well.",
                        measuring.frequencyText(resolvedHz)),
            unresolved);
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
