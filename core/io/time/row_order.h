#pragma once

#include "core/io/time/stamps.h"

namespace sidelobe::io {

/// A copy in the cache, with the last sample first.
void reverse(Input& input, Channel& channel);

/// The rows in the order of their stamps.
struct RowOrder {
    std::vector<uint32_t> rows;
    bool exact = false; ///< nearly all steps are then alike, so the stamps are surely right
};

/// Nothing if rows would then lie on top of others, as after a clock was set back, or if they are too many.
std::optional<RowOrder> sortedRows(const Stamps& stamps);

/// A copy in the cache, in that order. The channel must have as many samples.
void reorder(Input& input, const RowOrder& order, Channel& channel);

} // namespace sidelobe::io
