#include "core/analysis/cross/cross_analysis.h"

#include "core/analysis/cross/frame_choice.h"

namespace sidelobe {

Correlation seekDelay(Backend& backend, const CrossTask& task, const Control& control) {
    return computeCorrelation(backend, task.pair, task.range,
                              maxLagFor(task.pair, task.maxLagSeconds, task.range.count() / 2), true,
                              control);
}

Correlation correlationToShow(Backend& backend, const CrossTask& task, Correlation sought,
                              const Control& control) {
    if (task.choosesFrames || (task.maxLagSeconds && task.settings.removeMean))
        return sought;
    const int64_t frameSize = frame(task.pair.input, task.range, task.settings).resolution.size;
    Correlation shown = computeCorrelation(backend, task.pair, task.range,
                                           maxLagFor(task.pair, task.maxLagSeconds, frameSize),
                                           task.settings.removeMean, control);
    shown.delay = sought.delay;
    shown.report.warnings.clear();
    shown.report.add(sought.report);
    return shown;
}

CrossSpectra crossSpectraFor(Backend& backend, const CrossTask& task, const std::optional<Delay>& delay,
                             const Control& control) {
    if (!task.choosesFrames)
        return computeCrossSpectra(backend, task.pair, task.range, {task.settings}, control);
    Report report;
    const CrossFrames frames =
        chooseFrames(backend, task.pair, task.range, task.settings, delay, report, control.part(0, 0.5));
    CrossSpectra spectra = computeCrossSpectra(backend, task.pair, task.range, frames, control.part(0.5, 1));
    spectra.report.add(report);
    return spectra;
}

} // namespace sidelobe
