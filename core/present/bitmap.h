#pragma once

#include "core/present/plot_file.h"

namespace sidelobe {

struct Bitmap {
    std::string dataUrl;
    double lowDb = 0; ///< the levels of the darkest and the lightest colour
    double highDb = 0;
};

/// Levels in decibels as a picture that a page can hold, made with no graphics library.
Bitmap bitmapOf(const PlotImage& image);

} // namespace sidelobe
