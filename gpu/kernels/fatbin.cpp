#include "gpu/kernels/fatbin.h"

#include <cstdint>
#include <cstring>
#include <set>

asm(".section .rodata\n"
    ".balign 16\n"
    "sidelobeFatbin:\n"
    ".incbin \"" SIDELOBE_FATBIN_PATH "\"\n"
    ".text\n");
extern "C" const unsigned char sidelobeFatbin[];

namespace sidelobe::gpu {
namespace {

template <class Number>
Number fieldAt(uint64_t offset) {
    Number value = 0;
    std::memcpy(&value, sidelobeFatbin + offset, sizeof value);
    return value;
}

} // namespace

const void* fatbin() {
    return sidelobeFatbin;
}

std::vector<int> fatbinArchitectures() {
    // The file's header has its own size at byte 6 and that of all entries at byte 8. An entry's header has
    // its own size at byte 4, its code's size at byte 8 and the architecture at byte 28.
    std::set<int> found;
    const uint64_t first = fieldAt<uint16_t>(6);
    for (uint64_t at = first; at < first + fieldAt<uint64_t>(8);
         at += fieldAt<uint32_t>(at + 4) + fieldAt<uint64_t>(at + 8))
        found.insert(fieldAt<int32_t>(at + 28));
    return {found.begin(), found.end()};
}

} // namespace sidelobe::gpu
