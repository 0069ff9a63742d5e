#include "ui/plots/color_map.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::ui {
namespace {

struct NamedMap {
    std::string name;
    ColorMap colors;
};

ColorMap through(const std::vector<QRgb>& stops) {
    ColorMap colors{};
    for (size_t index = 0; index < colors.size(); ++index) {
        const double position = double(index * (stops.size() - 1)) / double(colors.size() - 1);
        const size_t below = std::min(size_t(position), stops.size() - 2);
        const auto mix = [&](int (*part)(QRgb)) {
            const double from = part(stops[below]);
            return int(std::lround(from + (part(stops[below + 1]) - from) * (position - double(below))));
        };
        colors[index] = qRgb(mix(qRed), mix(qGreen), mix(qBlue));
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
        {"grey", through({0x000000, 0x212121, 0x3b3b3b, 0x585858, 0x777777, 0x979797, 0xb9b9b9, 0xdbdbdb,
                          0xffffff})}};
    return all;
}

} // namespace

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

} // namespace sidelobe::ui
