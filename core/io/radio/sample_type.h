#pragma once

#include "core/signal/encoding.h"

#include <optional>
#include <string_view>

namespace sidelobe::io {

struct SampleType {
    Encoding encoding;
    bool complex = false;

    int bytes() const { return (complex ? 2 : 1) * bytesOf(encoding.type); }
};

/// Takes SigMF's names, such as "ci16_le" and "ru8", and those of --format, which lack the r.
std::optional<SampleType> parseSampleType(std::string_view name);

} // namespace sidelobe::io
