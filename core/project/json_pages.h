#pragma once

// The pages of a workspace as JSON, with their panes and the ranges of those.

#include "core/project/json_values.h"

namespace sidelobe {

namespace json {

Json pagesOf(const Workspace& workspace);

/// Gives a workspace that has its channels and its measurements the pages of a file. One without any gets the
/// standard page, set as its keys "display" and "view" say. Throws ErrorKind::Usage.
void readPages(const Json& root, Workspace& workspace);

} // namespace json

} // namespace sidelobe
