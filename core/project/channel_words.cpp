#include "core/project/channel_words.h"

#include "core/analyses/analysis.h"
#include "core/base/text.h"
#include "core/io/channel_list.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {
namespace {

std::string labelOf(const Workspace& workspace, const FileEntry& file) {
    const Path name = file.path.filename();
    const auto earlier = std::count_if(workspace.files.data(), &file,
                                       [&](const FileEntry& other) { return other.path.filename() == name; });
    return earlier == 0 ? toUtf8(name) : fmt::format("{} #{}", toUtf8(name), earlier + 1);
}

/// What the word names in the file of that label. None if it is not tied to that file.
std::optional<std::string> partWithin(const std::string& label, const std::string& word) {
    if (word == label)
        return "0";
    if (!word.starts_with(label + ':'))
        return std::nullopt;
    return std::string(trimmed(word.substr(label.size() + 1)));
}

void changeWords(std::vector<Request>& requests,
                 const std::function<std::string(const std::string&)>& change) {
    for (Request& request : requests) {
        const Analysis* analysis = findAnalysis(request.name);
        for (auto& [name, text] : request.parameters) {
            if (analysis == nullptr || std::ranges::count(analysis->inputs, name, &Parameter::name) == 0)
                continue;
            // First as a whole, since a comma may be part of a name.
            text = change(text);
            const std::vector<std::string> words = splitAtCommas(text);
            std::vector<std::string> changed(words.size());
            std::ranges::transform(words, changed.begin(), change);
            if (changed != words)
                text = fmt::format("{}", fmt::join(changed, ","));
        }
    }
}

class Reader {
public:
    Reader(const Workspace& workspace, const OpenRecordings& recordings, int activeFile)
        : workspace_(workspace), recordings_(recordings), activeFile_(activeFile) {}

    std::vector<ChannelRef> read(const std::string& word) const {
        const std::vector<Channel>& own = recordingOf(activeFile_, word).channels;
        if (std::ranges::count(own, word, &Channel::name) > 0)
            return within(activeFile_, word);
        if (const auto derived = std::ranges::find(workspace_.derived, word, &DerivedChannel::name);
            derived != workspace_.derived.end()) {
            recordingOf(derived->id, word);
            return {{derived->id}};
        }
        for (const FileEntry& file : workspace_.files)
            if (const std::optional<std::string> part = partWithin(labelOf(workspace_, file), word))
                return within(file.id, *part);
        return within(activeFile_, word);
    }

private:
    const Recording& recordingOf(int id, const std::string& name) const {
        const auto found = recordings_.find(id);
        if (found == recordings_.end() || !found->second)
            throw Error(ErrorKind::Usage, "\"" + name + "\" is not ready.");
        return *found->second;
    }

    std::vector<ChannelRef> within(int file, const std::string& text) const {
        const Path name = workspace_.file(file)->path.filename();
        std::vector<ChannelRef> channels;
        for (const size_t index : findChannels(recordingOf(file, toUtf8(name)).channels, text, name).indices)
            channels.push_back({file, int(index)});
        return channels;
    }

    const Workspace& workspace_;
    const OpenRecordings& recordings_;
    int activeFile_;
};

} // namespace

std::string wordFor(const Workspace& workspace, int id, const std::string& channel) {
    if (const DerivedChannel* derived = workspace.derivedChannel(id))
        return derived->name;
    const std::string label = labelOf(workspace, *workspace.file(id));
    return channel.empty() ? label : workspace.files.size() > 1 ? label + ": " + channel : channel;
}

std::vector<std::string> wordsFor(const Workspace& workspace, int id, const Recording& recording) {
    if (recording.channels.size() == 1 && workspace.files.size() > 1)
        return {wordFor(workspace, id, "")};
    std::map<std::string, int> uses{{"all", 1}};
    for (const Channel& channel : recording.channels)
        ++uses[lowerCase(channel.name)];
    std::vector<std::string> words;
    for (const Channel& channel : recording.channels) {
        const bool isClear = uses[lowerCase(channel.name)] == 1 && trimmed(channel.name) == channel.name &&
                             channel.name.find_first_not_of("0123456789") != std::string::npos;
        words.push_back(wordFor(workspace, id, isClear ? channel.name : std::to_string(words.size())));
    }
    return words;
}

std::vector<ChannelRef> channelsNamed(const Workspace& workspace, const OpenRecordings& recordings,
                                      int activeFile, const std::string& text) {
    const Reader reader(workspace, recordings, activeFile);
    const std::vector<std::string> words = splitAtCommas(text);
    try {
        // A comma may be part of a name, and one file's name may stand before a whole list.
        return reader.read(text);
    } catch (const Error&) {
        if (words.size() < 2)
            throw;
    }
    std::vector<ChannelRef> channels;
    for (const std::string& word : words)
        std::ranges::copy(reader.read(word), std::back_inserter(channels));
    return channels;
}

std::vector<Request> portableMeasurements(const Workspace& workspace) {
    std::vector<Request> requests = workspace.settings.measurements;
    const FileEntry* file = workspace.active ? fileBehind(workspace, workspace.active->file) : nullptr;
    if (file != nullptr)
        changeWords(requests, [label = labelOf(workspace, *file)](const std::string& word) {
            return partWithin(label, word).value_or(word);
        });
    return requests;
}

void renumberWithout(Workspace& workspace, int file) {
    // It takes the last number, which then names nothing.
    Workspace after = workspace;
    std::ranges::stable_partition(after.files, [&](const FileEntry& entry) { return entry.id != file; });
    // A word is offered twice, so one that has been changed is marked.
    constexpr char mark = '\1';
    changeWords(workspace.settings.measurements, [&](const std::string& word) {
        for (const FileEntry& entry : workspace.files)
            if (const std::string label = labelOf(workspace, entry); partWithin(label, word))
                return mark + labelOf(after, *after.file(entry.id)) + word.substr(label.size());
        return word;
    });
    changeWords(workspace.settings.measurements, [](std::string word) {
        std::erase(word, char(mark));
        return word;
    });
}

void renameInMeasurements(Workspace& workspace, const std::string& from, const std::string& to) {
    changeWords(workspace.settings.measurements,
                [&](const std::string& word) { return word == from ? to : word; });
}

} // namespace sidelobe
