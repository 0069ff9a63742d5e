#pragma once

#include "core/io/support/input.h"

namespace sidelobe::io {

/// Bytes that libsndfile is shown in place of the file's own, to mend a header.
struct Patch {
    int64_t offset = 0;
    std::string bytes;
};

/// Decodes the file into the cache with libsndfile.
Recording decodeAudio(Input& input, const Patch& patch);

} // namespace sidelobe::io
