#include "core/base/platform/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <memory>

namespace sidelobe {

void releaseFreedMemory() {
    malloc_trim(0);
}

void preferLargePages(void* data, size_t bytes) {
    if (std::align(largePageBytes, largePageBytes, data, bytes) != nullptr)
        madvise(data, bytes / largePageBytes * largePageBytes, MADV_HUGEPAGE);
}

} // namespace sidelobe
