#include "core/analyses/clipping.h"
#include "core/analyses/scope/moments.h"

namespace sidelobe {
namespace {

void run(Measuring& measuring) {
    checkExtremes(measuring);
    const Moments moments = takeMoments(measuring);
    const std::string& unit = measuring.channel().unit;
    const double rms = std::hypot(moments.mean, moments.deviation);
    measuring.add(measuring.level("rms", "RMS with DC"), rms);
    if (measuring.complex()) {
        measuring.add({"max", "Greatest magnitude", unit}, moments.max);
        measuring.add({"crest_factor", "Crest factor"}, moments.max / rms);
        measuring.add(ratioInDb("papr_db", "Peak to average power"), 2 * powerDb(moments.max / rms));
        return;
    }
    measuring.add(measuring.level("ac_rms", "RMS without DC"), moments.deviation);
    measuring.add({"mean", "Mean", unit}, moments.mean);
    measuring.add({"min", "Least", unit}, moments.min);
    measuring.add({"max", "Greatest", unit}, moments.max);
    measuring.add({"peak_to_peak", "Peak to peak", unit}, moments.max - moments.min);
    measuring.add({"crest_factor", "Crest factor"}, moments.crestFactor());
    measuring.add({"kurtosis", "Kurtosis"}, moments.kurtosis);
}

} // namespace

Analysis waveformAnalysis() {
    return {.name = "waveform",
            .title = "Waveform",
            .summary = "RMS, extremes, crest factor and kurtosis of the samples",
            .example = "scope.bin --max peak_to_peak=6",
            .settings = {},
            .run = run};
}

} // namespace sidelobe
