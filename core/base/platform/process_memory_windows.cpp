#include "core/base/platform/process_memory.h"

#include "core/base/error.h"
#include "core/base/platform/win32.h"

#include <bit>

namespace sidelobe {

// Windows lets a user's processes read each other.
void allowReadingBy(int64_t /*process*/) {}

void readMemoryOf(int64_t process, int64_t address, std::span<std::byte> out) {
    const win32::OwnedHandle owner(OpenProcess(PROCESS_VM_READ, FALSE, DWORD(process)));
    if (!owner ||
        !ReadProcessMemory(owner.get(), std::bit_cast<const void*>(address), out.data(), out.size(), nullptr))
        throw Error(ErrorKind::GpuUnusable,
                    "The GPU worker cannot read the array: " + win32::errorText() + ".");
}

} // namespace sidelobe
