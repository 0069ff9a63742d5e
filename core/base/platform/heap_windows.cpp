#include "core/base/platform/heap.h"

#include <malloc.h>

namespace sidelobe {

void releaseFreedMemory() {
    _heapmin();
}

} // namespace sidelobe
