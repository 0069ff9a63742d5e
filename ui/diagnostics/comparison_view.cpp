#include "ui/diagnostics/comparison_view.h"

#include "core/diagnostics/comparison_results.h"
#include "core/spectra/gaps.h"
#include "core/spectra/labels.h"
#include "core/view/trace.h"

namespace sidelobe::ui {
namespace {

constexpr double decadesBelowLimit = 6;

/// With the window's own levels, and with the worst bin marked.
Figure figureOf(const Origin& origin, const Comparison& comparison) {
    Figure figure = comparisonPlot(origin, comparison);
    const Spectrum& reference = comparison.reference;
    const LevelReference level = levelReference(origin.channel, reference.scale, reference.resolution.rbwHz);
    PlotPane& spectra = figure.panes.at(0);
    spectra.y.unit = level.unit;
    spectra.traces = {plotTraceOf(traceOf(comparison.referenceName, reference, level), 1),
                      plotTraceOf(traceOf(comparison.subjectName, comparison.subject, level), 0)};

    const CrossCheck& check = comparison.check;
    const double highest = 20 * std::max(check.limit, std::isfinite(check.error) ? check.error : 1);
    PlotPane& errors = figure.panes.at(2);
    errors.y.range = {check.limit * std::pow(10.0, -decadesBelowLimit), highest};
    // A NaN must show as the worst error, not as a gap.
    for (double& error : errors.traces.at(0).y)
        error = error <= highest ? error : highest;

    figure.panes.at(1).title = "Difference";
    for (PlotPane& pane : figure.panes)
        pane.markers = {{comparison.worstFrequencyHz, NAN}};
    errors.markers[0].label = "Worst bin: " + typesetFixed(double(check.row), 0);
    return figure;
}

Figure spectrogramsOf(const Origin& origin, const PictureComparison& compared) {
    const Comparison& comparison = compared.comparison;
    const Spectrum& cells = comparison.subject;
    const FrequencyAxis& axis = cells.resolution.axis;
    const LevelReference level = levelReference(origin.channel, cells.scale, cells.resolution.rbwHz);
    const double rateHz = origin.channel.rateOrOne();
    PlotPane levels{.x = {"Time", timeUnit(origin.channel)},
                    .y = {"Frequency", frequencyUnit(origin.channel)},
                    .image = PlotImage{compared.columns,
                                       compared.rows,
                                       double(origin.range.first) / rateHz,
                                       double(origin.range.end) / rateHz,
                                       axis.at(-0.5),
                                       axis.at(double(axis.bins) - 0.5),
                                       cells.levels,
                                       {"Level", level.unit}},
                    .title = comparison.subjectName};
    for (double& value : levels.image->values)
        value = toDecibels(value, cells.scale) - level.fullScaleDb;
    PlotPane errors = levels;
    const double limit = comparison.check.limit;
    errors.title = "Error against " + comparison.referenceName + "; the colours end at the limit";
    errors.image->values = comparison.errors;
    errors.image->colourBar = {"Error", "", true,
                               Interval{limit * std::pow(10.0, -decadesBelowLimit), limit}};
    return {.panes = {std::move(levels), std::move(errors)}};
}

Figure envelopesOf(const Origin& origin, const PictureComparison& compared) {
    const Comparison& comparison = compared.comparison;
    const PlotAxis time{"Time", timeUnit(origin.channel)};
    PlotPane both{.x = time, .y = {"Envelope", origin.channel.unit}};
    PlotPane differences{.x = time, .y = {"Difference", origin.channel.unit}};
    both.traces = {{.name = comparison.referenceName, .colour = 1}, {.name = comparison.subjectName}};
    differences.traces.resize(1);
    const Interval samples{double(origin.range.first), double(origin.range.end)};
    for (size_t at = 0; at < comparison.subject.levels.size(); ++at) {
        const int64_t column = int64_t(at) / compared.rows;
        const double seconds =
            pointAt(samples, double(column) / double(compared.columns)) / origin.channel.rateOrOne();
        const double exact = comparison.reference.levels[at];
        const double own = comparison.subject.levels[at];
        for (const auto& [trace, value] : {std::pair{&both.traces.front(), exact},
                                           {&both.traces.back(), own},
                                           {&differences.traces.front(), own - exact}}) {
            trace->x.push_back(seconds);
            trace->y.push_back(value);
        }
    }
    return {.panes = {std::move(both), std::move(differences)}};
}

} // namespace

ComparisonView viewOf(Origin origin, Comparison comparison) {
    Figure figure = figureOf(origin, comparison);
    if (!comparison.gpu)
        origin.settings.precision = Precision::Single;
    return {std::move(origin), std::move(comparison), std::move(figure)};
}

ComparisonView compareAs(PaneKind kind, Backend& cpu, Backend& gpu, const Origin& origin,
                         const Control& control) {
    const bool ofSamples = kind == PaneKind::Waveform || kind == PaneKind::XY;
    const SampleRange range =
        ofSamples ? origin.range : rangeToFrame(origin.channel, origin.range, origin.settings.size);
    if (!ofSamples && kind != PaneKind::Spectrogram)
        return viewOf(origin, compareBackends(cpu, gpu, origin.channel, range, origin.settings, control));
    PictureComparison compared =
        ofSamples ? compareEnvelopes(cpu, gpu, origin.channel, range, origin.settings.precision, control)
                  : compareSpectrograms(cpu, gpu, origin.channel, range, origin.settings, control);
    Figure figure = ofSamples ? envelopesOf(origin, compared) : spectrogramsOf(origin, compared);
    ComparisonView view{.origin = origin,
                        .comparison = std::move(compared.comparison),
                        .figure = std::move(figure),
                        .kind = ofSamples ? PaneKind::Waveform : kind};
    if (!view.comparison.gpu)
        view.origin.settings.precision = Precision::Single;
    return view;
}

} // namespace sidelobe::ui
