#include "core/project/json_channels.h"

#include <set>

namespace sidelobe::json {

QJsonValue from(const std::optional<ChannelRef>& channel, const Workspace& workspace) {
    if (!channel)
        return {};
    if (const DerivedChannel* derived = workspace.derivedChannel(channel->file))
        return QJsonObject{{"derived", int(derived - workspace.derived.data())}};
    return QJsonObject{{"file", int(workspace.file(channel->file) - workspace.files.data())},
                       {"channel", channel->channel}};
}

std::optional<ChannelRef> toChannelRef(const QJsonValue& value, const Workspace& workspace) {
    if (const int place = value["derived"].toInt(-1); place >= 0 && place < std::ssize(workspace.derived))
        return ChannelRef{workspace.derived[place].id};
    const ChannelRef channel{value["file"].toInt(-1), value["channel"].toInt()};
    return workspace.file(channel.file) && channel.channel >= 0 ? std::optional(channel) : std::nullopt;
}

QJsonArray inputsOf(const Workspace& workspace) {
    QJsonArray list;
    for (const NamedInput& input : workspace.inputs) {
        QJsonObject object = from(input.channel, workspace).toObject();
        object["name"] = from(input.name);
        object["name_in_file"] = from(input.nameInFile);
        list.append(object);
    }
    return list;
}

QJsonArray derivedOf(const Workspace& workspace) {
    QJsonArray list;
    for (const DerivedChannel& channel : workspace.derived)
        list.append(QJsonObject{{"name", from(channel.name)},
                                {"expression", from(channel.expression)},
                                {"annotations", from(channel.annotations)}});
    return list;
}

void readDerived(const QJsonValue& inputs, const QJsonValue& derived, Workspace& workspace) {
    std::set<std::string> names;
    const auto nameOf = [&names](const QJsonValue& value) {
        std::string name = toText(value["name"]);
        if (name.empty() || !names.insert(name).second)
            throw Error(ErrorKind::Usage, "Each input and derived channel needs a name of its own, but \"" +
                                              name + "\" is empty or is used twice.");
        return name;
    };
    for (const QJsonValue input : inputs.toArray())
        if (const std::optional<ChannelRef> channel = toChannelRef(input, workspace))
            workspace.inputs.push_back({nameOf(input), *channel, toText(input["name_in_file"])});
    for (const QJsonValue channel : derived.toArray())
        workspace.derived.push_back({workspace.unusedId(), nameOf(channel), toText(channel["expression"]),
                                     toAnnotations(channel["annotations"])});
}

QJsonObject crossOf(const Workspace& workspace) {
    const CrossChoice& cross = workspace.cross;
    return {{"input", from(cross.input, workspace)},
            {"output", from(cross.output, workspace)},
            {"view", crossViewNames.at(size_t(cross.view))},
            {"max_lag_s", from(cross.maxLagSeconds)},
            {"auto_frames", cross.choosesFrames}};
}

CrossChoice toCrossChoice(const QJsonValue& value, const Workspace& workspace) {
    CrossChoice cross{toChannelRef(value["input"], workspace), toChannelRef(value["output"], workspace)};
    for (size_t view = 0; view < crossViewNames.size(); ++view)
        if (value["view"] == crossViewNames[view])
            cross.view = CrossView(view);
    if (value["max_lag_s"].toDouble() > 0)
        cross.maxLagSeconds = value["max_lag_s"].toDouble();
    // A workspace that does not say keeps frames that its user has set.
    const AnalysisSettings& settings = workspace.settings.analysis;
    cross.choosesFrames = value["auto_frames"].toBool(settings.size == AnalysisSettings().size &&
                                                      !settings.rbwHz && settings.window == Window());
    return cross;
}

} // namespace sidelobe::json
