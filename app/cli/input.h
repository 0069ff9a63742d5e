#pragma once

#include "app/cli/session.h"
#include "core/analyses/spectral/spectrum_results.h"
#include "core/io/open.h"

namespace sidelobe::cli {

/// Opens FILE with the file options, passes on its warnings, and protects it from -o.
Recording openInput(Session& session);
Recording openInput(Session& session, const std::string& file);

/// The file options that are given.
OpenOptions openOptionsFrom(const Arguments& arguments);

/// The index of the channel that a word of the user's names.
size_t channelFor(Session& session, const Recording& recording, const std::string& word,
                  const std::string& option = "channel");

/// The indices that --channel names, or else that `fallback` does.
std::vector<size_t> selectedChannels(Session& session, const Recording& recording,
                                     const std::string& fallback = "0");

/// What --start and --end leave of a channel.
SampleRange selectedRange(Session& session, const Channel& channel);

/// The range without missing samples at its ends, for an analysis of one frame. It warns if there are any.
SampleRange trimmedRange(Session& session, const Channel& channel, SampleRange range);

void warnWithoutRate(Session& session, const Channel& channel);

/// Each selected channel with its range, and with the settings as the options leave them.
std::vector<Origin> selectedOrigins(Session& session, const Recording& recording,
                                    const std::string& fallback = "0");
/// The same, for a command that takes one channel.
Origin selectedOrigin(Session& session, const Recording& recording);

} // namespace sidelobe::cli
