#pragma once

namespace sidelobe {

/// Gives the system what has been freed, which the heap would otherwise keep beside the next large arrays.
void releaseFreedMemory();

} // namespace sidelobe
