#pragma once

#include "app/cli/session.h"
#include "core/project/batch/channel_results.h"

namespace sidelobe::cli {

void applyAllowOption(const Given& arguments, std::vector<Request>& requests);

/// What `batch` and `report` share.
ParameterList planOptions();

/// The pattern for the files in folders.
Parameter matchOption();

/// The workspace's plan, changed by whatever options are given.
Plan planOf(Session& session);

Backends backendsOf(Session& session);

/// Throws for the exit code of that status.
void endWith(Status status, const std::string& message);

} // namespace sidelobe::cli
