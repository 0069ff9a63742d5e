#include "core/project/derived.h"

#include "core/base/unit_factor.h"
#include "core/io/calibration.h"
#include "core/project/shifts.h"

#include <algorithm>

namespace sidelobe {

std::vector<int> derivationOrder(const Workspace& workspace) {
    std::vector<int> ids(workspace.derived.size());
    std::ranges::transform(workspace.derived, ids.begin(), &DerivedChannel::id);
    ids = withSources(workspace, ids);
    std::erase_if(ids, [&](int id) { return workspace.file(id) != nullptr; });
    return ids;
}

std::optional<Derivation> derivationOf(const Workspace& workspace, const DerivedChannel& channel,
                                       const OpenRecordings& recordings) {
    refuseCircle(workspace, channel);
    Derivation derivation{channel.name, channel.expression};
    for (const std::string& name : namesIn(channel.expression)) {
        const auto input = std::ranges::find(workspace.inputs, name, &NamedInput::name);
        const auto derived = std::ranges::find(workspace.derived, name, &DerivedChannel::name);
        const bool ofFile = input != workspace.inputs.end();
        // The calculator says what is wrong with any other name, and where.
        if (!ofFile && derived == workspace.derived.end())
            continue;
        const auto open = recordings.find(ofFile ? input->channel.file : derived->id);
        if (open == recordings.end())
            return std::nullopt;
        const std::optional<int> place = ofFile ? placeOf(*input, *open->second) : 0;
        if (!place)
            throw Error(ErrorKind::InputOutput, toUtf8(open->second->path) + " has no channel \"" +
                                                    (input->nameInFile.empty() ? name : input->nameInFile) +
                                                    "\".");
        derivation.inputs[name] = {open->second, *place};
        derivation.shifts[name] = shiftOf(workspace, open->first);
    }
    derivation.unit = channel.unit;
    return derivation;
}

NamedChannels operandsOf(std::string_view expression, const NamedChannels& channels,
                         const std::map<std::string, double>& shifts) {
    NamedChannels operands = channels;
    std::vector<ShiftedChannel> named;
    for (const std::string& name : namesIn(expression))
        if (operands.contains(name))
            named.push_back({&operands.at(name), shifts.at(name)});
    meetAsShifted(named);
    return operands;
}

void setUnit(Channel& channel, const std::string& unit) {
    if (channel.unit == unit)
        return;
    channel.fullScale.reset();
    channel.reference.reset();
    calibrate(channel, {.unit = unit, .reference = unitFactor(unit, "Pa") ? "dBSPL" : ""});
}

Recording derive(Backend& backend, const Derivation& derivation, Precision precision,
                 const Control& control) {
    Recording recording{.format = "Derived", .notes = {derivation.name + " = " + derivation.expression}};
    NamedChannels names;
    for (const std::string& name : namesIn(derivation.expression)) {
        if (!derivation.inputs.contains(name))
            continue;
        const auto& [source, place] = derivation.inputs.at(name);
        if (names.empty())
            recording.path = source->path;
        names[name] = source->channels.at(place);
        for (const Path& file : source->files)
            if (std::ranges::find(recording.files, file) == recording.files.end())
                recording.files.push_back(file);
    }
    Calculated result =
        calculate(backend, derivation.expression, operandsOf(derivation.expression, names, derivation.shifts),
                  precision, control);
    if (!result.channel)
        throw Error(ErrorKind::Usage, "The expression gives a number, not a channel.");
    recording.channels.push_back(std::move(*result.channel));
    recording.channels[0].name = derivation.name;
    if (!derivation.unit.empty())
        setUnit(recording.channels[0], derivation.unit);
    recording.warnings = result.report.warnings;
    return recording;
}

std::vector<DerivedResult> deriveAll(Backend& backend, const Workspace& workspace, OpenRecordings files,
                                     const Control& control) {
    std::vector<DerivedResult> results(workspace.derived.size());
    const auto count = double(results.size());
    double done = 0;
    for (const int id : derivationOrder(workspace)) {
        const DerivedChannel& channel = *workspace.derivedChannel(id);
        DerivedResult& result = results[&channel - workspace.derived.data()];
        result.id = id;
        try {
            const std::optional<Derivation> derivation = derivationOf(workspace, channel, files);
            if (!derivation)
                throw Error(ErrorKind::InputOutput, "One of the channels that it is made from is missing.");
            result.recording = std::make_shared<const Recording>(
                derive(backend, *derivation, workspace.settings.analysis.precision,
                       control.part(done / count, (done + 1) / count)));
            files[id] = result.recording;
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::GpuUnusable)
                throw;
            result.problem = error.what();
        }
        ++done;
    }
    return results;
}

} // namespace sidelobe
