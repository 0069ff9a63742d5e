#pragma once

#include "core/analyses/request.h"
#include "core/base/json.h"

namespace sidelobe {

/// Measurements with their limits, as a limits file and a workspace both hold them.
Json measurementsToJson(const std::vector<Request>& requests);
/// Those under "measurements". Throws ErrorKind::Usage for anything that it would otherwise ignore, since a
/// mistyped limit must not pass.
std::vector<Request> measurementsIn(const Json& root);

void saveLimits(const Path& path, const std::vector<Request>& requests);
/// Takes a workspace too. Throws an Error that names the file and the cause.
std::vector<Request> loadLimits(const Path& path);

} // namespace sidelobe
