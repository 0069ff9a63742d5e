#pragma once

// Numbers that are written with a unit or a label: "1.5 mV", "x:0.25".

#include <optional>
#include <string>

namespace sidelobe::io {

/// Whether a cell of a header is a usual unit, or stands in brackets.
bool looksLikeUnit(std::string_view cell);

/// The n for which one `unit` is 10^n of `target`; nothing if they differ in more than an SI prefix.
std::optional<int> decadesAbove(std::string_view unit, std::string_view target);

/// The unit without its SI prefix.
std::string_view baseUnit(std::string_view unit);

struct Quantity {
    std::string_view label;
    std::string_view number;
    std::string_view unit;
};

/// Nothing unless the cell is a number with a label, a usual unit, or both.
std::optional<Quantity> splitQuantity(std::string_view cell);

/// What a column's cells have around their numbers.
struct Affixes {
    std::string label;
    std::string unit;

    bool empty() const { return label.empty() && unit.empty(); }
    bool operator==(const Affixes&) const = default;
};

/// The cell's number alone, in the column's unit: "880e-3" for "880 mV" among volts.
std::optional<std::string> bareNumber(std::string_view cell, const Affixes& affixes);

} // namespace sidelobe::io
