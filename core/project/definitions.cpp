#include "core/project/definitions.h"

#include "core/calculator/calculator.h"
#include "core/project/channel_words.h"

#include <QRegularExpression>

#include <algorithm>
#include <set>

namespace sidelobe {
namespace {

using Names = std::set<std::string>;

/// The name as a word of its own that is neither part of a number nor a call.
QRegularExpression usesOf(const std::string& name) {
    return QRegularExpression(R"((?<![\w.]))" + QRegularExpression::escape(QString::fromStdString(name)) +
                                  R"((?!\w|\s*\())",
                              QRegularExpression::UseUnicodePropertiesOption);
}

std::string numbered(const std::string& wanted, const Names& taken) {
    std::string name = wanted;
    for (int number = 2; taken.contains(name); ++number)
        name = wanted + "_" + std::to_string(number);
    return name;
}

Names namesOf(const std::vector<NamedInput>& inputs, const std::vector<DerivedChannel>& derived) {
    Names names;
    for (const NamedInput& input : inputs)
        names.insert(input.name);
    for (const DerivedChannel& channel : derived)
        names.insert(channel.name);
    return names;
}

std::optional<int> idNamed(const Workspace& workspace, const std::string& name) {
    if (const auto input = std::ranges::find(workspace.inputs, name, &NamedInput::name);
        input != workspace.inputs.end())
        return input->channel.file;
    const auto derived = std::ranges::find(workspace.derived, name, &DerivedChannel::name);
    return derived == workspace.derived.end() ? std::nullopt : std::optional(derived->id);
}

void visit(const Workspace& workspace, int id, std::set<int>& seen, std::vector<int>& order) {
    if (!seen.insert(id).second)
        return;
    if (const DerivedChannel* channel = workspace.derivedChannel(id))
        for (const int input : inputsOf(workspace, *channel))
            visit(workspace, input, seen, order);
    order.push_back(id);
}

bool restsOn(const Workspace& workspace, int id, int source) {
    const std::vector<int> sources = withSources(workspace, {id});
    return std::ranges::find(sources, source) != sources.end();
}

void forgetUnusedInputs(Workspace& workspace) {
    Names used;
    for (const DerivedChannel& channel : workspace.derived)
        for (const std::string& name : namesIn(channel.expression))
            used.insert(name);
    std::erase_if(workspace.inputs, [&](const NamedInput& input) { return !used.contains(input.name); });
}

} // namespace

std::optional<int> placeOf(const NamedInput& input, const Recording& recording) {
    const std::vector<Channel>& channels = recording.channels;
    const int place = input.channel.channel;
    if (place < std::ssize(channels) &&
        (input.nameInFile.empty() || channels[place].name == input.nameInFile))
        return place;
    if (std::ranges::count(channels, input.nameInFile, &Channel::name) != 1)
        return std::nullopt;
    return int(std::ranges::find(channels, input.nameInFile, &Channel::name) - channels.begin());
}

std::vector<NamedInput> namesOnOffer(const Workspace& workspace, const OpenRecordings& recordings) {
    Names taken = namesOf(workspace.inputs, workspace.derived);
    std::vector<NamedInput> offer;
    for (const FileEntry& entry : workspace.files) {
        if (!recordings.contains(entry.id))
            continue;
        const Recording& recording = *recordings.at(entry.id);
        std::map<int, std::string> given;
        for (const NamedInput& input : workspace.inputs)
            if (const auto place = input.channel.file == entry.id ? placeOf(input, recording) : std::nullopt)
                given[*place] = input.name;
        for (int place = 0; place < std::ssize(recording.channels); ++place) {
            const std::string& own = recording.channels[place].name;
            std::string name = given.contains(place) ? given[place] : channelNameFrom(own);
            if (!given.contains(place) && taken.contains(name)) {
                std::string longer = toUtf8(entry.path.stem());
                if (recording.channels.size() > 1)
                    longer += "_" + own;
                name = numbered(channelNameFrom(longer), taken);
            }
            taken.insert(name);
            offer.push_back({name, {entry.id, place}, own});
        }
    }
    return offer;
}

std::string unusedName(const Workspace& workspace, const OpenRecordings& recordings,
                       const std::string& wanted) {
    Names taken = namesOf(namesOnOffer(workspace, recordings), workspace.derived);
    taken.merge(namesOf(workspace.inputs, {}));
    return numbered(wanted, taken);
}

std::vector<int> inputsOf(const Workspace& workspace, const DerivedChannel& channel) {
    std::vector<int> ids;
    for (const std::string& name : namesIn(channel.expression))
        if (const std::optional<int> id = idNamed(workspace, name))
            ids.push_back(*id);
    return ids;
}

std::vector<int> withSources(const Workspace& workspace, const std::vector<int>& ids) {
    std::set<int> seen;
    std::vector<int> order;
    for (const int id : ids)
        visit(workspace, id, seen, order);
    return order;
}

std::vector<int> dependentsOf(const Workspace& workspace, int id) {
    std::vector<int> ids;
    for (const DerivedChannel& channel : workspace.derived)
        if (channel.id != id && restsOn(workspace, channel.id, id))
            ids.push_back(channel.id);
    return ids;
}

const FileEntry* fileBehind(const Workspace& workspace, int id) {
    for (const int source : withSources(workspace, {id}))
        if (const FileEntry* entry = workspace.file(source))
            return entry;
    return nullptr;
}

void refuseCircle(const Workspace& workspace, const DerivedChannel& channel) {
    for (const std::string& name : namesIn(channel.expression)) {
        const std::optional<int> id = idNamed(workspace, name);
        if (!id || !restsOn(workspace, *id, channel.id))
            continue;
        const QString text = QString::fromStdString(channel.expression);
        const auto first =
            size_t(text.first(std::max<qsizetype>(0, text.indexOf(usesOf(name)))).toUtf8().size());
        throw ExpressionError(channel.expression, first, first + name.size(),
                              "A channel cannot be made from itself, and \"" + name + "\" is " +
                                  (*id == channel.id ? "this one" : "made from this one"));
    }
}

int define(Workspace& workspace, const OpenRecordings& recordings, std::optional<int> id,
           const std::string& name, const std::string& expression) {
    Workspace edited = workspace;
    const std::string earlierName = id ? edited.derivedChannel(*id)->name : "";
    if (!isChannelName(name))
        throw Error(ErrorKind::Usage, "A name is one word of letters, digits and _, such as " +
                                          channelNameFrom(name) + ". It cannot be t, n, pi or j.");
    if (name != earlierName && unusedName(workspace, recordings, name) != name)
        throw Error(ErrorKind::Usage, "Another channel has the name \"" + name + "\".");
    for (NamedInput& input : namesOnOffer(workspace, recordings))
        if (!idNamed(workspace, input.name))
            edited.inputs.push_back(std::move(input));

    if (!id)
        edited.derived.push_back({edited.unusedId(), name});
    DerivedChannel& channel = id ? *edited.derivedChannel(*id) : edited.derived.back();
    channel.expression = expression;
    refuseCircle(edited, channel);
    channel.name = name;
    if (id)
        for (DerivedChannel& other : edited.derived)
            other.expression = QString::fromStdString(other.expression)
                                   .replace(usesOf(earlierName), QString::fromStdString(name))
                                   .toStdString();
    if (id && name != earlierName)
        renameInMeasurements(edited, earlierName, name);
    refuseCircle(edited, channel);
    forgetUnusedInputs(edited);
    const int defined = channel.id;
    workspace = std::move(edited);
    return defined;
}

void removeWithDependents(Workspace& workspace, int id) {
    const FileEntry* behind = fileBehind(workspace, id);
    const std::optional<int> file = behind ? std::optional(behind->id) : std::nullopt;
    const std::optional<ChannelRef> active = workspace.active;
    for (const int dependent : dependentsOf(workspace, id))
        workspace.removeFile(dependent);
    if (workspace.file(id) != nullptr &&
        std::ranges::count(workspace.files, behind->path.filename(),
                           [](const FileEntry& entry) { return entry.path.filename(); }) > 1)
        renumberWithout(workspace, id);
    workspace.removeFile(id);
    if (workspace.active != active && file && workspace.file(*file))
        workspace.active = {*file, 0};
    forgetUnusedInputs(workspace);
}

} // namespace sidelobe
