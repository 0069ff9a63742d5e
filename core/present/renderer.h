#pragma once

#include "core/base/path.h"
#include "core/compute/control.h"

namespace sidelobe {

/// Makes a .png or .pdf by running `sidelobe --render` on the file that `describe` writes into a temporary
/// folder and returns.
void saveRendered(const Path& path, const std::function<Path(const Path& folder)>& describe,
                  const Control& control);

} // namespace sidelobe
