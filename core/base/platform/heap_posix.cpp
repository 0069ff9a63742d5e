#include "core/base/platform/heap.h"

#include <malloc.h>

namespace sidelobe {

void releaseFreedMemory() {
    malloc_trim(0);
}

} // namespace sidelobe
