#pragma once

// The files that parameters name, such as a baseline. See Parameter::isFile().

#include "core/analyses/request.h"
#include "core/base/path.h"

#include <functional>

namespace sidelobe {

std::vector<Path> filesNamedBy(std::vector<Request> requests);

/// Replaces the value of each such parameter.
std::vector<Request> withFilesChanged(std::vector<Request> requests,
                                      const std::function<std::string(const Path&)>& change);

/// As a file in that folder stores them: relative to it.
std::vector<Request> withFilesRelativeTo(const Path& folder, std::vector<Request> requests);

/// The reverse. A file that is not there is looked for in the folder itself.
std::vector<Request> withFilesFoundFrom(const Path& folder, std::vector<Request> requests);

} // namespace sidelobe
