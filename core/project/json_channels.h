#pragma once

// The parts of a workspace that refer to channels, as JSON. A file or a derived channel goes by its place in
// its list.

#include "core/project/json_values.h"

namespace sidelobe::json {

QJsonValue from(const std::optional<ChannelRef>& channel, const Workspace& workspace);
QJsonArray inputsOf(const Workspace& workspace);
QJsonArray derivedOf(const Workspace& workspace);
QJsonObject crossOf(const Workspace& workspace);

/// None unless the workspace has it. Its files' ids must be their places.
std::optional<ChannelRef> toChannelRef(const QJsonValue& value, const Workspace& workspace);
/// Adds both lists to a workspace that has its files. Throws ErrorKind::Usage for a name that is used twice.
void readDerived(const QJsonValue& inputs, const QJsonValue& derived, Workspace& workspace);
CrossChoice toCrossChoice(const QJsonValue& value, const Workspace& workspace);

} // namespace sidelobe::json
