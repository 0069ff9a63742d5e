#pragma once

#include "core/present/drawing/palette.h"

class QPainter;

namespace sidelobe::ui {

/// The colours of the theme that was last applied.
drawing::Palette themePalette();

/// Draws on the screen, an image or a PDF, from any thread. The ground is the caller's to fill.
void paintShapes(QPainter& painter, const drawing::Shapes& shapes, const drawing::Palette& palette);

} // namespace sidelobe::ui
