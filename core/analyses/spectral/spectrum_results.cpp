#include "core/analyses/spectral/spectrum_results.h"

#include "core/spectra/decibels.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

namespace sidelobe {

namespace {

std::vector<double> levelsOf(const Channel& channel, const Spectrum& spectrum, bool decibels) {
    std::vector<double> levels = spectrum.levels;
    const double zeroDb = referenceDb(channel, spectrum.scale);
    for (size_t bin = 0; decibels && bin < levels.size(); ++bin)
        levels[bin] = toDecibels(levels[bin], spectrum.scale) - zeroDb;
    return levels;
}

} // namespace

std::vector<double> frequenciesOf(const FrequencyAxis& axis) {
    std::vector<double> frequencies(axis.bins);
    for (int64_t bin = 0; bin < axis.bins; ++bin)
        frequencies[bin] = axis.at(double(bin));
    return frequencies;
}

Table spectrumTable(const Origin& origin, const Spectrum& spectrum, bool decibels) {
    const Channel& channel = origin.channel;
    Table table{
        .properties = propertiesOf(origin, spectrum.resolution, spectrum.report, decibels),
        .axisHeader = fmt::format("frequency ({})", frequencyUnit(channel)),
        .axis = frequenciesOf(spectrum.resolution.axis),
        .headers = {fmt::format("{} ({})", channel.name, levelUnit(channel, spectrum.scale, decibels))},
        .values = levelsOf(channel, spectrum, decibels)};
    table.properties.emplace_back("average", setting("average").get(origin.settings));
    table.properties.emplace_back("averages", std::to_string(spectrum.averages));
    return table;
}

std::string spectrumSummary(const Origin& origin, const Spectrum& spectrum) {
    return fmt::format("{}, {}, {} of {} frame{}", spanText(origin),
                       resolutionText(spectrum.resolution, origin.settings, origin.channel),
                       setting("average").get(origin.settings), spectrum.averages,
                       spectrum.averages == 1 ? "" : "s");
}

PlotPane spectrumPane(const Channel& channel, const Spectrum& spectrum) {
    return {{"Frequency", frequencyUnit(channel)},
            {"Level", levelUnit(channel, spectrum.scale, true)},
            {{channel.name, frequenciesOf(spectrum.resolution.axis), levelsOf(channel, spectrum, true)}}};
}

} // namespace sidelobe
