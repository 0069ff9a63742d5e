#include "core/base/text.h"

#include <array>
#include <charconv>
#include <cmath>

namespace sidelobe {
namespace {

std::optional<double> parsePlain(std::string_view text) {
    double value = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(end - text.size(), end, value);
    if (error != std::errc() || stop != end || !std::isfinite(value))
        return std::nullopt;
    return value;
}

} // namespace

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower)
        if (letter >= 'A' && letter <= 'Z')
            letter = char(letter - 'A' + 'a');
    return lower;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view space = " \t\r\n";
    const size_t first = text.find_first_not_of(space);
    return first == std::string_view::npos ? ""
                                           : text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::optional<double> parseNumber(std::string_view text) {
    using Prefix = std::pair<std::string_view, std::string_view>;
    static constexpr std::array<Prefix, 10> prefixes{{{"p", "e-12"},
                                                      {"n", "e-9"},
                                                      {"u", "e-6"},
                                                      {"µ", "e-6"},
                                                      {"m", "e-3"},
                                                      {"k", "e3"},
                                                      {"K", "e3"},
                                                      {"M", "e6"},
                                                      {"G", "e9"},
                                                      {"T", "e12"}}};
    text = trimmed(text);
    if (text.starts_with('+'))
        text.remove_prefix(1);
    // A prefix becomes an exponent rather than a factor, so that 4.1M is exactly 4100000.
    for (const auto& [prefix, exponent] : prefixes)
        if (text.ends_with(prefix))
            return parsePlain(
                std::string(trimmed(text.substr(0, text.size() - prefix.size()))).append(exponent));
    return parsePlain(text);
}

} // namespace sidelobe
