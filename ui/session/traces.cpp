#include "ui/session/traces.h"

#include "core/base/median.h"
#include "core/signal/slices.h"
#include "core/spectra/crowd/profile.h"
#include "core/view/channel_map.h"
#include "ui/session/navigation.h"

namespace sidelobe::ui {
namespace {

constexpr int64_t listedPeaks = 50;
constexpr std::array<const char*, 3> poolNames{"Mean", "Max hold", "Min hold"};
constexpr int smallPixels = 72;
/// A channel that varies less than this share of the median one may be dead.
constexpr double quietShare = 0.01;

bool hasLevels(const TraceSource& source) {
    return source.spectra && source.spectra->hasMean();
}

std::string problemOf(const TraceSource& source) {
    if (source.problem.empty() && source.spectra && source.spectra->complete && !hasLevels(source))
        return "every frame holds NaN or infinity";
    return source.problem;
}

ShownTrace traceFrom(const TraceSource& source, const std::string& name, Pool average, Scale scale) {
    ShownTrace shown{.color = source.shown.color};
    if (!hasLevels(source)) {
        shown.trace.name = name + (problemOf(source).empty() ? "" : ": " + problemOf(source));
        return shown;
    }
    const Channel& channel = *source.shown.channel;
    auto spectrum = std::make_shared<const Spectrum>(spectrumOf(*source.spectra, average, scale));
    shown.reference = levelReference(channel, scale, spectrum->resolution.rbwHz);
    shown.trace = traceOf(name, *spectrum, shown.reference);
    if (shown.color != crowdColor)
        shown.spectrum = std::move(spectrum);
    return shown;
}

void subtract(Traces& traces, const Trace* other) {
    if (!other || other->levelsDb.empty())
        traces.problem = "a difference needs a frozen reference or a second channel";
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

void addLead(Traces& traces, const TraceInputs& inputs) {
    const TraceSource& lead = inputs.sources[inputs.lead];
    const bool alone = inputs.sources.size() == 1;
    traces.problem = problemOf(lead);
    traces.shown.push_back(
        traceFrom(lead, alone && !inputs.frozen ? poolNames.at(size_t(inputs.average)) : lead.shown.name,
                  inputs.average, inputs.scale));
    traces.shown[0].place = lead.shown.place;
    if (!hasLevels(lead))
        return;
    traces.spectrum = spectrumOf(*lead.spectra, inputs.average, inputs.scale);
    traces.reference = traces.shown[0].reference;
    traces.peaks =
        inputs.kind == PaneKind::Spectrum ? findPeaks(traces.spectrum, listedPeaks) : std::vector<Peak>();
    int color = 0;
    for (const Pool pool : {Pool::Mean, Pool::Max, Pool::Min}) {
        color += pool == inputs.average ? 0 : 1;
        if (pool == inputs.average || !inputs.extraTraces[size_t(pool)])
            continue;
        // Beside other channels, a colour stands for a channel.
        ShownTrace& hold =
            traces.shown.emplace_back(traceFrom(lead, poolNames[size_t(pool)], pool, inputs.scale));
        hold.color = alone ? color : hold.color;
        hold.faint = !alone;
    }
}

void addVitals(Traces& traces, const TraceInputs& inputs) {
    std::map<std::string, std::vector<double>> deviations;
    for (const TraceSource& source : inputs.sources)
        if (source.tally && source.tally->deviation() > 0)
            deviations[source.shown.channel->unit].push_back(source.tally->deviation());
    std::map<std::string, double> usual;
    for (auto& [unit, values] : deviations)
        usual[unit] = values.size() > 2 ? medianOf(values) : 0;

    for (size_t index = 0; index < inputs.sources.size(); ++index) {
        const TraceSource& source = inputs.sources[index];
        ChannelRow& row = traces.rows[index];
        if (!source.scan || !source.tally)
            continue;
        const Envelope* envelope = source.scan->envelope();
        const Channel& channel = *source.shown.channel;
        row.sketch = composeWaveform({&envelope, 1}, pixelEdges({double(envelope->range.first) - 0.5,
                                                                 double(envelope->range.end) - 0.5},
                                                                smallPixels));
        row.rms = source.tally->rms();
        row.peak = std::max(-row.sketch.extent.low, row.sketch.extent.high);
        const auto flag = [&](bool holds, const char* word) {
            row.flags += !holds ? "" : row.flags.empty() ? word : std::string(", ") + word;
        };
        const bool isRead = source.scan->complete() && source.tally->complete();
        const bool isConstant = !(row.sketch.extent.size() > 0);
        flag(isRead && isConstant, "Dead");
        flag(isRead && !isConstant && source.tally->deviation() < quietShare * usual[channel.unit], "Dead?");
        flag(source.scan->clipped() || !rangesWithin(channel.overloads, envelope->range).empty(), "Clipped");
        flag(source.tally->missing() > 0, "Missing");
    }
}

void compareRows(Traces& traces, const TraceInputs& inputs) {
    std::vector<const Trace*> all;
    std::vector<const Trace*> drawn;
    std::map<std::string, int> units;
    for (const ChannelRow& row : traces.rows) {
        all.push_back(&traces.shown[row.trace].trace);
        if (!all.back()->levelsDb.empty()) {
            drawn.push_back(all.back());
            ++units[all.back()->reference];
        }
    }
    if (drawn.empty())
        return;
    // The unit that most channels have is the one that is compared.
    std::ranges::stable_sort(drawn, std::greater(),
                             [&](const Trace* trace) { return units[trace->reference]; });
    traces.median = medianTrace(drawn);
    traces.medianReference = std::ranges::find(traces.shown, drawn.front(), [](const ShownTrace& shown) {
                                 return &shown.trace;
                             })->reference;
    const bool isMap = inputs.kind == PaneKind::ChannelMap;
    if (isMap)
        traces.map = mapOf(all, traces.median->axis, inputs.difference ? &*traces.median : nullptr);
    std::vector<double> averages(all.size(), 1);
    Window window;
    for (size_t index = 0; index < all.size(); ++index) {
        if (!hasLevels(inputs.sources[index]))
            continue;
        const Spectra& spectra = *inputs.sources[index].spectra;
        averages[index] = crowd::independentAverages(
            spectra.resolution, spectra.averages[size_t(inputs.average)], inputs.average);
        window = spectra.resolution.window;
    }
    const std::vector<TracePoint> points = oddPointsOf(all, averages, window);
    // A table tells of a silent channel by its flag.
    for (size_t index = 0; index < all.size(); ++index)
        if (isMap || extentOf(*all[index]))
            traces.rows[index].odd = {points[index].frequencyHz,
                                      isMap ? std::abs(points[index].levelDb) : points[index].levelDb};
}

} // namespace

double ShownTrace::levelNear(double frequencyHz) const {
    if (trace.levelsDb.empty() || std::isnan(trace.levelAt(frequencyHz)))
        return NAN;
    return spectrum ? readNear(*spectrum, trace, reference, frequencyHz).levelDb
                    : trace.levelsDb[highestBin(trace, {frequencyHz, frequencyHz})];
}

Traces makeTraces(const TraceInputs& inputs) {
    Traces traces{.reference = {.unit = "dB"}, .current = inputs.current};
    if (inputs.sources.empty())
        return traces;
    addLead(traces, inputs);
    const size_t firstOther = traces.shown.size();
    for (size_t index = 0; index < inputs.sources.size(); ++index) {
        const TraceSource& source = inputs.sources[index];
        traces.rows.push_back({source.shown, index == inputs.lead ? 0 : traces.shown.size()});
        if (index == inputs.lead)
            continue;
        ShownTrace& shown =
            traces.shown.emplace_back(traceFrom(source, source.shown.name, inputs.average, inputs.scale));
        shown.place = source.shown.place;
        if (traces.reference.description.empty() && hasLevels(source))
            traces.reference = shown.reference;
    }
    if (inputs.frozen) {
        const Channel& channel = *inputs.sources[inputs.lead].shown.channel;
        const Trace& frozen = *inputs.frozen;
        const Trace unsuited{frozen.name + (channel.rateHz ? ": has no sample rate" : ": has a sample rate")};
        // What its decibels are relative to is known only if the leading channel's are the same.
        LevelReference reference = traces.shown.front().reference;
        if (frozen.reference != traces.main().reference)
            reference.linearUnit.clear();
        traces.shown.push_back({.trace = frozen.suits(channel) ? frozen : unsuited,
                                .color = frozenColor,
                                .reference = reference});
    }

    if (inputs.kind != PaneKind::Spectrum)
        compareRows(traces, inputs);
    else if (inputs.difference && !traces.empty())
        subtract(traces, traces.shown.size() == firstOther
                             ? nullptr
                             : &traces.shown[inputs.frozen ? traces.shown.size() - 1 : firstOther].trace);
    if (inputs.kind == PaneKind::ChannelTable)
        addVitals(traces, inputs);
    else if (traces.difference)
        traces.extentDb = extentOf(*traces.difference, true);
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
