#include "core/io/export/npy.h"

#include <fmt/core.h>

namespace sidelobe {

std::string npyHeader(const std::vector<int64_t>& shape, bool complex) {
    std::string lengths;
    for (const int64_t length : shape)
        lengths += fmt::format("{}, ", length);
    std::string description = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({})}}",
                                          complex ? "<c16" : "<f8", lengths);

    // Version 1.0 has a 16-bit length, and pads the header with spaces to a multiple of 64 bytes.
    const std::string magic("\x93NUMPY\x01\x00", 8);
    description.append(63 - (magic.size() + 2 + description.size()) % 64, ' ').append("\n");
    return magic + char(description.size() % 256) + char(description.size() / 256) + description;
}

} // namespace sidelobe
