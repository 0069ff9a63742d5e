#include "core/io/units.h"

#include "core/base/text.h"

#include <map>

namespace sidelobe {
namespace {

constexpr double standardGravity = 9.80665;
constexpr double inch = 0.0254;

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

/// A unit as a multiple of an SI unit, or else of itself.
std::pair<std::string, double> inSiUnits(const std::string& unit) {
    static const std::map<std::string, std::pair<std::string, double>> others{
        {"g", {"m/s2", standardGravity}},
        {"mg", {"m/s2", 1e-3 * standardGravity}},
        {"in/s2", {"m/s2", inch}},
        {"in/s", {"m/s", inch}},
        {"ips", {"m/s", inch}},
        {"in", {"m", inch}},
        {"mil", {"m", 1e-3 * inch}},
        {"mils", {"m", 1e-3 * inch}},
        {"v", {"V", 1}},
        {"volt", {"V", 1}},
        {"volts", {"V", 1}},
        {"pa", {"Pa", 1}},
        {"pascal", {"Pa", 1}},
        {"pascals", {"Pa", 1}}};
    static const std::map<std::string, double> prefixes{{"p", 1e-12}, {"n", 1e-9}, {"u", 1e-6}, {"m", 1e-3},
                                                        {"c", 1e-2},  {"", 1},     {"h", 1e2},  {"k", 1e3}};
    const std::string plain = plainSpelling(unit);
    // The case of a prefix matters, so pA is a current.
    for (const char* base : {"V", "A", "C", "Pa", "m/s2", "m/s", "m"})
        for (const auto& [prefix, factor] : prefixes)
            if (plain == prefix + base)
                return {base, factor};
    if (const auto other = others.find(lowerCase(plain)); other != others.end())
        return other->second;
    return {plain, 1};
}

} // namespace

std::string plainSpelling(std::string text) {
    for (const auto& [from, to] : {std::pair{" ", ""},
                                   {"(", ""},
                                   {")", ""},
                                   {"^", ""},
                                   {"µ", "u"},
                                   {"μ", "u"},
                                   {"²", "2"},
                                   {"sec", "s"},
                                   {"/s/s", "/s2"}})
        text = replaced(text, from, to);
    return text;
}

std::optional<double> unitFactor(const std::string& unit, const std::string& base) {
    const auto [from, fromFactor] = inSiUnits(unit);
    const auto [to, toFactor] = inSiUnits(base);
    return from == to ? std::optional(fromFactor / toFactor) : std::nullopt;
}

} // namespace sidelobe
