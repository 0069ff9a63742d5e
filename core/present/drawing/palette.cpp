#include "core/present/drawing/palette.h"

namespace sidelobe::drawing {

uint32_t Palette::colourOf(Ink ink) const {
    if (ink < Ink::FirstTrace)
        return std::array{canvas, grid, frame, text, faintText}.at(size_t(ink));
    const size_t index = size_t(ink) - size_t(Ink::FirstTrace);
    const uint32_t colour = traces.at(index % traces.size());
    return index < traces.size() ? colour : mixedColor(colour, text, 0.5) & 0xffffff;
}

ColorMap Palette::rasterColours() const {
    ColorMap colours = colorMap(colorMapNames().front());
    colours[0] = 0xff000000 | frame;
    return colours;
}

} // namespace sidelobe::drawing
