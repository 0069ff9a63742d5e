#include "app/cli/input.h"

#include "core/base/text.h"
#include "core/io/open.h"
#include "core/spectra/gaps.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace sidelobe::cli {
namespace {

/// The channels of that name or, if there is none, of that name in another letter case.
std::vector<size_t> channelsNamed(const Recording& recording, const std::string& name) {
    std::vector<size_t> exact;
    std::vector<size_t> loose;
    for (size_t index = 0; index < recording.channels.size(); ++index) {
        if (recording.channels[index].name == name)
            exact.push_back(index);
        if (lowerCase(recording.channels[index].name) == lowerCase(name))
            loose.push_back(index);
    }
    return exact.empty() ? loose : exact;
}

std::string channelList(const Recording& recording) {
    constexpr size_t mostListed = 16;
    std::vector<std::string> entries;
    for (size_t index = 0; index < std::min(recording.channels.size(), mostListed); ++index)
        entries.push_back(fmt::format("{} \"{}\"", index, recording.channels[index].name));
    return fmt::format("{}{}", fmt::join(entries, ", "),
                       recording.channels.size() > mostListed ? " and more" : "");
}

} // namespace

size_t channelFor(Session& session, const Recording& recording, const std::string& word,
                  const std::string& option) {
    const std::vector<size_t> named = channelsNamed(recording, word);
    size_t index = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), index);
    if (error == std::errc() && end == word.data() + word.size() && index < recording.channels.size()) {
        if (!named.empty() && named.front() != index && session.arguments().has(option))
            session.warn(
                fmt::format("Channel {0} counts from 0, and is the channel named \"{1}\". The one named "
                            "\"{0}\" has index {2}.",
                            word, recording.channels[index].name, named.front()));
        return index;
    }
    if (named.size() > 1)
        throw Error(ErrorKind::Usage, fmt::format("{}: several channels are named \"{}\". Give an index: {}.",
                                                  toUtf8(recording.path), word, fmt::join(named, ", ")));
    if (named.empty())
        throw Error(ErrorKind::Usage, fmt::format("{}: there is no channel \"{}\". It has {}.",
                                                  toUtf8(recording.path), word, channelList(recording)));
    return named.front();
}

OpenOptions openOptionsFrom(const Arguments& arguments) {
    OpenOptions options;
    for (const OpenOption& option : openOptionsTable())
        if (const std::optional<std::string> value = arguments.text(option.name))
            options[option.name] = *value;
    return options;
}

Recording openInput(Session& session) {
    return openInput(session, session.arguments().operand);
}

Recording openInput(Session& session, const std::string& file) {
    Recording recording =
        openRecording(pathFromUtf8(file), openOptionsFrom(session.arguments()), session.control());
    session.protect(recording.files);
    for (const std::string& warning : recording.warnings)
        session.warn(warning);
    return recording;
}

std::vector<size_t> selectedChannels(Session& session, const Recording& recording,
                                     const std::string& fallback) {
    const std::string text = session.arguments().text("channel").value_or(fallback);
    std::vector<size_t> indices;
    if (lowerCase(text) == "all") {
        indices.resize(recording.channels.size());
        std::iota(indices.begin(), indices.end(), 0);
        return indices;
    }
    // A name may itself hold a comma.
    for (const std::string& word :
         channelsNamed(recording, text).empty() ? splitAtCommas(text) : std::vector{text})
        indices.push_back(channelFor(session, recording, word));
    return indices;
}

SampleRange selectedRange(Session& session, const Channel& channel) {
    const Arguments& arguments = session.arguments();
    for (const char* name : {"start", "end"})
        if (arguments.number(name).value_or(0) < 0)
            throw arguments.refusal(name, "a time from 0 on, counted from the first sample");
    if (!arguments.has("start") && !arguments.has("end"))
        return wholeOf(channel);
    return rangeBetween(channel, arguments.number("start"), arguments.number("end"));
}

SampleRange trimmedRange(Session& session, const Channel& channel, SampleRange range) {
    const SampleRange trimmed = withoutMissingEnds(channel, range);
    if (trimmed != range)
        session.warn(
            fmt::format("Channel \"{}\" has missing, NaN or infinite samples at an end, and is taken "
                        "without those {}.",
                        channel.name, range.count() - trimmed.count()));
    return trimmed;
}

void warnWithoutRate(Session& session, const Channel& channel) {
    if (!channel.rateHz)
        session.warn("The sample rate is unknown, so time is in samples and frequency in cycles per sample. "
                     "Give it with --rate.");
}

std::vector<Origin> selectedOrigins(Session& session, const Recording& recording,
                                    const std::string& fallback) {
    const AnalysisSettings settings = settingsFrom(session.arguments());
    std::vector<Origin> origins;
    for (const size_t index : selectedChannels(session, recording, fallback)) {
        const Channel& channel = recording.channels[index];
        warnWithoutRate(session, channel);
        SampleRange range = selectedRange(session, channel);
        // One missing sample at an end would otherwise cost the only frame.
        if (range.count() <= settings.size)
            range = trimmedRange(session, channel, range);
        origins.push_back({recording.path, channel, range, settings});
    }
    return origins;
}

Origin selectedOrigin(Session& session, const Recording& recording) {
    const std::vector<Origin> origins = selectedOrigins(session, recording);
    if (origins.size() > 1)
        throw session.arguments().refusal("channel", "one channel for this command");
    return origins.front();
}

} // namespace sidelobe::cli
