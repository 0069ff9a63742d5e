#include "ui/panes/plot_numbers.h"

#include "core/analyses/run.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/io/export/output_path.h"
#include "core/io/export/selection_export.h"
#include "core/present/result_table.h"
#include "core/project/shifts.h"
#include "core/spectra/gaps.h"
#include "core/spectra/large_offset.h"
#include "ui/format.h"
#include "ui/session/navigation.h"
#include "ui/session/picture_model.h"
#include "ui/session/scan_store.h"
#include "ui/session/spectrum_model.h"

#include <fmt/core.h>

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

/// A trace, with its spectra if those are complete.
struct Wanted {
    Origin origin;
    std::shared_ptr<const Spectra> spectra;
};

/// The leading channel's trace, its holds, and those of the other channels.
std::vector<Wanted> tracesOf(const PaneModel& model) {
    const Session& session = model.session();
    const auto wantedOf = [&](const ShownChannel& shown) {
        const Origin origin{session.library().recording(shown.place.file)->path, *shown.channel,
                            session.selectedRange(shown.place), model.analysis()};
        const auto scan = session.scans().scanOf(
            {shown.channel, origin.range, scanSettings(origin.settings, origin.channel.source.complex)},
            origin.settings.average != Pool::Mean || static_cast<const SpectrumModel&>(model).needsHolds());
        return Wanted{origin,
                      scan && scan->complete() && scan->spectra()->hasMean() ? scan->spectra() : nullptr};
    };
    std::vector<Wanted> traces{wantedOf(*model.lead())};
    if (model.channels().size() > 1)
        traces[0].origin.channel.name = model.lead()->name;
    for (const Pool pool : {Pool::Mean, Pool::Max, Pool::Min}) {
        if (pool == model.analysis().average || model.pane().kind != PaneKind::Spectrum ||
            !model.display().extraTraces.at(size_t(pool)))
            continue;
        Origin& hold = traces.emplace_back(Wanted(traces.front())).origin;
        hold.settings.average = pool;
        hold.channel.name += " " + setting("average").get(hold.settings);
    }
    for (const ShownChannel& shown : model.channels())
        if (&shown != model.lead() && comparable(*shown.channel, *model.lead()->channel))
            traces.emplace_back(wantedOf(shown)).origin.channel.name = shown.name;
    return traces;
}

Calculation spectraCalculation(const PaneModel& model, bool decibels) {
    const Session& session = model.session();
    const bool isSpectrum = model.pane().kind == PaneKind::Spectrum;
    return [wanted = tracesOf(model), traces = static_cast<const SpectrumModel&>(model).traces(), decibels,
            frozen = isSpectrum && session.workspace().reference,
            &backend = session.backend()](Warnings& warnings, const Control& control) {
        const bool atHand = traces->current && !traces->empty();
        std::vector<ChannelSpectrum> spectra;
        for (const Wanted& trace : wanted) {
            const Origin& selected = trace.origin;
            const std::shared_ptr<const Spectra>& known = trace.spectra;
            // What is on screen can still be exported once its file has gone.
            const Origin origin =
                known && known->resolution.size == selected.range.count() ? selected : trimmed(selected);
            const auto axis = [&] {
                return known ? known->resolution.axis
                             : frame(origin.channel, origin.range, origin.settings).resolution.axis;
            };
            if (!spectra.empty() &&
                (origin.range.count() == 0 || axis() != spectra[0].spectrum.resolution.axis))
                warnings.push_back("\"" + origin.channel.name +
                                   "\" has other frequencies, and was left out. Export it by itself.");
            else if (known)
                spectra.push_back(
                    {origin, spectrumOf(*known, origin.settings.average, origin.settings.scale)});
            else
                spectra.push_back({origin, computeCleanSpectrum(backend, origin.channel, origin.range,
                                                                origin.settings, control)});
        }
        SideBySide tables(spectra.size());
        for (auto& [origin, spectrum] : spectra) {
            origin.settings.precision = spectrum.resolution.precision;
            tables.add(origin.channel.name, spectrumTable(origin, spectrum, decibels));
        }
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

Calculation spectrogramCalculation(const PaneModel& model, bool decibels) {
    return [shown = originOf(model), decibels, &backend = model.session().backend()](Warnings&,
                                                                                     const Control& control) {
        const Scope scope{.file = shown.file,
                          .channels = {&shown.channel, 1},
                          .selection = selectionOf(shown.channel, shown.range)};
        const Request request{"spectrogram",
                              parametersOf(shown.settings, analysisNamed("spectrogram").settings)};
        return exportedTable(run(backend, scope, request, control), request.name, decibels);
    };
}

} // namespace

Properties definitionsOf(const Session& session, int id) {
    Properties definitions;
    for (const int source : withSources(session.workspace(), {id}))
        if (const DerivedChannel* derived = session.workspace().derivedChannel(source))
            definitions.emplace_back("derived", derived->name + " = " + derived->expression +
                                                    (derived->unit.empty() ? "" : ", in " + derived->unit));
    const ChannelPointer channel = session.library().channel({id});
    for (const int source : withSources(session.workspace(), {id}))
        if (const FileEntry* file = session.workspace().file(source);
            file != nullptr && file->shiftSeconds != 0 && channel && joinsShiftedFiles(*channel))
            definitions.emplace_back(
                "shifted", fmt::format("{} by {} s", toUtf8(file->path.filename()), file->shiftSeconds));
    return definitions;
}

Origin originOf(const PaneModel& model) {
    const Session& session = model.session();
    const ShownChannel& lead = *model.lead();
    const Channel& channel = *lead.channel;
    SampleRange range = session.selectedRange(lead.place);
    const auto* pictures = dynamic_cast<const PictureModel*>(&model);
    if (pictures != nullptr || model.pane().kind == PaneKind::Waveform) {
        const Interval seconds = shownRange(session, timeAxis(session, &model));
        const auto sampleAt = [&](double time) {
            return std::llround((time - lead.startSeconds) * channel.rateOrOne());
        };
        const int64_t count = std::max<int64_t>(1, channel.sampleCount());
        range.first = std::clamp<int64_t>(sampleAt(seconds.low), 0, count - 1);
        range.end = std::clamp<int64_t>(sampleAt(seconds.high), range.first + 1, count);
    }
    return {session.library().recording(lead.place.file)->path, channel, range,
            pictures != nullptr ? pictures->shownAnalysis() : model.analysis()};
}

std::vector<ShownChannel> channelsInStep(const PaneModel& model) {
    const ShownChannel& lead = *model.lead();
    std::vector<ShownChannel> channels{lead};
    std::ranges::copy_if(model.channels(), std::back_inserter(channels), [&](const ShownChannel& shown) {
        const Channel& main = *lead.channel;
        const Channel& other = *shown.channel;
        return model.pane().kind != PaneKind::Spectrogram && &shown != &lead &&
               shown.place.file == lead.place.file && other.rateHz == main.rateHz &&
               other.centerHz == main.centerHz && other.start == main.start &&
               other.source.complex == main.source.complex && other.sampleCount() == main.sampleCount();
    });
    return channels;
}

std::function<Warnings(const Control&)> numbersExport(const PaneModel& model, const Path& path,
                                                      bool decibels) {
    const Session& session = model.session();
    const int file = model.lead()->place.file;
    if (showsSamples(model.pane())) {
        std::vector<Channel> channels;
        for (const ShownChannel& shown : channelsInStep(model))
            channels.push_back(*shown.channel);
        return [write = samplesExport(session, file, channels, originOf(model).range, path),
                all = channels.size() == model.channels().size()](const Control& control) {
            Warnings warnings = write(control);
            if (!all)
                warnings.emplace_back("The channels of other files, rates or start times were left out.");
            return warnings;
        };
    }
    const Calculation calculate = model.pane().kind == PaneKind::Spectrogram
                                      ? spectrogramCalculation(model, decibels)
                                      : spectraCalculation(model, decibels);
    return [calculate, path, options = fileBehind(session.workspace(), file)->options,
            definitions = definitionsOf(session, file), inputs = inputsOf(session)](const Control& control) {
        requireExtension(path, {"csv", "npy", "xlsx"});
        Warnings warnings;
        Numbers table = calculate(warnings, control);
        for (const auto& [name, value] : options)
            table.properties.emplace_back("file option " + name, value);
        table.properties.insert(table.properties.end(), definitions.begin(), definitions.end());
        writeNumbers(path, table, inputs, control);
        return warnings;
    };
}

std::function<Warnings(const Control&)> samplesExport(const Session& session, int file,
                                                      std::vector<Channel> channels, SampleRange range,
                                                      const Path& path) {
    return [opened = session.library().recording(file), channels = std::move(channels),
            own = session.workspace().annotationsOf(file), range, path](const Control& control) {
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
