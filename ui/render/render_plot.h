#pragma once

#include "core/base/figure.h"
#include "core/base/path.h"
#include "core/present/drawing/palette.h"

namespace sidelobe {

/// The contents of `output`, which is a .png or a .pdf.
std::string pictureBytes(const Path& output, const Figure& figure, const drawing::Palette& palette = {});

/// Draws a file from writePlotFile() into a .png or .pdf, or a page from saveDocument() into a .pdf. It needs
/// a QApplication. Returns the exit code, having printed any error.
int renderPlotFile(const Path& plotFile, const Path& output);

} // namespace sidelobe
