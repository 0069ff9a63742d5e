#include "ui/session/subject.h"

#include "core/project/channel_words.h"
#include "core/spectra/labels.h"
#include "ui/session/pane_model.h"

namespace sidelobe::ui {
namespace {

/// Adds it unless it is there.
size_t placeAmong(std::vector<ChannelRef>& channels, ChannelRef channel) {
    const size_t place = std::ranges::find(channels, channel) - channels.begin();
    if (place == channels.size())
        channels.push_back(channel);
    return place;
}

/// The channels of a request that does not follow the choice. It sets the subject's `inputs` and `chosen`.
std::vector<ChannelRef> channelsFor(const Session& session, const Request& request, Subject& subject) {
    const Analysis& analysis = analysisNamed(request.name);
    const FileEntry* file = session.activeFile();
    std::vector<ChannelRef> channels;
    for (int index = 0; file != nullptr && session.library().channel({file->id, index}); ++index)
        channels.push_back({file->id, index});
    if (channels.empty())
        throw Error(ErrorKind::Usage, "No recording is open.");

    for (const Parameter& input : analysis.inputs) {
        if (!request.parameters.contains(input.name))
            continue;
        std::string& indices = subject.inputs[input.name];
        for (const ChannelRef named : channelsNamed(session.workspace(), session.library().recordings(),
                                                    file->id, request.parameters.at(input.name))) {
            const size_t place = placeAmong(channels, named);
            if (indices.empty() && &input == &analysis.inputs.front())
                subject.chosen = place;
            indices += (indices.empty() ? "" : ",") + std::to_string(place);
        }
    }
    if (analysis.runJointly == nullptr || channels.size() > 1)
        return channels;
    // The order of the list holds whichever file is active.
    const ChannelRef only = channels.front();
    channels.clear();
    for (const auto& [channel, word] : openChannels(session))
        channels.push_back(channel);
    for (auto& [name, indices] : subject.inputs)
        indices = std::to_string(placeAmong(channels, only));
    if (subject.inputs.contains(analysis.inputs.front().name))
        subject.chosen = placeAmong(channels, only);
    return channels;
}

} // namespace

std::vector<std::pair<ChannelRef, std::string>> openChannels(const Session& session) {
    const Workspace& workspace = session.workspace();
    std::vector<std::pair<ChannelRef, std::string>> channels;
    const auto add = [&](int id) {
        const std::shared_ptr<const Recording> recording = session.library().recording(id);
        if (!recording)
            return;
        int index = 0;
        for (std::string& word : wordsFor(workspace, id, *recording))
            channels.emplace_back(ChannelRef{id, index++}, std::move(word));
    };
    for (const FileEntry& entry : workspace.files)
        add(entry.id);
    for (const DerivedChannel& derived : workspace.derived)
        add(derived.id);
    return channels;
}

std::vector<Result> Subject::run(Backend& backend, Request request, const Control& control) const {
    std::vector<Channel> channels;
    Scope scope{
        .file = entries.front().file, .chosen = {chosen}, .selection = selection, .judgedLater = true};
    for (const Entry& entry : entries) {
        if (entry.file != scope.file)
            scope.otherFiles[channels.size()] = entry.file;
        channels.emplace_back(*entry.channel).name = entry.name;
    }
    scope.channels = channels;
    for (const auto& [name, indices] : inputs)
        request.parameters[name] = indices;
    auto [results, failures] = sidelobe::run(backend, scope, {&request, 1}, control);
    if (results.empty() && !failures.empty())
        throw Error(ErrorKind::InputOutput, failures.front().message);
    // A channel without an answer keeps a place in the list, where it fails every limit.
    for (const Failure& failure : failures) {
        const Channel& channel = channels[failure.channel];
        results.push_back({.name = request.name,
                           .title = results.front().title,
                           .origin = {scope.fileOf(failure.channel), channel},
                           .channel = failure.channel,
                           .channelName = channel.name,
                           .subject = channelText(channel),
                           .summary = "no result",
                           .report = {.warnings = {failure.message}}});
    }
    return std::move(results);
}

Subject subjectFor(const Session& session, const Request& request) {
    Subject subject;
    const std::vector<ChannelRef> channels = followsChoice(request)
                                                 ? std::vector{session.workspace().active.value()}
                                                 : channelsFor(session, request, subject);
    const bool ofOneFile = std::ranges::all_of(channels, [&](ChannelRef own) {
        return own.file == channels.front().file || session.workspace().derivedChannel(own.file) != nullptr;
    });
    for (const ChannelRef own : channels) {
        const ChannelPointer channel = session.library().channel(own);
        if (!channel)
            throw Error(ErrorKind::Usage, "\"" + nameOf(session, own) + "\" is not ready.");
        subject.entries.push_back({own, channel, ofOneFile ? channel->name : nameOf(session, own),
                                   session.library().recording(own.file)->path});
    }
    const Channel& lead = *subject.entries.at(subject.chosen).channel;
    const SampleRange range = analysisNamed(request.name).ignoresSelection
                                  ? wholeOf(lead)
                                  : session.selectedRange(subject.entries[subject.chosen].place);
    if (range.count() == 0 && lead.sampleCount() > 0)
        throw Error(ErrorKind::Usage, "The selection lies beyond the end of channel \"" + lead.name + "\".");
    subject.selection = selectionOf(lead, range);
    return subject;
}

} // namespace sidelobe::ui
