#include "core/base/platform/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <memory>

namespace sidelobe {

void releaseFreedMemory() {
    malloc_trim(0);
}

void preferLargePages(void* data, size_t bytes) {
    constexpr size_t pageBytes = 2 << 20;
    if (std::align(pageBytes, pageBytes, data, bytes) != nullptr)
        madvise(data, bytes / pageBytes * pageBytes, MADV_HUGEPAGE);
}

} // namespace sidelobe
