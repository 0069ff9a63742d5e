#include "core/io/text/quantities.h"

#include "core/base/text.h"
#include "core/io/support/names.h"
#include "core/io/text/cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe::io {
namespace {

constexpr std::string_view prefixedUnits =
    "V A W Hz s Pa g N m T F H bar Ohm ohm \u03a9 \u2126 VDC VAC ADC AAC Vrms Vpp";

struct Prefixed {
    int decades = 0;
    std::string_view base;
};

Prefixed splitPrefix(std::string_view unit) {
    constexpr std::pair<std::string_view, int> prefixes[] = {
        {"p", -12}, {"n", -9}, {"u", -6}, {"\u00b5", -6}, {"\u03bc", -6}, {"m", -3},
        {"h", 2},   {"k", 3},  {"K", 3},  {"M", 6},       {"G", 9}};
    for (const auto& [prefix, decades] : prefixes)
        if (unit.starts_with(prefix) && isOneOf(unit.substr(prefix.size()), prefixedUnits))
            return {decades, unit.substr(prefix.size())};
    return {0, unit};
}

size_t numberLength(std::string_view text) {
    const auto skip = [&](size_t from, std::string_view letters) {
        return std::min(text.find_first_not_of(letters, from), text.size());
    };
    const bool typeset = std::ranges::count(typesetMinusSigns, text.substr(0, 3)) > 0;
    const size_t sign = typeset ? 3 : skip(0, "+-");
    const size_t mantissa = skip(sign, "0123456789.,");
    if (mantissa == text.size() || (text[mantissa] | 0x20) != 'e')
        return mantissa;
    const size_t digits = skip(mantissa + 1, "+-");
    const size_t end = skip(digits, "0123456789");
    return end > digits ? end : mantissa;
}

} // namespace

bool looksLikeUnit(std::string_view cell) {
    constexpr std::string_view units =
        "v mv uv µv kv volt volts a ma amp amps ampere w watt g mg pa kpa bar n nm m mm um m/s m/s^2 m/s2 "
        "m/s² mm/s hz rpm db dbm % c °c degc k deg rad rad/s deg/s counts lsb sequence ts rn a.u. - lbf lb "
        "kg kn psi hpa mpa mbar torr degf °f ° µε με ue ustrain µt μt ut nt µa μa ua µm μm cm inch in/s ft "
        "km/h mph l/min ppm lux ohm ohms khz mhz kw mw vdc vac vrms dba dbv dbfs %rh °/s";
    return withoutBrackets(cell) != cell || secondsPerUnit(cell) || isOneOf(lowerCase(cell), units);
}

std::optional<int> decadesAbove(std::string_view unit, std::string_view target) {
    if (unit == target)
        return 0;
    const Prefixed own = splitPrefix(unit);
    const Prefixed wanted = splitPrefix(target);
    return own.base == wanted.base ? std::optional(own.decades - wanted.decades) : std::nullopt;
}

std::string_view baseUnit(std::string_view unit) {
    return splitPrefix(unit).base;
}

std::optional<Quantity> splitQuantity(std::string_view cell) {
    constexpr size_t longest = 80;
    if (cell.empty() || cell.size() > longest)
        return std::nullopt;
    Quantity quantity;
    if (const size_t mark = cell.find_first_of(":="); mark != std::string_view::npos) {
        quantity.label = trimmed(cell.substr(0, mark));
        if (quantity.label.empty() || numberLength(quantity.label) > 0 ||
            quantity.label.find_first_of(",;\t|") != std::string_view::npos)
            return std::nullopt;
        cell = trimmed(cell.substr(mark + 1));
    }
    quantity.number = cell.substr(0, numberLength(cell));
    if (kindOf(quantity.number) != CellKind::Number)
        return std::nullopt;
    std::string_view unit = trimmed(cell.substr(quantity.number.size()));
    for (const std::string_view space : {"\u00a0", "\u202f"})
        unit.remove_prefix(unit.starts_with(space) ? space.size() : 0);
    quantity.unit = unit;
    const bool known = isOneOf(baseUnit(unit), prefixedUnits) ||
                       (unit != "-" && withoutBrackets(unit) == unit && looksLikeUnit(unit));
    return (unit.empty() ? !quantity.label.empty() : known) ? std::optional(quantity) : std::nullopt;
}

std::optional<std::string> bareNumber(std::string_view cell, const Affixes& affixes) {
    const auto quantity = affixes.empty() ? std::nullopt : splitQuantity(cell);
    if (!quantity || quantity->label != affixes.label)
        return std::nullopt;
    const auto decades = decadesAbove(quantity->unit, affixes.unit);
    if (decades.value_or(0) == 0)
        return decades ? std::optional(std::string(quantity->number)) : std::nullopt;
    const std::string_view mantissa = quantity->number.substr(0, quantity->number.find_first_of("eE"));
    const std::string_view exponent =
        quantity->number.substr(std::min(mantissa.size() + 1, quantity->number.size()));
    return fmt::format("{}e{:.0f}", mantissa, parseCell(exponent, '.').value_or(0) + *decades);
}

} // namespace sidelobe::io
