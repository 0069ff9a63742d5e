#pragma once

#include "core/present/color_map.h"
#include "core/present/drawing/drawing.h"

namespace sidelobe::drawing {

/// Colours as 0xRRGGBB. Its defaults are those of paper and of the light theme.
struct Palette {
    uint32_t canvas = 0xffffff;
    uint32_t grid = 0xe9ecf0;
    uint32_t frame = 0xd5d9df;
    uint32_t text = 0x1d232b;
    uint32_t faintText = 0x626c79;
    /// Each serves a second time, in a shade nearer to the text's.
    std::array<uint32_t, traceInks / 2> traces{0x1769d1, 0xd9730d, 0x1a9160, 0xc2388f,
                                               0x7651d1, 0x0e8fa3, 0x8f7a00, 0xc62f2f};

    uint32_t colourOf(Ink ink) const;
    /// The first is for a cell without a value, and the others rise through the first colour map.
    ColorMap rasterColours() const;
};

} // namespace sidelobe::drawing
