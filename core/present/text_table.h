#pragma once

#include <string>
#include <vector>

namespace sidelobe {

using Row = std::vector<std::string>;

/// Rows in columns. `alignment` has an l or an r for each.
std::string tableText(const std::vector<Row>& rows, std::string_view alignment);

} // namespace sidelobe
