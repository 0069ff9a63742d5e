#pragma once

#include <cstddef>

namespace sidelobe {

/// Gives the system what has been freed, which the heap would otherwise keep beside the next large arrays.
void releaseFreedMemory();

inline constexpr size_t largePageBytes = 2 << 20;

/// Asks for large pages under an array that will be used whole. They are quicker to come by and to address.
void preferLargePages(void* data, size_t bytes);

} // namespace sidelobe
