#pragma once

#include "core/base/path.h"

namespace sidelobe {

/// Draws a file from writePlotFile() into a .png or .pdf, or a page from saveDocument() into a .pdf. It needs
/// a QApplication. Returns the exit code, having printed any error.
int renderPlotFile(const Path& plotFile, const Path& output);

} // namespace sidelobe
