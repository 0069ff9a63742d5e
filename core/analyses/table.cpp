// The table of analyses. Each has a file in the folder of its field, and a line here.

#include "core/analyses/analysis.h"
#include "core/spectra/selection.h"
#include "core/spectra/settings.h"

// clang-format off
#define SIDELOBE_ANALYSES(ENTRY) \
    ENTRY(spectrumAnalysis)      \
    ENTRY(spectrogramAnalysis)   \
    ENTRY(crossAnalysis)         \
    ENTRY(peaksAnalysis)         \
    ENTRY(waveformAnalysis)      \
    ENTRY(edgesAnalysis)         \
    ENTRY(distortionAnalysis)    \
    ENTRY(imdAnalysis)           \
    ENTRY(bandAnalysis)          \
    ENTRY(obwAnalysis)           \
    ENTRY(acprAnalysis)          \
    ENTRY(noiseAnalysis)         \
    ENTRY(phaseNoiseAnalysis)    \
    ENTRY(evmAnalysis)           \
    ENTRY(octaveAnalysis)        \
    ENTRY(leqAnalysis)           \
    ENTRY(levelAnalysis)         \
    ENTRY(loudnessAnalysis)      \
    ENTRY(reverberationAnalysis) \
    ENTRY(vibrationAnalysis)     \
    ENTRY(envelopeAnalysis)      \
    ENTRY(cepstrumAnalysis)      \
    ENTRY(ordersAnalysis)        \
    ENTRY(impactAnalysis)        \
    ENTRY(srsAnalysis)           \
    ENTRY(eventsAnalysis)        \
    ENTRY(bitsAnalysis)          \
    ENTRY(pulsesAnalysis)        \
    ENTRY(trendAnalysis)         \
    ENTRY(maskAnalysis)          \
    ENTRY(deviationAnalysis)     \
    ENTRY(outliersAnalysis)      \
    ENTRY(calibratorAnalysis)
// clang-format on

#define SIDELOBE_DECLARE(function) Analysis function();
#define SIDELOBE_CALL(function) completed((function)()),

namespace sidelobe {

SIDELOBE_ANALYSES(SIDELOBE_DECLARE)

namespace {

Analysis completed(Analysis analysis) {
    const ParameterList settings =
        analysis.fixedFrames ? inGroup("Frames", settingParameters(analysis.settings, AnalysisSettings()))
                             : inGroup("Frames (chosen unless given)", settingParameters(analysis.settings));
    analysis.inputs = inGroup("Selection", analysis.inputs);
    analysis.parameters =
        analysis.parameters + ParameterList{allowParameter()} + settings + selectionParameters();
    return analysis;
}

} // namespace

std::span<const Analysis> analysisTable() {
    static const std::vector<Analysis> table{SIDELOBE_ANALYSES(SIDELOBE_CALL)};
    return table;
}

} // namespace sidelobe
