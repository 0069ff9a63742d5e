#include "ui/panes/plot_numbers.h"

#include "core/analyses/run.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/io/export/output_path.h"
#include "core/io/export/selection_export.h"
#include "core/present/result_table.h"
#include "core/spectra/gaps.h"
#include "ui/format.h"
#include "ui/session/annotations.h"
#include "ui/session/navigation.h"
#include "ui/session/spectrum_model.h"

namespace sidelobe::ui {
namespace {

using Numbers = sidelobe::Table;
using Calculation = std::function<Numbers(Warnings&, const Control&)>;

std::string settingsJson(const Numbers& table) {
    Json settings = Json::object();
    for (const auto& [name, value] : table.properties) {
        std::string lines = settings[name].textOr();
        settings.set(name, lines.append(lines.empty() ? "" : "\n").append(value));
    }
    Json json = Json::object({{"format", "sidelobe-settings"}, {"version", 1}, {"settings", settings}});
    Json columns = Json::array();
    if (table.axisInNpy)
        columns.push(table.axisHeader);
    for (const std::string& header : table.headers)
        columns.push(table.axisInNpy ? Json(header) : Json(parseNumber(header)));
    json.set("columns", std::move(columns));
    if (!table.axisInNpy) {
        json.set("rows", table.axis);
        json.set("axes", table.axisHeader);
    }
    return json.dump();
}

/// With the samples that the plots analyse. It reads the file, so it belongs in a job.
Origin trimmed(Origin origin) {
    origin.range =
        rangeToFrame(origin.channel, origin.range, frameSizeFor(origin.settings, origin.channel.rateOrOne()));
    return origin;
}

/// The holds and the overlays that are drawn beside the main trace.
std::vector<Origin> furtherOrigins(const Session& session, const Origin& main) {
    const Workspace& workspace = session.workspace();
    std::vector<Origin> origins;
    for (const Pool pool : {Pool::Mean, Pool::Max, Pool::Min}) {
        if (pool == main.settings.average || !session.display().extraTraces.at(size_t(pool)))
            continue;
        Origin& hold = origins.emplace_back(main);
        hold.settings.average = pool;
        hold.channel.name += " " + setting("average").get(hold.settings);
    }
    for (const ChannelRef overlay : workspace.overlays) {
        const ChannelPointer channel = session.library().channel(overlay);
        if (!channel || overlay == *workspace.active || !comparable(*channel, main.channel))
            continue;
        origins.push_back({session.library().recording(overlay.file)->path, *channel,
                           session.selectedRange(*channel), main.settings});
        origins.back().channel.name = nameOf(session, overlay);
    }
    return origins;
}

Calculation spectraCalculation(Session& session, bool decibels) {
    const Origin main = originOf(session, PlotKind::Spectrum);
    return [main, further = furtherOrigins(session, main), traces = session.spectra().traces(), decibels,
            frozen = bool(session.workspace().reference),
            &backend = session.backend()](Warnings& warnings, const Control& control) {
        const auto compute = [&](const Origin& origin) {
            return computeSpectrum(backend, origin.channel, origin.range, origin.settings, control);
        };
        const bool atHand = traces->current && !traces->empty();
        // What is on screen can still be exported once its file has gone.
        const bool untrimmed = atHand && traces->spectrum.resolution.size == main.range.count();
        const Origin first = untrimmed ? main : trimmed(main);
        std::vector<ChannelSpectrum> spectra{{first, atHand ? traces->spectrum : compute(first)}};
        for (const Origin& selected : further) {
            const Origin origin = trimmed(selected);
            if (origin.range.count() > 0 &&
                frame(origin.channel, origin.range, origin.settings).resolution.axis ==
                    spectra[0].spectrum.resolution.axis)
                spectra.push_back({origin, compute(origin)});
            else
                warnings.push_back("\"" + origin.channel.name +
                                   "\" has other frequencies, and was left out. Export it by itself.");
        }
        SideBySide tables(spectra.size());
        for (const auto& [origin, spectrum] : spectra)
            tables.add(origin.channel.name, spectrumTable(origin, spectrum, decibels));
        Numbers table = std::move(tables).finish();
        if (atHand && traces->difference) {
            table.headers = {traces->difference->name + " (dB)"};
            table.values.assign(traces->difference->levelsDb.begin(), traces->difference->levelsDb.end());
            std::erase_if(table.properties, [](const auto& entry) { return entry.first == "unit"; });
            warnings.clear();
        } else if (frozen) {
            warnings.emplace_back("The frozen reference was left out.");
        }
        return table;
    };
}

Calculation spectrogramCalculation(Session& session, bool decibels) {
    return [shown = originOf(session, PlotKind::Spectrogram), decibels,
            &backend = session.backend()](Warnings&, const Control& control) {
        const Scope scope{.file = shown.file,
                          .channels = {&shown.channel, 1},
                          .selection = selectionOf(shown.channel, shown.range)};
        const Request request{"spectrogram",
                              parametersOf(shown.settings, analysisNamed("spectrogram").settings)};
        return exportedTable(run(backend, scope, request, control), request.name, decibels);
    };
}

} // namespace

QString plotName(PlotKind kind) {
    return std::array{"waveform", "spectrogram", "spectrum"}.at(size_t(kind));
}

Properties definitionsOf(const Session& session, int id) {
    Properties definitions;
    for (const int source : withSources(session.workspace(), {id}))
        if (const DerivedChannel* derived = session.workspace().derivedChannel(source))
            definitions.emplace_back("derived", derived->name + " = " + derived->expression);
    return definitions;
}

Origin originOf(const Session& session, PlotKind kind) {
    const Channel& channel = *session.activeChannel();
    SampleRange range = session.selectedRange(channel);
    if (kind != PlotKind::Spectrum) {
        const Interval seconds = shownRange(session, Dimension::Time);
        const int64_t count = channel.sampleCount();
        range.first = std::clamp<int64_t>(std::llround(seconds.low * channel.rateOrOne()), 0, count - 1);
        range.end =
            std::clamp<int64_t>(std::llround(seconds.high * channel.rateOrOne()), range.first + 1, count);
    }
    return {session.activeFile()->path, channel, range, session.analysis()};
}

std::function<Warnings(const Control&)> numbersExport(Session& session, PlotKind kind, const Path& path,
                                                      bool decibels) {
    if (kind == PlotKind::Waveform)
        return samplesExport(session, originOf(session, kind).range, false, path);
    const Calculation calculate = kind == PlotKind::Spectrum ? spectraCalculation(session, decibels)
                                                             : spectrogramCalculation(session, decibels);
    return [calculate, path, options = session.activeFile()->options,
            definitions = definitionsOf(session, session.workspace().active->file),
            inputs = inputsOf(session)](const Control& control) {
        requireExtension(path, {"csv", "npy"});
        Warnings warnings;
        Numbers table = calculate(warnings, control);
        for (const auto& [name, value] : options)
            table.properties.emplace_back("file option " + name, value);
        table.properties.insert(table.properties.end(), definitions.begin(), definitions.end());
        writeNumbers(path, table, inputs, control);
        return warnings;
    };
}

std::function<Warnings(const Control&)> samplesExport(const Session& session, SampleRange range,
                                                      bool allChannels, const Path& path) {
    return [opened = session.activeRecording(), active = session.activeChannel(),
            own = ownAnnotations(session), range, allChannels, path](const Control& control) {
        const std::vector<Channel> channels = allChannels ? opened->channels : std::vector{*active};
        return exportSelection(path, *opened, channels, range.first, range.count(), control, own);
    };
}

void writeNumbers(const Path& path, const Numbers& table, std::span<const Path> inputs,
                  const Control& control) {
    std::optional<OutputFile> settings;
    if (extensionOf(path) == "npy") {
        const Path beside = Path(path) += ".json";
        refuseToOverwrite(beside, inputs);
        settings.emplace(beside);
        settings->write(settingsJson(table));
    }
    writeTable(path, table, control);
    if (settings)
        settings->commit();
}

} // namespace sidelobe::ui
