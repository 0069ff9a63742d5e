#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace sidelobe {

/// Colours as 0xffRRGGBB, from the lowest level to the highest. Their lightness rises in even steps.
using ColorMap = std::array<uint32_t, 256>;

/// The opaque colour that lies that far from one to the other.
uint32_t mixedColor(uint32_t from, uint32_t to, double fraction);

std::vector<std::string> colorMapNames();
/// An unknown name gives the first map.
const ColorMap& colorMap(const std::string& name);

} // namespace sidelobe
