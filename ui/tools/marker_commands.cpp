#include "ui/tools/marker_commands.h"

#include "ui/session/navigation.h"
#include "ui/session/spectrum_model.h"

namespace sidelobe::ui {
namespace {

Axis spectrumAxis(const Session& session) {
    return frequencyAxis(session, session.panes().foremost({PaneKind::Spectrum}));
}

bool isMarked(const Session& session, double frequencyHz, double binHz) {
    return std::ranges::any_of(session.workspace().markersHz,
                               [&](double markerHz) { return std::abs(markerHz - frequencyHz) <= binHz; });
}

/// The highest point in view, which on a broad hump is not among the listed peaks. A real signal's DC gives
/// way.
double highestPeakHz(const Traces& traces, Interval shownHz) {
    const Peak top = peakNear(traces.spectrum, traces.main(), shownHz);
    const auto listed = std::ranges::find_if(
        traces.peaks, [&](const Peak& peak) { return shownHz.contains(peak.frequencyHz); });
    const bool isDc = top.bin == 0 && traces.main().axis.centerBin == 0;
    return listed != traces.peaks.end() && (isDc || listed->level >= top.level) ? listed->frequencyHz
                                                                                : top.frequencyHz;
}

void appendMarker(Session& session, double frequencyHz) {
    session.edit([&](Workspace& workspace) { workspace.markersHz.push_back(frequencyHz); });
}

} // namespace

bool hasMarkers(const Workspace& workspace) {
    return !workspace.markersHz.empty() || !workspace.markersSeconds.empty() ||
           std::ranges::any_of(workspace.settings.arrangement.panes,
                               [](const Pane& pane) { return !pane.markers.empty(); });
}

void removeMarkers(Session& session) {
    session.edit([](Workspace& workspace) {
        workspace.markersHz.clear();
        workspace.markersSeconds.clear();
        for (Pane& pane : workspace.settings.arrangement.panes)
            pane.markers.clear();
    });
}

void addMarker(Session& session, Interval frequenciesHz) {
    const std::shared_ptr<const Traces> traces = tracesInView(session);
    if (traces->empty())
        return;
    const double frequencyHz = peakNear(traces->spectrum, traces->main(), frequenciesHz).frequencyHz;
    if (!isMarked(session, frequencyHz, traces->main().axis.stepHz))
        appendMarker(session, frequencyHz);
}

void addMarker(Session& session) {
    const std::shared_ptr<const Traces> traces = tracesInView(session);
    const Interval shownHz = shownRange(session, spectrumAxis(session));
    const auto found = std::ranges::find_if(traces->peaks, [&](const Peak& peak) {
        return shownHz.contains(peak.frequencyHz) &&
               !isMarked(session, peak.frequencyHz, traces->main().axis.stepHz);
    });
    if (found != traces->peaks.end())
        appendMarker(session, found->frequencyHz);
    else
        addMarker(session, shownHz);
}

void placeMarker(Session& session, double frequencyHz) {
    const Interval shownHz = shownRange(session, spectrumAxis(session));
    session.edit([&](Workspace& workspace) {
        workspace.markersHz.resize(std::max<size_t>(1, workspace.markersHz.size()));
        workspace.markersHz.back() = frequencyHz;
        if (!shownHz.contains(frequencyHz))
            chooseRange(workspace.view, spectrumAxis(session),
                        Interval{frequencyHz - shownHz.size() / 2, frequencyHz + shownHz.size() / 2});
    });
}

void stepMarker(Session& session, PeakStep step) {
    const std::shared_ptr<const Traces> traces = tracesInView(session);
    const std::vector<double>& markersHz = session.workspace().markersHz;
    if (traces->empty())
        return;
    if (step == PeakStep::Highest || markersHz.empty()) {
        placeMarker(session, highestPeakHz(*traces, shownRange(session, spectrumAxis(session))));
        return;
    }
    const TracePoint from = readNear(traces->spectrum, traces->main(), traces->reference, markersHz.back());
    const std::optional<double> toHz = stepToPeak(traces->peaks, from, traces->main().axis.stepHz, step,
                                                  [&](const Peak& peak) { return traces->levelDb(peak); });
    if (toHz)
        placeMarker(session, *toHz);
}

void setSidebands(Session& session, bool on) {
    if (on && session.workspace().markersHz.empty())
        addMarker(session);
    const std::shared_ptr<const Traces> traces = tracesInView(session);
    const std::vector<double>& markersHz = session.workspace().markersHz;
    std::optional<double> spacingHz;
    if (on && markersHz.size() > 1) {
        spacingHz = std::abs(markersHz.back() - markersHz[markersHz.size() - 2]);
    } else if (on && !markersHz.empty() && !traces->empty()) {
        const double binHz = traces->main().axis.stepHz;
        const auto other = std::ranges::find_if(
            traces->peaks, [&](const Peak& peak) { return !isMarked(session, peak.frequencyHz, binHz); });
        spacingHz =
            other == traces->peaks.end() ? 10 * binHz : std::abs(other->frequencyHz - markersHz.back());
    }
    session.edit([&](Workspace& workspace) { workspace.settings.display.sidebandHz = spacingHz; });
}

void setHarmonics(Session& session, bool on) {
    if (on && session.workspace().markersHz.empty())
        addMarker(session);
    session.edit([&](Workspace& workspace) { workspace.settings.display.harmonics = on; });
}

void freezeReference(Session& session) {
    const std::shared_ptr<const Traces> traces = tracesInView(session);
    if (traces->empty() || !session.activeChannel())
        return;
    auto reference = std::make_shared<Trace>(traces->main());
    reference->name = "Reference";
    reference->hasRate = spectrumAxis(session).meaning.unit == "Hz";
    session.edit([&](Workspace& workspace) { workspace.reference = reference; });
}

} // namespace sidelobe::ui
