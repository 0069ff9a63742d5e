#include "core/analyses/spectral/spectrum_results.h"
#include "core/spectra/decibels.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

namespace sidelobe {
namespace {

PlotAxis frequencyAxisOf(const Channel& channel) {
    return {"Frequency", frequencyUnit(channel)};
}

PlotAxis levelAxisOf(const Channel& channel, Scale scale) {
    return {"Level", levelUnit(channel, scale, true)};
}

std::vector<double> inDecibels(const Channel& channel, std::vector<double> levels, Scale scale) {
    const double zeroDb = referenceDb(channel, scale);
    for (double& level : levels)
        level = toDecibels(level, scale) - zeroDb;
    return levels;
}

PlotTrace traceOf(const std::string& name, const Channel& channel, const Spectrum& spectrum, int colour) {
    return {name, frequenciesOf(spectrum.resolution.axis),
            inDecibels(channel, spectrum.levels, spectrum.scale), colour};
}

std::string titleOf(const char* what, const Origin& origin, bool withChannel) {
    return fmt::format("{} of {}{}", what, toUtf8(origin.file.filename()),
                       withChannel ? ", " + channelText(origin.channel) : "");
}

} // namespace

std::string spanText(const Origin& origin) {
    const auto timeOf = [&](int64_t sample) {
        return quantityText(double(sample) / origin.channel.rateOrOne(), timeUnit(origin.channel), 6);
    };
    return fmt::format("{} to {}", timeOf(origin.range.first), timeOf(origin.range.end));
}

std::string spectrumSummary(const Origin& origin, const Spectrum& spectrum) {
    return fmt::format("{}, {}, {} of {} frame{}", spanText(origin),
                       resolutionText(spectrum.resolution, origin.settings, origin.channel),
                       setting("average").get(origin.settings), spectrum.averages,
                       spectrum.averages == 1 ? "" : "s");
}

std::string spectrogramSummary(const Origin& origin, const Spectrogram& spectrogram) {
    return fmt::format("{}, {}, {} frame{} pooled by {}", spanText(origin),
                       resolutionText(spectrogram.resolution, origin.settings, origin.channel),
                       spectrogram.frames, spectrogram.frames == 1 ? "" : "s",
                       setting("pool").get(origin.settings));
}

Figure spectrumPlot(std::span<const ChannelSpectrum> spectra, int64_t markedPeaks) {
    const auto& [firstOrigin, firstSpectrum] = spectra.front();
    PlotPane pane{frequencyAxisOf(firstOrigin.channel),
                  levelAxisOf(firstOrigin.channel, firstSpectrum.scale)};
    for (const auto& [origin, spectrum] : spectra) {
        const Channel& channel = origin.channel;
        const bool otherUnit = levelUnit(channel, spectrum.scale, true) != pane.y.unit;
        const std::string unit = otherUnit ? " (" + levelUnit(channel, spectrum.scale, true) + ")" : "";
        pane.traces.push_back(traceOf(channel.name + unit, channel, spectrum, int(pane.traces.size())));
    }
    for (const Peak& peak : findPeaks(firstSpectrum, markedPeaks)) {
        const double level = shownLevel(firstOrigin.channel, peak.level, firstSpectrum.scale, true);
        const std::string frequency =
            frequencyText(peak.frequencyHz, firstSpectrum.resolution.axis, firstOrigin.channel);
        pane.markers.push_back({peak.frequencyHz, level, fmt::format("{}\n{:.2f} dB", frequency, level)});
    }
    Figure plot{titleOf("Spectrum", firstOrigin, spectra.size() == 1),
                spectrumSummary(firstOrigin, firstSpectrum)};
    plot.panes.push_back(std::move(pane));
    return plot;
}

Figure spectrogramPlot(const Origin& origin, const Spectrogram& spectrogram) {
    const Channel& channel = origin.channel;
    const FrequencyAxis& axis = spectrogram.resolution.axis;
    Figure plot{titleOf("Spectrogram", origin, true), spectrogramSummary(origin, spectrogram)};
    plot.panes.push_back(
        {.x = {"Time", timeUnit(channel)},
         .y = frequencyAxisOf(channel),
         .image =
             PlotImage{.columns = spectrogram.columns,
                       .rows = spectrogram.rows,
                       .left = double(spectrogram.range.first) / channel.rateOrOne(),
                       .right = double(spectrogram.range.end) / channel.rateOrOne(),
                       .bottom = axis.at(-0.5),
                       .top = axis.at(double(axis.bins) - 0.5),
                       .values = inDecibels(channel, {spectrogram.levels.begin(), spectrogram.levels.end()},
                                            spectrogram.scale),
                       .colourBar = levelAxisOf(channel, spectrogram.scale)}});
    return plot;
}

Figure comparisonPlot(const Origin& origin, const Comparison& comparison) {
    const Channel& channel = origin.channel;
    const std::vector<double> frequencies = frequenciesOf(comparison.subject.resolution.axis);
    const double limit = comparison.check.limit;
    const PlotPane traces{frequencyAxisOf(channel),
                          levelAxisOf(channel, comparison.subject.scale),
                          {traceOf(comparison.referenceName, channel, comparison.reference, 1),
                           traceOf(comparison.subjectName, channel, comparison.subject, 0)}};
    const PlotPane difference{frequencyAxisOf(channel),
                              {"Difference", "dB"},
                              {{"Difference", frequencies, comparison.differenceDb}}};
    const PlotPane errors{frequencyAxisOf(channel),
                          {"Error", "", true},
                          {{"Error", frequencies, comparison.errors},
                           {"Limit", {frequencies.front(), frequencies.back()}, {limit, limit}, 1, true}}};
    return {titleOf("Comparison", origin, true),
            spectrumSummary(origin, comparison.subject) + "\n" +
                verdictOf(comparison, channel.rateHz.has_value()),
            {traces, difference, errors}};
}

} // namespace sidelobe
