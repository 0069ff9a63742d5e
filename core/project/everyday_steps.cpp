#include "core/project/everyday_steps.h"

#include "core/analyses/spectral/spectrum_results.h"
#include "core/base/round_step.h"
#include "core/base/unit_factor.h"
#include "core/project/derived.h"
#include "core/signal/block_reader.h"
#include "core/spectra/large_offset.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace sidelobe {
namespace {

using Numbers = std::span<const double>;
constexpr int64_t previewSamples = 1 << 18;

Parameter field(const char* name, const char* label, double initial, const char* unit = "HZ") {
    return {.name = name, .valueName = unit, .label = label, .initial = fmt::format("{:.10g}", initial)};
}

/// That far across the view, on a round number.
double across(Interval viewHz, double fraction) {
    const double step = powerOfTenBelow(viewHz.size() / 20);
    return std::round(pointAt(viewHz, fraction) / step) * step;
}

ParameterList edge(const Channel& channel, Interval viewHz) {
    return {field("edge", "Edge", across(viewHz, channel.source.complex ? 0.75 : 0.25))};
}

ParameterList band(const Channel&, Interval viewHz) {
    return {field("low", "From", across(viewHz, 0.25)), field("high", "To", across(viewHz, 0.75))};
}

std::string call(const char* function, const std::string& input, Numbers numbers) {
    return fmt::format("{}({}, {})", function, input, fmt::join(numbers, ", "));
}

/// An acceleration gives mm/s, and a velocity µm. The high-pass takes out the drift and the constant.
StepFormula integral(const std::string& input, const Channel& channel, Numbers numbers) {
    const auto of = [&](const std::string& values) {
        return call("highpass", fmt::format("integrate({0} - mean({0}))", values), numbers);
    };
    // The formula converts the unit itself, so that it still holds after another calibration.
    if (unitFactor(channel.unit, "m/s²"))
        return {"1000 * " + of("as_acceleration(" + input + ")"), "mm/s"};
    if (unitFactor(channel.unit, "m/s"))
        return {"1e6 * " + of("as_velocity(" + input + ")"), "µm"};
    return {of(input)};
}

const std::array<EverydayStep, 10> steps{{
    {"low", "Low-pass", StepPreview::Response, edge,
     [](const std::string& x, const Channel&, Numbers numbers) {
         return StepFormula{call("lowpass", x, numbers)};
     }},
    {"high", "High-pass", StepPreview::Response, edge,
     [](const std::string& x, const Channel&, Numbers numbers) {
         return StepFormula{call("highpass", x, numbers)};
     }},
    {"band", "Band-pass", StepPreview::Response, band,
     [](const std::string& x, const Channel&, Numbers numbers) {
         return StepFormula{call("bandpass", x, numbers)};
     }},
    {"notched", "Notch", StepPreview::Response,
     [](const Channel& channel, Interval viewHz) {
         const double hz = channel.rateOrOne() > 200 && channel.offsetHz() == 0 ? 50 : across(viewHz, 0.75);
         return ParameterList{field("frequency", "Frequency", hz),
                              field("width", "Width", std::abs(hz - channel.offsetHz()) / 25),
                              field("harmonics", "Harmonics", 1, "N")};
     },
     [](const std::string& x, const Channel&, Numbers numbers) {
         return StepFormula{call("notch", x, numbers)};
     }},
    {"integral", "Integrate", StepPreview::Spectra,
     [](const Channel& channel, Interval) {
         return ParameterList{
             field("lowest", "Keep above", channel.rateOrOne() > 200 ? 10 : channel.rateOrOne() / 100)};
     },
     integral},
    {"resampled", "Resample", StepPreview::Spectra,
     [](const Channel& channel, Interval) {
         return ParameterList{field("rate", "New rate", channel.rateOrOne() / 2)};
     },
     [](const std::string& x, const Channel&, Numbers numbers) {
         return StepFormula{call("resample", x, numbers)};
     }},
    {"am", "Demodulate AM", StepPreview::Spectra, band,
     [](const std::string& x, const Channel&, Numbers numbers) {
         return StepFormula{"abs(" + call("band", x, numbers) + ")"};
     }},
    {"fm", "Demodulate FM", StepPreview::Spectra, band,
     [](const std::string& x, const Channel&, Numbers numbers) {
         return StepFormula{"fm(" + call("band", x, numbers) + ")"};
     }},
    {"pm", "Demodulate phase", StepPreview::Spectra, band,
     [](const std::string& x, const Channel&, Numbers numbers) {
         return StepFormula{"pm(" + call("band", x, numbers) + ")"};
     }},
    {"speed", "Speed from tacho pulses", StepPreview::Course,
     [](const Channel&, Interval) { return ParameterList{field("pulses", "Pulses a turn", 1, "N")}; },
     [](const std::string& x, const Channel& channel, Numbers numbers) {
         return StepFormula{call("rpm", channel.source.complex ? "abs(" + x + ")" : x, numbers)};
     }},
}};

Channel applied(Backend& backend, const EverydayStep& step, Numbers numbers, const Channel& input,
                const Control& control) {
    const StepFormula formula = step.formula("x", input, numbers);
    Channel output =
        calculate(backend, formula.expression, {{"x", input}}, Precision::Single, control).channel.value();
    if (!formula.unit.empty())
        setUnit(output, formula.unit);
    return output;
}

PlotPane spectrumPaneOf(Backend& backend, const Channel& channel, const char* name,
                        const AnalysisSettings& settings, const Control& control) {
    PlotPane pane =
        spectrumPane(channel, computeCleanSpectrum(backend, channel, wholeOf(channel), settings, control));
    pane.traces.front().name = name;
    return pane;
}

/// Of a channel that changes slowly.
PlotPane coursePaneOf(const Channel& channel, double startSeconds) {
    std::vector<double> values(channel.sampleCount());
    BlockReader(channel.source).readValues(0, values);
    PlotTrace trace{.y = std::move(values), .colour = 1};
    for (size_t at = 0; at < trace.y.size(); ++at)
        trace.x.push_back(startSeconds + double(at) / channel.rateOrOne());
    return {{"Time", "s"}, {"Speed", channel.unit}, {std::move(trace)}};
}

/// What the step does to an impulse.
PlotPane responseOf(Backend& backend, const EverydayStep& step, Numbers numbers, const Channel& channel,
                    const Control& control) {
    std::vector<double> values(previewSamples * channel.source.parts());
    values[values.size() / 2] = 1;
    const Channel impulse{.name = "x",
                          .source = memorySource(values, channel.source.complex),
                          .rateHz = channel.rateHz,
                          .centerHz = channel.centerHz};
    const AnalysisSettings whole{.size = previewSamples, .window = {WindowKind::Rectangular}};
    PlotPane pane = spectrumPaneOf(backend, applied(backend, step, numbers, impulse, control), "Response",
                                   whole, control);
    std::vector<double>& gains = pane.traces.front().y;
    std::ranges::transform(gains, spectrumPaneOf(backend, impulse, "", whole, control).traces.front().y,
                           gains.begin(), std::minus());
    pane.y = {"Response", "dB", false, Interval{-100, 8}};
    return pane;
}

} // namespace

std::span<const EverydayStep> everydaySteps() {
    return steps;
}

Figure previewOf(Backend& backend, const EverydayStep& step, Numbers numbers, const Channel& channel,
                 SampleRange range, const Control& control) {
    // A copy, since a derived channel cannot be cut at its start.
    std::vector<double> values(std::min(range.count(), previewSamples) * channel.source.parts());
    BlockReader(channel.source).readValues(range.first, values);
    Channel before = channel;
    before.source = memorySource(values, channel.source.complex);
    before.overloads.clear();
    const Channel after = applied(backend, step, numbers, before, control);

    if (step.preview == StepPreview::Course)
        return {.panes = {coursePaneOf(after, double(range.first) / channel.rateOrOne())}};
    Figure figure;
    if (step.isFilter())
        figure.panes.push_back(responseOf(backend, step, numbers, channel, control));
    const AnalysisSettings settings{.size = 8192, .scale = Scale::Rms};
    figure.panes.push_back(spectrumPaneOf(backend, before, "Before", settings, control));
    PlotPane result = spectrumPaneOf(backend, after, "After", settings, control);
    result.traces.front().colour = 1;
    if (step.isFilter()) {
        figure.panes.back().traces.push_back(std::move(result.traces.front()));
        return figure;
    }
    figure.panes.back().title = "Before";
    result.title = "After";
    result.x.label = "Frequency afterwards";
    figure.panes.push_back(std::move(result));
    return figure;
}

} // namespace sidelobe
