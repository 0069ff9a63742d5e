#include "core/analyses/spectral/spectrum_results.h"
#include "core/base/version.h"
#include "core/io/export/shown_path.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

std::string exact(double number) {
    return fmt::format("{}", number);
}

std::string headerOf(const std::string& name, const std::string& unit) {
    return fmt::format("{} ({})", name, unit);
}

/// Adds what a later column does differently.
void addDifferences(Properties& properties, const Properties& first, const Properties& later, size_t column) {
    for (const auto& property : later)
        if (std::ranges::find(first, property) == first.end())
            properties.emplace_back(fmt::format("{} of trace {}", property.first, column + 1),
                                    property.second);
}

} // namespace

Properties propertiesOf(const Origin& origin, const Resolution& resolution, const Report& report,
                        bool decibels) {
    const Channel& channel = origin.channel;
    Properties properties{{"program", fmt::format("Sidelobe {}", version())},
                          {"file", shownPath(origin.file)},
                          {"channel", channel.name},
                          {"sample_rate", channel.rateHz ? exact(*channel.rateHz) : "unknown"},
                          {"center_frequency", exact(resolution.axis.centerHz)},
                          {"start", exact(double(origin.range.first) / channel.rateOrOne())},
                          {"end", exact(double(origin.range.end) / channel.rateOrOne())},
                          {"size", std::to_string(resolution.size)},
                          {"rbw", exact(resolution.rbwHz)}};
    for (const char* name : {"window", "overlap", "detrend", "scale", "precision"})
        properties.emplace_back(name, setting(name).get(origin.settings));
    properties.emplace_back("unit", levelUnit(channel, origin.settings.scale, decibels));
    if (channel.reference)
        properties.emplace_back("db_reference_rms", exact(channel.reference->rms));
    properties.emplace_back("backend", report.backend);
    for (const std::string& warning : report.warnings)
        properties.emplace_back("warning", warning);
    return properties;
}

Properties propertiesOf(const Origin& origin, const Spectrum& spectrum, bool decibels) {
    Properties properties = propertiesOf(origin, spectrum.resolution, spectrum.report, decibels);
    properties.emplace_back("average", setting("average").get(origin.settings));
    properties.emplace_back("averages", std::to_string(spectrum.averages));
    return properties;
}

Json originJson(const Origin& origin, const std::optional<Resolution>& resolution, bool decibels) {
    const Channel& channel = origin.channel;
    Json json = Json::object({{"file", toUtf8(origin.file)},
                              {"channel", channel.name},
                              {"sample_rate", channel.rateHz},
                              {"center_frequency", channel.centerHz},
                              {"start", double(origin.range.first) / channel.rateOrOne()},
                              {"end", double(origin.range.end) / channel.rateOrOne()}});
    if (!resolution)
        return json;
    json.update(Json::object({{"size", resolution->size},
                              {"hop", resolution->hop},
                              {"overlap", origin.settings.overlap},
                              {"bins", resolution->axis.bins},
                              {"rbw", resolution->rbwHz}}));
    for (const char* name : {"window", "detrend", "scale", "precision"})
        json.set(name, setting(name).get(origin.settings));
    json.set("level_unit", levelUnit(channel, origin.settings.scale, decibels));
    return json;
}

std::vector<double> frequenciesOf(const FrequencyAxis& axis) {
    std::vector<double> frequencies(axis.bins);
    for (int64_t bin = 0; bin < axis.bins; ++bin)
        frequencies[bin] = axis.at(double(bin));
    return frequencies;
}

Table spectrumTable(std::span<const ChannelSpectrum> spectra, bool decibels) {
    const auto& [firstOrigin, firstSpectrum] = spectra.front();
    const FrequencyAxis& axis = firstSpectrum.resolution.axis;
    const Properties first = propertiesOf(firstOrigin, firstSpectrum, decibels);
    Table table{.properties = first,
                .axisHeader = headerOf("frequency", frequencyUnit(firstOrigin.channel)),
                .axis = frequenciesOf(axis),
                .values = std::vector<double>(axis.bins * spectra.size())};
    for (size_t column = 0; column < spectra.size(); ++column) {
        const auto& [origin, spectrum] = spectra[column];
        if (spectrum.resolution.axis != axis)
            throw Error(
                ErrorKind::Usage,
                fmt::format("The spectra of \"{}\" and \"{}\" have different frequencies, so they cannot "
                            "share a table. Write them one at a time.",
                            firstOrigin.channel.name, origin.channel.name));
        addDifferences(table.properties, first, propertiesOf(origin, spectrum, decibels), column);
        table.headers.push_back(
            headerOf(origin.channel.name, levelUnit(origin.channel, spectrum.scale, decibels)));
        for (int64_t bin = 0; bin < axis.bins; ++bin)
            table.values[bin * spectra.size() + column] =
                shownLevel(origin.channel, spectrum.levels[bin], spectrum.scale, decibels);
    }
    return table;
}

Table spectrogramTable(const Origin& origin, const Spectrogram& spectrogram, bool decibels) {
    const Channel& channel = origin.channel;
    Table table{.properties = propertiesOf(origin, spectrogram.resolution, spectrogram.report, decibels),
                .axisHeader =
                    fmt::format("time ({}) by frequency ({})", timeUnit(channel), frequencyUnit(channel)),
                .values = {spectrogram.levels.begin(), spectrogram.levels.end()},
                .axisInNpy = false};
    table.properties.emplace_back("pool", setting("pool").get(origin.settings));
    table.properties.emplace_back("frames", std::to_string(spectrogram.frames));

    const double columnSamples = double(spectrogram.range.count()) / double(spectrogram.columns);
    for (int64_t column = 0; column < spectrogram.columns; ++column)
        table.axis.push_back((double(spectrogram.range.first) + (double(column) + 0.5) * columnSamples) /
                             channel.rateOrOne());
    const FrequencyAxis& axis = spectrogram.resolution.axis;
    const double rowBins = double(axis.bins) / double(spectrogram.rows);
    for (int64_t row = 0; row < spectrogram.rows; ++row)
        table.headers.push_back(exact(axis.at((double(row) + 0.5) * rowBins - 0.5)));
    for (double& value : table.values)
        value = shownLevel(origin.channel, value, spectrogram.scale, decibels);
    return table;
}

Table comparisonTable(const Origin& origin, const Comparison& comparison, bool decibels) {
    const Spectrum& subject = comparison.subject;
    const std::string unit = levelUnit(origin.channel, subject.scale, decibels);
    Table table{.properties = propertiesOf(origin, subject, decibels),
                .axisHeader = headerOf("frequency", frequencyUnit(origin.channel)),
                .axis = frequenciesOf(subject.resolution.axis),
                .headers = {headerOf(comparison.subjectName, unit), headerOf(comparison.referenceName, unit),
                            "difference (dB)", "error"}};
    table.properties.emplace_back("limit", exact(comparison.check.limit));
    table.properties.emplace_back("verdict", verdictOf(comparison, origin.channel.rateHz.has_value()));
    for (size_t bin = 0; bin < table.axis.size(); ++bin)
        table.values.insert(
            table.values.end(),
            {shownLevel(origin.channel, subject.levels[bin], subject.scale, decibels),
             shownLevel(origin.channel, comparison.reference.levels[bin], subject.scale, decibels),
             comparison.differenceDb[bin], comparison.errors[bin]});
    return table;
}

} // namespace sidelobe
