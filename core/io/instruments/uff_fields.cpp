#include "core/io/instruments/uff_fields.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

namespace sidelobe::io::uff {
namespace {

/// Takes an exponent off the text after a mantissa, and returns it as from_chars wants it.
std::string takeExponent(std::string_view& rest, bool afterPoint) {
    const size_t letters = !rest.empty() && std::string_view("EeDd").find(rest[0]) != std::string_view::npos;
    const size_t first = letters + (rest.size() > letters && (rest[letters] == '+' || rest[letters] == '-'));
    size_t end = std::min(rest.find_first_not_of("0123456789", first), rest.size());
    // The digit before a point starts the next number.
    const bool touches = end < rest.size() && rest[end] == '.';
    if (touches && end - first >= 3)
        --end;
    const bool bare = afterPoint && first == 1 && end - first == 3;
    if (end == first || (letters == 0 && !bare))
        return {};
    std::string exponent = "e" + std::string(rest.substr(letters, end - letters));
    rest.remove_prefix(end);
    return exponent;
}

struct Dimension {
    const char* unit; ///< what follows the length's, if `length` is 1 and `force` 0
    int length = 0;
    int force = 0;
};

} // namespace

std::vector<double> numbersIn(std::string_view line) {
    constexpr size_t narrowestField = 13;
    std::vector<double> numbers;
    while (true) {
        line.remove_prefix(std::min(line.find_first_not_of(" +\t"), line.size()));
        // Fortran fills a field with stars if the number does not fit.
        if (line.starts_with('*')) {
            numbers.push_back(NAN);
            line.remove_prefix(std::min({narrowestField, line.find_first_not_of('*'), line.size()}));
            continue;
        }
        double value = 0;
        const char* const end = line.data() + line.size();
        const auto length = size_t(
            std::from_chars(end - line.size(), end, value, std::chars_format::fixed).ptr - line.data());
        if (length == 0)
            return numbers;
        std::string text(line.substr(0, length));
        line.remove_prefix(length);
        if (const std::string exponent = takeExponent(line, text.find('.') != std::string::npos);
            !exponent.empty()) {
            text += exponent;
            if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc())
                value = exponent[1] == '-' ? 0 : NAN;
        }
        numbers.push_back(value);
    }
}

void applyDataType(int dataType, bool rotation, UnitSystem system, Channel& channel) {
    static const std::map<int, Dimension> straight{
        {2, {"Pa", -2, 1}}, {8, {"", 1}},        {9, {"N", 0, 1}}, {11, {"/s", 1}},    {12, {"/s²", 1}},
        {13, {"N", 0, 1}},  {15, {"Pa", -2, 1}}, {19, {"rpm"}},    {21, {"Pa", -2, 1}}};
    static const std::map<int, Dimension> turning{
        {8, {"rad"}}, {9, {"N·m", 1, 1}}, {11, {"rad/s"}}, {12, {"rad/s²"}}, {13, {"N·m", 1, 1}}};
    const auto& dimensions = rotation && turning.contains(dataType) ? turning : straight;
    const auto found = dimensions.find(dataType);
    if (found == dimensions.end())
        return;
    const Dimension& dimension = found->second;
    channel.unit = dimension.unit;
    if (dimension.length == 1 && dimension.force == 0) {
        for (const auto& [name, inAMetre] :
             {std::pair{"mm", 1e3}, {"cm", 1e2}, {"in", 1 / 0.0254}, {"ft", 1 / 0.3048}}) {
            if (std::abs(system.length / inAMetre - 1) < 1e-5) {
                channel.unit.insert(0, name);
                return;
            }
        }
        channel.unit.insert(0, "m");
    }
    channel.source.gain /=
        std::pow(system.length, dimension.length) * std::pow(system.force, dimension.force);
}

} // namespace sidelobe::io::uff
