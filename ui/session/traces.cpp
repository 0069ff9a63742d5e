#include "ui/session/traces.h"

namespace sidelobe::ui {
namespace {

constexpr int64_t listedPeaks = 50;
constexpr std::array<const char*, 3> poolNames{"Mean", "Max hold", "Min hold"};
constexpr int firstOverlayColor = 3;

bool hasLevels(const TraceSource& source) {
    return source.spectra && source.spectra->hasMean();
}

std::string problemOf(const TraceSource& source) {
    if (source.problem.empty() && source.spectra && source.spectra->complete && !hasLevels(source))
        return "every frame holds NaN or infinity";
    return source.problem;
}

Trace traceFrom(const TraceSource& source, std::string name, Pool average, Scale scale) {
    return traceOf(std::move(name), spectrumOf(*source.spectra, average, scale),
                   levelReference(*source.channel, scale, source.spectra->resolution.rbwHz));
}

void subtract(Traces& traces, const Trace* other) {
    if (!other || other->levelsDb.empty())
        traces.problem = "a difference needs a frozen reference or an overlay";
    else if (other->reference != traces.main().reference)
        traces.problem = "no difference between levels in different units";
    else
        traces.difference = differenceOf(traces.main(), *other);
}

void widen(std::optional<Interval>& extent, std::optional<Interval> by) {
    if (extent && by)
        extent = {std::min(extent->low, by->low), std::max(extent->high, by->high)};
    else if (by)
        extent = by;
}

} // namespace

Traces makeTraces(const TraceInputs& inputs) {
    Traces traces{.reference = {.unit = "dB"}, .current = inputs.current};
    if (inputs.sources.empty())
        return traces;
    const TraceSource& active = inputs.sources.front();
    traces.problem = problemOf(active);
    if (!hasLevels(active))
        return traces;

    traces.spectrum = spectrumOf(*active.spectra, inputs.average, inputs.scale);
    traces.reference = levelReference(*active.channel, inputs.scale, traces.spectrum.resolution.rbwHz);
    traces.peaks = findPeaks(traces.spectrum, listedPeaks);
    const std::string name = inputs.sources.size() > 1 ? active.name : poolNames.at(size_t(inputs.average));
    traces.shown.push_back({traceOf(name, traces.spectrum, traces.reference)});
    int color = 0;
    for (const Pool pool : {Pool::Mean, Pool::Max, Pool::Min}) {
        if (pool == inputs.average)
            continue;
        ++color;
        if (inputs.extraTraces[size_t(pool)])
            traces.shown.push_back({traceFrom(active, poolNames[size_t(pool)], pool, inputs.scale), color});
    }

    const size_t firstOverlay = traces.shown.size();
    for (size_t index = 1; index < inputs.sources.size(); ++index) {
        const TraceSource& source = inputs.sources[index];
        Trace trace{source.name + (problemOf(source).empty() ? "" : ": " + problemOf(source))};
        if (hasLevels(source))
            trace = traceFrom(source, source.name, inputs.average, inputs.scale);
        // The holds keep their colours if they are on.
        traces.shown.push_back(
            {std::move(trace), int(index - 1) + (firstOverlay > 1 ? firstOverlayColor : 1)});
    }
    if (inputs.frozen) {
        const char* unsuited = active.channel->rateHz ? ": has no sample rate" : ": has a sample rate";
        const Trace& frozen = *inputs.frozen;
        traces.shown.push_back({frozen.suits(*active.channel) ? frozen : Trace{frozen.name + unsuited}, -1});
    }
    if (inputs.difference && traces.shown.size() == firstOverlay)
        subtract(traces, nullptr);
    else if (inputs.difference)
        subtract(traces, &(inputs.frozen ? traces.shown.back() : traces.shown[firstOverlay]).trace);

    if (traces.difference)
        traces.extentDb = extentOf(*traces.difference);
    else
        for (const ShownTrace& shown : traces.shown)
            widen(traces.extentDb, extentOf(shown.trace));
    return traces;
}

std::vector<Marker> markersOf(const Traces& traces, const Workspace& workspace) {
    if (traces.empty())
        return {};
    const DisplaySettings& display = workspace.settings.display;
    return readMarkers(traces.spectrum, traces.main(), traces.reference, workspace.markersHz,
                       display.harmonics, display.sidebandHz);
}

std::string labelOf(const Marker& marker) {
    const std::string number = std::to_string(std::abs(marker.number));
    switch (marker.kind) {
    case Marker::Kind::Placed: return "M" + number;
    case Marker::Kind::Harmonic: return "H" + number;
    default: return (marker.number < 0 ? "S−" : "S+") + number;
    }
}

} // namespace sidelobe::ui
