#include "core/base/unit_factor.h"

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
    using Units = std::map<std::string, std::pair<std::string, double>>;
    // The case of a symbol matters: pA is a current, mG a magnetic field and Mg a mass.
    static const Units symbols{{"g", {"m/s2", standardGravity}},
                               {"G", {"m/s2", standardGravity}},
                               {"mg", {"m/s2", 1e-3 * standardGravity}},
                               {"ug", {"m/s2", 1e-6 * standardGravity}},
                               {"v", {"V", 1}},
                               {"pa", {"Pa", 1}}};
    static const Units words{{"in/s2", {"m/s2", inch}},    {"ft/s2", {"m/s2", 12 * inch}},
                             {"in/s", {"m/s", inch}},      {"ft/s", {"m/s", 12 * inch}},
                             {"ips", {"m/s", inch}},       {"in", {"m", inch}},
                             {"ft", {"m", 12 * inch}},     {"mil", {"m", 1e-3 * inch}},
                             {"mils", {"m", 1e-3 * inch}}, {"volt", {"V", 1}},
                             {"volts", {"V", 1}},          {"pascal", {"Pa", 1}},
                             {"pascals", {"Pa", 1}}};
    static const std::map<std::string, double> prefixes{{"p", 1e-12}, {"n", 1e-9}, {"u", 1e-6},
                                                        {"m", 1e-3},  {"c", 1e-2}, {"", 1},
                                                        {"h", 1e2},   {"k", 1e3},  {"M", 1e6}};
    const std::string plain = plainSpelling(unit);
    for (const char* base : {"V", "A", "C", "Pa", "m/s2", "m/s", "m"})
        for (const auto& [prefix, factor] : prefixes)
            if (plain == prefix + base)
                return {base, factor};
    if (const auto symbol = symbols.find(plain); symbol != symbols.end())
        return symbol->second;
    if (const auto word = words.find(lowerCase(plain)); word != words.end())
        return word->second;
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
