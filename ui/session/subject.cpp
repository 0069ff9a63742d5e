#include "ui/session/subject.h"

#include "core/project/channel_words.h"
#include "core/project/shifts.h"
#include "core/spectra/labels.h"
#include "ui/format.h"
#include "ui/session/live.h"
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
    const bool takesActive = measuresActive(request);
    if (takesActive)
        subject.chosen = placeAmong(channels, *session.workspace().active);
    if (analysis.runJointly == nullptr || channels.size() > 1)
        return channels;
    // The order of the list holds whichever file is active.
    const ChannelRef only = channels.front();
    channels.clear();
    for (const auto& [channel, word] : openChannels(session))
        channels.push_back(channel);
    for (auto& [name, indices] : subject.inputs)
        indices = std::to_string(placeAmong(channels, only));
    if (takesActive || subject.inputs.contains(analysis.inputs.front().name))
        subject.chosen = placeAmong(channels, only);
    return channels;
}

/// The indices that an input has.
std::vector<size_t> indicesIn(const std::string& text) {
    std::vector<size_t> indices;
    for (const QString& word : toQString(text).split(','))
        indices.push_back(word.toULongLong());
    return indices;
}

/// Analyses the named channels one by one, each in its own time.
Findings runApart(Backend& backend, const Subject& subject, Scope scope, Request request,
                  const Control& control) {
    const std::vector<size_t> indices = indicesIn(subject.inputs.at("channel"));
    const auto count = double(indices.size());
    Findings all;
    for (size_t at = 0; at < indices.size(); ++at) {
        const size_t index = indices[at];
        const std::optional<Selection> selection =
            subject.ownSelections.contains(index) ? subject.ownSelections.at(index) : subject.selection;
        if (!selection) {
            all.failures.push_back(
                {request.name, index, "The selection misses \"" + subject.entries[index].name + "\"."});
            continue;
        }
        scope.selection = *selection;
        request.parameters["channel"] = std::to_string(index);
        Findings own =
            run(backend, scope, {&request, 1}, control.part(double(at) / count, double(at + 1) / count));
        std::ranges::move(own.results, std::back_inserter(all.results));
        std::ranges::move(own.failures, std::back_inserter(all.failures));
    }
    return all;
}

void addOwnSelections(const Session& session, Subject& subject) {
    const double leadStart = session.startOf(subject.entries[subject.chosen].place);
    for (const size_t index : indicesIn(subject.inputs.at("channel"))) {
        const Subject::Entry& entry = subject.entries.at(index);
        if (std::abs(session.startOf(entry.place) - leadStart) * entry.channel->rateOrOne() < 0.5)
            continue;
        const SampleRange range = session.selectedRange(entry.place);
        subject.ownSelections[index] =
            range.count() > 0 ? std::optional(selectionOf(*entry.channel, range)) : std::nullopt;
    }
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
    std::vector<ShiftedChannel> shifted;
    for (size_t index = 0; index < entries.size() && analysisNamed(request.name).runJointly != nullptr;
         ++index)
        shifted.insert(index == chosen ? shifted.begin() : shifted.end(),
                       {&channels[index], entries[index].shiftSeconds});
    meetAsShifted(shifted);
    scope.channels = channels;
    for (const auto& [name, indices] : inputs)
        request.parameters[name] = indices;
    auto [results, failures] = ownSelections.empty() ? sidelobe::run(backend, scope, {&request, 1}, control)
                                                     : runApart(backend, *this, scope, request, control);
    for (Result& result : results)
        if (const double later = entries.at(result.channel).shiftSeconds - entries[chosen].shiftSeconds;
            later != 0)
            result.notes.push_back("\"" + result.channelName + "\" is taken as it is drawn, shifted by " +
                                   formatSi(later, "s", 6).toStdString() +
                                   ". A delay or a phase is what remains.");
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

bool measuresActive(const Request& request) {
    const std::string name = channelInput().name;
    return analysisNamed(request.name).inputs.front().name == name && !request.parameters.contains(name);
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
        if (analysisNamed(request.name).runJointly != nullptr)
            subject.entries.back().shiftSeconds = shiftOf(session.workspace(), own.file);
    }
    const Channel& lead = *subject.entries.at(subject.chosen).channel;
    const SampleRange range = analysisNamed(request.name).ignoresSelection && !session.live().isScrolling()
                                  ? wholeOf(lead)
                                  : session.measuredRange(subject.entries[subject.chosen].place);
    if (range.count() == 0 && lead.sampleCount() > 0)
        throw Error(ErrorKind::Usage, "The selection lies beyond the end of channel \"" + lead.name + "\".");
    subject.selection = selectionOf(lead, range);
    if (const Analysis& analysis = analysisNamed(request.name);
        session.workspace().selectionSeconds && !analysis.ignoresSelection &&
        analysis.runJointly == nullptr && subject.inputs.contains("channel"))
        addOwnSelections(session, subject);
    return subject;
}

} // namespace sidelobe::ui
