#include "core/project/json_channels.h"

#include "core/project/channel_words.h"

#include <set>
#include <utility>

namespace sidelobe::json {
namespace {

int toIndex(const Json& value, int otherwise) {
    const int64_t index = value.integerOr(otherwise);
    return std::in_range<int>(index) ? int(index) : otherwise;
}

} // namespace

Json from(const std::optional<ChannelRef>& channel, const Workspace& workspace) {
    if (!channel)
        return {};
    if (const DerivedChannel* derived = workspace.derivedChannel(channel->file))
        return Json::object({{"derived", int(derived - workspace.derived.data())}});
    return Json::object({{"file", int(workspace.file(channel->file) - workspace.files.data())},
                         {"channel", channel->channel}});
}

std::optional<ChannelRef> toChannelRef(const Json& value, const Workspace& workspace) {
    if (const int place = toIndex(value["derived"], -1); place >= 0 && place < std::ssize(workspace.derived))
        return ChannelRef{workspace.derived[place].id};
    const ChannelRef channel{toIndex(value["file"], -1), toIndex(value["channel"], 0)};
    return workspace.file(channel.file) && channel.channel >= 0 ? std::optional(channel) : std::nullopt;
}

Json inputsOf(const Workspace& workspace) {
    Json list = Json::array();
    for (const NamedInput& input : workspace.inputs) {
        Json object = from(input.channel, workspace);
        object.set("name", input.name);
        object.set("name_in_file", input.nameInFile);
        list.push(object);
    }
    return list;
}

Json derivedOf(const Workspace& workspace) {
    Json list = Json::array();
    for (const DerivedChannel& channel : workspace.derived)
        list.push(Json::object({{"name", channel.name},
                                {"expression", channel.expression},
                                {"unit", Json::textOrNull(channel.unit)},
                                {"annotations", from(channel.annotations)}}));
    return list;
}

void readDerived(const Json& inputs, const Json& derived, Workspace& workspace) {
    std::set<std::string> names;
    const auto nameOf = [&names](const Json& value) {
        std::string name = toText(value["name"]);
        if (name.empty() || !names.insert(name).second)
            throw Error(ErrorKind::Usage, "Each input and derived channel needs a name of its own, but \"" +
                                              name + "\" is empty or is used twice.");
        return name;
    };
    for (const Json& input : inputs.itemsOrNone())
        if (const std::optional<ChannelRef> channel = toChannelRef(input, workspace))
            workspace.inputs.push_back({nameOf(input), *channel, toText(input["name_in_file"])});
    for (const Json& channel : derived.itemsOrNone())
        workspace.derived.push_back({workspace.unusedId(), nameOf(channel), toText(channel["expression"]),
                                     toAnnotations(channel["annotations"]), toText(channel["unit"])});
}

std::optional<Request> toCrossRequest(const Json& value, const Workspace& workspace) {
    Request request{"cross"};
    Parameters& parameters = request.parameters;
    for (const char* side : {"input", "output"})
        if (const std::optional<ChannelRef> channel = toChannelRef(value[side], workspace))
            parameters[side] = wordFor(workspace, channel->file, std::to_string(channel->channel));
    if (const std::string view = toText(value["view"], "h1"); view != "h1")
        parameters["result"] = view;
    if (value["max_lag_s"].numberOr(0) > 0)
        parameters["max-lag"] = toText(value["max_lag_s"]);
    if (parameters.empty())
        return std::nullopt;

    // A workspace that does not say keeps frames that its user has set.
    const AnalysisSettings& settings = workspace.settings.analysis;
    if (!value["auto_frames"].booleanOr(settings.size == AnalysisSettings().size && !settings.rbwHz &&
                                        settings.window == Window()))
        for (const char* name : {settings.rbwHz ? "rbw" : "size", "window", "overlap", "detrend"})
            parameters[name] = setting(name).get(settings);
    if (!isDensity(settings.scale))
        parameters["scale"] = "power";
    return request;
}

} // namespace sidelobe::json
