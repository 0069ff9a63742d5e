#include "app/cli/input.h"

#include "core/io/channel_list.h"
#include "core/spectra/selection.h"

namespace sidelobe::cli {

Recording openInput(Session& session) {
    return openInput(session, session.operand());
}

Recording openInput(Session& session, const std::string& file) {
    Recording recording = openRecording(pathFromUtf8(file), session.arguments().valuesOf(openOptionsTable()),
                                        session.control());
    session.protect(recording.files);
    for (const std::string& warning : recording.warnings)
        session.warn(warning);
    return recording;
}

std::vector<size_t> channelsFor(Session& session, const Recording& recording, const std::string& text,
                                bool warns) {
    ChannelList list = findChannels(recording.channels, text, recording.path);
    if (warns && !list.warning.empty())
        session.warn(list.warning);
    return std::move(list.indices);
}

std::vector<size_t> selectedChannels(Session& session, const Recording& recording,
                                     const std::string& fallback) {
    const std::optional<std::string> text = session.arguments().text("channel");
    return channelsFor(session, recording, text.value_or(fallback), text.has_value());
}

const Channel& selectedChannel(Session& session, const Recording& recording) {
    const std::vector<size_t> indices = selectedChannels(session, recording);
    if (indices.size() > 1)
        throw session.arguments().refusal("channel", "one channel for this command");
    return recording.channels[indices.front()];
}

SampleRange selectedRange(Session& session, const Channel& channel) {
    return selectionFrom(session.arguments()).rangeOf(channel);
}

} // namespace sidelobe::cli
