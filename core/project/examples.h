#pragma once

#include "core/compute/control.h"
#include "core/project/workspace.h"

namespace sidelobe {

/// A generated recording, with pages that show what it holds.
struct Example {
    std::string name; ///< of its file
    std::string title;
    std::string summary;
};

std::span<const Example> examples();

/// Writes the recording into the folder, and returns a workspace that shows it.
Workspace makeExample(const Example& example, const Path& folder, const Control& control = {});

} // namespace sidelobe
