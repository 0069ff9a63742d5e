#include "core/base/platform/heap.h"

#include <malloc.h>

namespace sidelobe {

void releaseFreedMemory() {
    _heapmin();
}

// Windows gives them only to an account that may lock memory.
void preferLargePages(void* /*data*/, size_t /*bytes*/) {}

} // namespace sidelobe
