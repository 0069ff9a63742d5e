#pragma once

// The names of a workspace's channels, and which rest on which. Nothing here reads a sample.

#include "core/project/workspace.h"

#include <map>

namespace sidelobe {

/// By the id of a file or of a derived channel.
using OpenRecordings = std::map<int, std::shared_ptr<const Recording>>;

/// Where the input now lies in its recording. None if that has no such channel.
std::optional<int> placeOf(const NamedInput& input, const Recording& recording);

/// A name for each channel of the open files. One that an expression uses keeps its name for good, so that
/// opening or closing another file never changes what the expression means.
std::vector<NamedInput> namesOnOffer(const Workspace& workspace, const OpenRecordings& recordings);

/// `wanted`, or that with a number after it if a channel has that name.
std::string unusedName(const Workspace& workspace, const OpenRecordings& recordings,
                       const std::string& wanted);

/// The ids of the files and derived channels that this one names.
std::vector<int> inputsOf(const Workspace& workspace, const DerivedChannel& channel);
/// These ids and all that they rest on, each once, and after those that it rests on unless they form a
/// circle.
std::vector<int> withSources(const Workspace& workspace, const std::vector<int>& ids);
/// The derived channels that rest on a file or on a derived channel, directly or not.
std::vector<int> dependentsOf(const Workspace& workspace, int id);
/// The file of that id, or the first that the derived channel rests on. Null if there is none.
const FileEntry* fileBehind(const Workspace& workspace, int id);

/// Throws an ExpressionError if the channel rests on itself.
void refuseCircle(const Workspace& workspace, const DerivedChannel& channel);

/// Adds a derived channel, or changes the one of that id, and returns its id. Other expressions follow a
/// change of name. Throws ErrorKind::Usage for a name that is taken or is no name, and for a circle.
int define(Workspace& workspace, const OpenRecordings& recordings, std::optional<int> id,
           const std::string& name, const std::string& expression);

/// Removes a file or a derived channel, and all that rests on it.
void removeWithDependents(Workspace& workspace, int id);

} // namespace sidelobe
