#include "core/io/support/scalars.h"

#include "core/base/text.h"
#include "core/io/support/limits.h"

#include <fmt/core.h>

#include <cmath>

namespace sidelobe::io {
namespace {

constexpr size_t longestText = 200;

} // namespace

void addScalar(Recording& recording, const std::string& name, double number, const std::string& unit) {
    if (!std::isfinite(number) || recording.scalars.size() >= limits::scalars)
        return;
    // A float's value would show digits that nobody wrote.
    const bool single = std::abs(number) < 1e30 && number != std::floor(number) && float(number) == number;
    recording.scalars.push_back({name.substr(0, longestText),
                                 single ? fmt::format("{}", float(number)) : fmt::format("{}", number),
                                 number, unit.substr(0, longestText)});
}

void addScalar(Recording& recording, const std::string& name, std::string_view text) {
    text = trimmed(text);
    if (!text.empty() && recording.scalars.size() < limits::scalars)
        recording.scalars.push_back({name.substr(0, longestText), std::string(text.substr(0, longestText))});
}

} // namespace sidelobe::io
