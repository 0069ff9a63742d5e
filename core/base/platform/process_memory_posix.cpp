#include "core/base/platform/process_memory.h"

#include "core/base/error.h"

#include <sys/prctl.h>
#include <sys/uio.h>

#include <bit>
#include <cerrno>
#include <system_error>

namespace sidelobe {

void allowReadingBy(int64_t process) {
    // This fails on a kernel without the Yama module, which needs no such leave.
    prctl(PR_SET_PTRACER, process, 0, 0, 0);
}

void readMemoryOf(int64_t process, int64_t address, std::span<std::byte> out) {
    while (!out.empty()) {
        const iovec to{out.data(), out.size()};
        const iovec from{std::bit_cast<void*>(address), out.size()};
        const ssize_t count = process_vm_readv(pid_t(process), &to, 1, &from, 1, 0);
        if (count <= 0)
            throw Error(
                ErrorKind::GpuUnusable,
                "The GPU worker cannot read the array: " + std::generic_category().message(errno) +
                    ". The system must allow process_vm_readv, with kernel.yama.ptrace_scope at 0 or 1.");
        address += count;
        out = out.subspan(size_t(count));
    }
}

} // namespace sidelobe
