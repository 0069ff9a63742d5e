#pragma once

#include "core/io/support/names.h"

namespace sidelobe::io {

struct WrittenRate {
    StatedRate rate;
    bool bareInterval = false; ///< has no unit of its own, and was taken as seconds
    bool doubtfulMark = false; ///< the number's mark may be a decimal one, or group thousands
};

/// Reads a setting's value, such as "1.5e-3", "10 ms", "1.00GSa/s" or "00:00:10". Where no unit follows the
/// number, `otherCell` may be one. `decimalMark` is that of the file's samples, or 0.
std::optional<WrittenRate> readWrittenRate(std::string_view name, std::string_view value,
                                           std::string_view otherCell = {}, char decimalMark = 0);

} // namespace sidelobe::io
