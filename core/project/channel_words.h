#pragma once

// How a request in a workspace names channels. Plain words, as findChannels() takes them, mean those of the
// active file or a derived one. After "FILE:" they mean those of that file, whichever is active.

#include "core/project/definitions.h"

namespace sidelobe {

/// A derived channel's name, or else `channel` behind the file's name if several files are open. The second
/// file of one name is "NAME #2". Without a `channel`, it names the file's first.
std::string wordFor(const Workspace& workspace, int id, const std::string& channel);

/// A word for each channel of a recording that is open: by its name, unless that would mean another.
std::vector<std::string> wordsFor(const Workspace& workspace, int id, const Recording& recording);

/// What a list of such words names. Throws ErrorKind::Usage.
std::vector<ChannelRef> channelsNamed(const Workspace& workspace, const OpenRecordings& recordings,
                                      int activeFile, const std::string& text);

/// The workspace's measurements, for other recordings: no word is tied to the active file any more.
std::vector<Request> portableMeasurements(const Workspace& workspace);

/// Makes the measurements follow a derived channel to its new name.
void renameInMeasurements(Workspace& workspace, const std::string& from, const std::string& to);

/// For a file that is about to close. Those of the same name then have other numbers, which the words follow.
void renumberWithout(Workspace& workspace, int file);

} // namespace sidelobe
