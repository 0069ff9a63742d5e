#pragma once

#include "core/io/support/input.h"

namespace sidelobe::io {

struct Member {
    std::string name; ///< with its folders; empty if it cannot be decoded
    FileRange content;
};

/// The files in a ZIP or tar archive: in place if they are stored as they are, else unpacked into the cache.
/// No name is ever used as a path. `wanted` picks them by name.
std::vector<Member> unpackArchive(Input& input, bool (*wanted)(std::string_view name),
                                  std::vector<std::string>& warnings);

} // namespace sidelobe::io
