#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// What every kind of written file does with its handle. After `false`, the system's last error is the cause.

namespace sidelobe {

[[nodiscard]] bool writeAllAt(intptr_t handle, int64_t offset, std::span<const std::byte> bytes);

/// True as well where the file system cannot flush, as on some network shares.
[[nodiscard]] bool flushToDisk(intptr_t handle);

} // namespace sidelobe
