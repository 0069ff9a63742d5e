#include "core/present/color_map.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

struct NamedMap {
    std::string name;
    ColorMap colors;
};

/// CIE L* of an sRGB colour.
double lightnessOf(uint32_t color) {
    const auto linear = [color](int shift) {
        const uint32_t part = color >> shift & 0xff;
        return part <= 10 ? part / 255.0 / 12.92 : std::pow((part / 255.0 + 0.055) / 1.055, 2.4);
    };
    const double luminance = 0.2126 * linear(16) + 0.7152 * linear(8) + 0.0722 * linear(0);
    return luminance > 0.008856 ? 116 * std::cbrt(luminance) - 16 : 903.3 * luminance;
}

/// Walks from stop to stop, and takes a colour at each even step of lightness.
ColorMap through(const std::vector<uint32_t>& stops) {
    constexpr int stepsBetweenStops = 255;
    const auto colorAt = [&](int step) {
        const size_t below = std::min(size_t(step / stepsBetweenStops), stops.size() - 2);
        const double fraction = double(step) / stepsBetweenStops - double(below);
        return mixedColor(stops[below], stops[below + 1], fraction);
    };
    const int lastStep = stepsBetweenStops * int(stops.size() - 1);
    ColorMap colors{};
    int step = 0;
    for (size_t index = 0; index < colors.size(); ++index) {
        const double wanted =
            std::lerp(lightnessOf(stops.front()), lightnessOf(stops.back()), double(index) / 255);
        while (step < lastStep && lightnessOf(colorAt(step)) < wanted)
            ++step;
        colors[index] = colorAt(step);
    }
    return colors;
}

/// The coloured maps pass through evenly spaced colours of the public-domain maps of the same names.
const std::vector<NamedMap>& maps() {
    static const std::vector<NamedMap> all{
        {"inferno",
         through({0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35, 0xfcffa4})},
        {"viridis",
         through({0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725})},
        {"magma",
         through({0x000004, 0x1d1147, 0x51127c, 0x832681, 0xb73779, 0xe75263, 0xfc8961, 0xfec488, 0xfcfdbf})},
        {"cividis",
         through({0x00224e, 0x1a386f, 0x434e6c, 0x61656f, 0x7d7c78, 0x9b9476, 0xbcae6c, 0xdec958, 0xfee838})},
        {"grey", through({0x000000, 0xffffff})}};
    return all;
}

} // namespace

uint32_t mixedColor(uint32_t from, uint32_t to, double fraction) {
    uint32_t color = 0xff000000;
    for (const int shift : {0, 8, 16})
        color |= uint32_t(std::lround(std::lerp(from >> shift & 0xff, to >> shift & 0xff, fraction)))
                 << shift;
    return color;
}

std::vector<std::string> colorMapNames() {
    std::vector<std::string> names;
    for (const NamedMap& map : maps())
        names.push_back(map.name);
    return names;
}

const ColorMap& colorMap(const std::string& name) {
    const auto found = std::ranges::find(maps(), name, &NamedMap::name);
    return found == maps().end() ? maps().front().colors : found->colors;
}

} // namespace sidelobe
