#include "core/analyses/converter/tone_parts.h"
#include "core/io/calibration.h"

#include <fmt/core.h>

namespace sidelobe {
namespace {

void run(Measuring& measuring) {
    const std::optional<KnownLevel> known = parseLevel(measuring.given.text("level").value());
    if (!known)
        throw measuring.given.refusal("level", "an RMS value with its unit, such as 94dBSPL, 10m/s² or 1V");
    const ToneParts parts =
        splitTone(measuring, {}, measuring.wholeBand(), measuring.given.number("frequency"));
    const Line& tone = parts.fundamental;
    const double rms = std::sqrt(tone.ownPower());
    const double gain = known->rms / rms;
    measuring.add({"gain", "Gain"}, gain);
    measuring.add(measuring.frequency("frequency_hz", "Frequency"), tone.frequencyHz);
    measuring.add(measuring.level("rms", "As recorded"), rms);
    measuring.add(ratioInDb("sinad_db", "Above the rest"), powerDb(tone.ownPower() / parts.noisePower));
    measuring.result.marks.push_back(
        {"Calibrator", Interval{tone.frequencyHz - parts.lobeHz, tone.frequencyHz + parts.lobeHz}});
    if (tone.ownPower() < 100 * parts.noisePower)
        measuring.warn(
            "The tone is less than 20 dB above the rest of the signal. Is the calibrator seated, and "
            "is this its tone?");
    measuring.note(fmt::format(
        "To calibrate recordings of this channel, add --gain {:.6g} --unit {}{}. Multiply "
        "in any gain that was given here.",
        gain, known->unit, known->reference.empty() ? "" : " --db-reference " + known->reference));
}

} // namespace

Analysis calibratorAnalysis() {
    return {.name = "calibrator",
            .title = "Calibrator tone",
            .summary = "The gain that makes a recorded calibrator tone read its known level",
            .example = "calibrator.wav --level 94dBSPL",
            .parameters = {{.name = "level",
                            .valueName = "LEVEL",
                            .help = "The tone's RMS level, such as 114dBSPL, 10m/s² or 1V",
                            .label = "Known level",
                            .initial = "94dBSPL"},
                           {.name = "frequency",
                            .valueName = "HZ",
                            .help = "About where the tone is (default: the strongest)",
                            .label = "Frequency"}},
            .run = run};
}

} // namespace sidelobe
