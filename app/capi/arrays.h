#pragma once

#include "app/capi/sidelobe.h"
#include "core/calculator/calculator.h"

namespace sidelobe::capi {

/// The caller's arrays as channels that read them in place.
struct CallersArrays {
    NamedChannels channels;
    std::vector<std::span<const std::byte>> memory; ///< from the first byte of each to its last
};

/// Throws ErrorKind::Usage for a field that cannot be right.
CallersArrays readArrays(const sidelobe_array* arrays, int count);

} // namespace sidelobe::capi
