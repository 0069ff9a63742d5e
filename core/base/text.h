#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sidelobe {

/// Changes ASCII letters only, whatever the locale.
std::string lowerCase(std::string_view text);

/// Without white space at either end.
std::string_view trimmed(std::string_view text);

/// A finite number as users type it: "2400000", "2.4e6" or "2.4M". The prefixes are p n u µ m k K M G T.
std::optional<double> parseNumber(std::string_view text);

} // namespace sidelobe
