#include "core/base/platform/shared_memory.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace sidelobe {
namespace {

[[noreturn]] void fail(intptr_t handle) {
    const std::string cause = std::generic_category().message(errno);
    if (handle >= 0)
        close(int(handle));
    throw Error(ErrorKind::GpuUnusable, "Memory cannot be shared with the GPU worker: " + cause + ".");
}

} // namespace

// A memfd has no name that could outlive a crash, and does not count against a container's small /dev/shm.
SharedMemory::SharedMemory(size_t size) : handle_(memfd_create("sidelobe", MFD_CLOEXEC)) {
    if (handle_ < 0 || ftruncate(int(handle_), off_t(size)) != 0)
        fail(handle_);
    name_ = fmt::format("/proc/{}/fd/{}", getpid(), handle_);
    map(size);
}

SharedMemory::SharedMemory(const std::string& name, size_t size)
    : name_(name), handle_(open(name.c_str(), O_RDWR | O_CLOEXEC)) {
    if (handle_ < 0)
        fail(handle_);
    map(size);
}

void SharedMemory::map(size_t size) {
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, int(handle_), 0);
    if (start == MAP_FAILED)
        fail(handle_);
    bytes_ = {static_cast<std::byte*>(start), size};
}

SharedMemory::~SharedMemory() {
    munmap(bytes_.data(), bytes_.size());
    close(int(handle_));
}

} // namespace sidelobe
