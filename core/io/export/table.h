#pragma once

#include "core/base/path.h"
#include "core/compute/control.h"

#include <cstdint>
#include <vector>

namespace sidelobe {

/// Names and values that say how a result was made.
using Properties = std::vector<std::pair<std::string, std::string>>;

struct TextColumn {
    std::string header;
    std::vector<std::string> cells; ///< one for each row
};

/// Numbers along an axis, such as levels by frequency.
struct Table {
    Properties properties;
    std::string axisHeader;
    std::vector<double> axis; ///< one for each row
    std::vector<std::string> headers;
    std::vector<double> values; ///< as [row][header]
    bool axisInNpy = true;      ///< as the first column; CSV always has it
    /// If it is not empty, the values are pairs of real and imaginary parts, and in a .npy file each row is a
    /// complex array of this shape.
    std::vector<int64_t> complexShape;
    std::vector<TextColumn> texts; ///< they follow the numbers; a .npy file leaves them out
};

/// Writes .csv, with the properties in # lines, or .npy, as the extension says. Throws ErrorKind::Usage for
/// any other.
void writeTable(const Path& path, const Table& table, const Control& control = {});

} // namespace sidelobe
