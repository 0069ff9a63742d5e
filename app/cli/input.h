#pragma once

#include "app/cli/session.h"
#include "core/io/open.h"

namespace sidelobe::cli {

/// Opens FILE with the file options, passes on its warnings, and protects it from -o.
Recording openInput(Session& session);
Recording openInput(Session& session, const std::string& file);

/// The channels that the text names. With `warns`, it says if an index is the name of another.
std::vector<size_t> channelsFor(Session& session, const Recording& recording, const std::string& text,
                                bool warns);

/// Those that --channel names, or else that `fallback` does.
std::vector<size_t> selectedChannels(Session& session, const Recording& recording,
                                     const std::string& fallback = "0");

/// The same, for a command that takes one channel.
const Channel& selectedChannel(Session& session, const Recording& recording);

/// What --start and --end leave of a channel.
SampleRange selectedRange(Session& session, const Channel& channel);

} // namespace sidelobe::cli
