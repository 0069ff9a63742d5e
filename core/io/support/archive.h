#pragma once

#include "core/io/support/input.h"

#include <functional>

namespace sidelobe::io {

struct Member {
    std::string name; ///< with its folders; empty if it cannot be decoded
    FileRange content;
};

/// The files in a ZIP or tar archive: in place if they are stored as they are, else unpacked into the cache.
/// No name is ever used as a path. `wanted` picks them by name.
std::vector<Member> unpackArchive(Input& input, bool (*wanted)(std::string_view name),
                                  std::vector<std::string>& warnings);

/// Gives the next bytes of a member, which last until the next call. Empty at its end.
using MoreBytes = std::function<std::string_view()>;

/// Shows each file of an archive in turn, and keeps none. Throws if the archive is damaged.
void streamArchive(Input& input, const std::function<void(const std::string& name, const MoreBytes&)>& use);

/// Of a ZIP archive; empty for any other file.
std::string_view firstMemberName(const Input& input);

} // namespace sidelobe::io
