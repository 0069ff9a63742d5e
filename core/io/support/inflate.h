#pragma once

#include "core/io/support/input.h"

#include <functional>

namespace sidelobe::io {

/// Hands over what a zlib stream in the input unpacks to. Returns false if it breaks off, and throws if it is
/// damaged.
bool inflateRange(Input& input, int64_t offset, int64_t end,
                  const std::function<void(std::string_view)>& use);

} // namespace sidelobe::io
