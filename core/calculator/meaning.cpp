#include "core/calculator/meaning.h"

#include <cmath>

namespace sidelobe::calculator {
namespace {

/// Only what both have.
Meaning common(const Meaning& a, const Meaning& b, double power) {
    if (a.unit != b.unit)
        return {.power = NAN};
    return {a.unit, a.fullScale == b.fullScale ? a.fullScale : std::nullopt,
            a.reference == b.reference ? a.reference : std::nullopt, power};
}

double onlyOffsetOf(const Meaning& a, const Meaning& b) {
    return a.offsetHz == 0 ? b.offsetHz : b.offsetHz == 0 ? a.offsetHz : 0;
}

std::optional<std::string> withEnding(const std::string& unit, std::string_view old,
                                      const char* replacement) {
    if (!unit.ends_with(old))
        return std::nullopt;
    return unit.substr(0, unit.size() - old.size()) + replacement;
}

} // namespace

Meaning meaningOf(const Channel& channel) {
    return {channel.unit, channel.fullScale, channel.reference, 1, channel.offsetHz()};
}

void applyMeaning(const Meaning& meaning, Channel& channel) {
    if (meaning.offsetHz != 0)
        channel.centerHz = meaning.offsetHz;
    if (meaning.power == 1) {
        channel.unit = meaning.unit;
        channel.fullScale = meaning.fullScale;
        channel.reference = meaning.reference;
    } else if (meaning.power == 2 && !meaning.unit.empty()) {
        const bool simple = meaning.unit.find_first_of("/· ") == std::string::npos;
        channel.unit = simple ? meaning.unit + "²" : "(" + meaning.unit + ")²";
    }
}

Meaning sumOf(const Meaning& a, const Meaning& b) {
    Meaning sum = a.power == 0 ? b : b.power == 0 ? a : common(a, b, a.power == b.power ? a.power : NAN);
    sum.offsetHz = a.offsetHz == b.offsetHz ? a.offsetHz : onlyOffsetOf(a, b);
    return sum;
}

Meaning productOf(const Meaning& a, const Meaning& b) {
    Meaning product = a.power == 0 ? b : b.power == 0 ? a : common(a, b, a.power + b.power);
    product.offsetHz = onlyOffsetOf(a, b);
    return product;
}

Meaning raised(Meaning meaning, double exponent) {
    meaning.power = meaning.power == 0 ? 0 : meaning.power * exponent;
    return withoutOffset(meaning);
}

Meaning withoutOffset(Meaning meaning) {
    meaning.offsetHz = 0;
    return meaning;
}

std::string integratedUnit(const std::string& unit) {
    for (const char* perSecondSquared : {"/s²", "/s^2", "/s2"})
        if (const auto velocity = withEnding(unit, perSecondSquared, "/s"))
            return *velocity;
    return unit.empty() ? unit : withEnding(unit, "/s", "").value_or(unit + "·s");
}

std::string differentiatedUnit(const std::string& unit) {
    if (const auto plain = withEnding(unit, "·s", ""))
        return *plain;
    return unit.empty() ? unit : withEnding(unit, "/s", "/s²").value_or(unit + "/s");
}

} // namespace sidelobe::calculator
