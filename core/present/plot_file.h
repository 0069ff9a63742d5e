#pragma once

#include "core/base/figure.h"
#include "core/base/path.h"
#include "core/compute/control.h"

namespace sidelobe {

/// Writes versioned JSON, and the numbers as doubles in a .f64 file beside it.
void writePlotFile(const Path& path, const Figure& plot);
Figure readPlotFile(const Path& path);

/// Makes a .png or .pdf by running `sidelobe --render`.
void savePicture(const Path& path, const Figure& plot, const Control& control = {});

/// Whether its extension is that of a picture.
bool isPicture(const Path& path);

} // namespace sidelobe
