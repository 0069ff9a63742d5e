#pragma once

// The parts of a workspace that refer to channels, as JSON. A file or a derived channel goes by its place in
// its list.

#include "core/project/json_values.h"

namespace sidelobe::json {

Json from(const std::optional<ChannelRef>& channel, const Workspace& workspace);
Json inputsOf(const Workspace& workspace);
Json derivedOf(const Workspace& workspace);

/// None unless the workspace has it. Its files' ids must be their places.
std::optional<ChannelRef> toChannelRef(const Json& value, const Workspace& workspace);
/// Adds both lists to a workspace that has its files. Throws ErrorKind::Usage for a name that is used twice.
void readDerived(const Json& inputs, const Json& derived, Workspace& workspace);
/// The request that the key "cross" of a file stands for. None if it holds no choice of the user's.
std::optional<Request> toCrossRequest(const Json& value, const Workspace& workspace);

} // namespace sidelobe::json
