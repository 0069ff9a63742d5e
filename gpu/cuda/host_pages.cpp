#include "gpu/cuda/host_pages.h"

#include "core/base/platform/heap.h"

#include <cstring>
#include <new>

namespace sidelobe::gpu {
namespace {

constexpr std::align_val_t largePage{2 << 20};

} // namespace

HostPages::HostPages(size_t bytes)
    : bytes_(bytes), data_(static_cast<std::byte*>(::operator new(bytes, largePage))) {
    preferLargePages(data(), bytes);
    std::memset(data(), 0, bytes);
}

void HostPages::Free::operator()(std::byte* data) const {
    ::operator delete(data, largePage);
}

} // namespace sidelobe::gpu
