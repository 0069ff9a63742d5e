#pragma once

#include <QRgb>

#include <array>
#include <string>
#include <vector>

namespace sidelobe::ui {

/// Colours from the lowest level to the highest. Their lightness rises in even steps.
using ColorMap = std::array<QRgb, 256>;

std::vector<std::string> colorMapNames();
/// An unknown name gives the first map.
const ColorMap& colorMap(const std::string& name);

} // namespace sidelobe::ui
