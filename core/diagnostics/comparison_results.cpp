#include "core/diagnostics/comparison_results.h"

#include "core/analyses/spectral/spectrum_results.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <utility>

namespace sidelobe {

Table comparisonTable(const Origin& origin, const Comparison& comparison, bool decibels) {
    const std::string unit = levelUnit(origin.channel, comparison.subject.scale, decibels);
    Table table = spectrumTable(origin, comparison.subject, decibels);
    const std::vector<double> subject = std::exchange(table.values, {});
    const std::vector<double> reference = spectrumTable(origin, comparison.reference, decibels).values;
    table.headers = {fmt::format("{} ({})", comparison.subjectName, unit),
                     fmt::format("{} ({})", comparison.referenceName, unit), "difference (dB)", "error"};
    table.properties.emplace_back("limit", fmt::format("{}", comparison.check.limit));
    table.properties.emplace_back("verdict", verdictOf(comparison, origin.channel.rateHz.has_value()));
    for (size_t bin = 0; bin < table.axis.size(); ++bin)
        table.values.insert(table.values.end(), {subject[bin], reference[bin], comparison.differenceDb[bin],
                                                 comparison.errors[bin]});
    return table;
}

Figure comparisonPlot(const Origin& origin, const Comparison& comparison) {
    const Channel& channel = origin.channel;
    PlotPane traces = spectrumPane(channel, comparison.reference);
    traces.traces.push_back(spectrumPane(channel, comparison.subject).traces.front());
    traces.traces[0].name = comparison.referenceName;
    traces.traces[0].colour = 1;
    traces.traces[1].name = comparison.subjectName;

    const std::vector<double>& frequencies = traces.traces[1].x;
    const double limit = comparison.check.limit;
    const PlotPane difference{
        traces.x, {"Difference", "dB"}, {{"Difference", frequencies, comparison.differenceDb}}};
    const PlotPane errors{traces.x,
                          {"Error", "", true},
                          {{"Error", frequencies, comparison.errors},
                           {"Limit", {frequencies.front(), frequencies.back()}, {limit, limit}, 1, true}}};
    return {fmt::format("Comparison of {}, {}", toUtf8(origin.file.filename()), channelText(channel)),
            spectrumSummary(origin, comparison.subject) + "\n" +
                verdictOf(comparison, channel.rateHz.has_value()),
            {traces, difference, errors}};
}

} // namespace sidelobe
