#include "core/analyses/spectral/spectra.h"

namespace sidelobe {
namespace {

void run(Measuring& measuring) {
    const Interval bandHz = measuring.band();
    // An edge near DC needs as fine a resolution as a narrow band does, to keep DC on its side.
    double detailHz = bandHz.size() / 4;
    for (const double edgeHz : {bandHz.low, bandHz.high})
        if (edgeHz != measuring.centerHz())
            detailHz = std::min(detailHz, std::abs(edgeHz - measuring.centerHz()));
    const Bins bins = takePowers(measuring, detailHz);
    checkBand(measuring, bins, bandHz);

    const double power = bins.power(bandHz);
    measuring.add(measuring.level("rms", "Band level"), std::sqrt(power));
    measuring.addFullScale("rms_dbfs", power);
    measuring.add(measuring.level("density", "Mean density", Scale::Density), power / bandHz.size());
    measuring.add(ratioInDb("share_db", "Against the whole"), powerDb(power / bins.total()));
    measuring.add(measuring.frequency("low_hz", "From"), bandHz.low);
    measuring.add(measuring.frequency("high_hz", "To"), bandHz.high);
    measuring.result.marks.push_back({"Band", bandHz});
}

} // namespace

Analysis bandAnalysis() {
    return {.name = "band",
            .title = "Band power",
            .summary = "The RMS level between two frequencies",
            .example = "capture.sigmf-meta --from 433.8M --to 434M --db-reference dBm",
            .parameters = bandParameters("the band"),
            .run = run};
}

} // namespace sidelobe
