#pragma once

// What a program and its sidelobe-reader say to each other. The reader parses, and the program keeps the
// cache, so a reader that dies leaves nothing behind.

#include "core/base/platform/process.h"

#include <optional>

namespace sidelobe::io {

struct Packet {
    /// Each with its fields. Numbers are text.
    enum class Kind : int64_t {
        // From the program:
        Read,   ///< the release, the absolute path, the inode, the store's size, and each option's name and
                ///< value
        Answer, ///< to the next three: the store's path
        // From the reader:
        Start,
        Append,   ///< the bytes
        Expect,   ///< their number
        Progress, ///< the fraction
        Step,
        Timed,
        Untimed,
        Done,  ///< the recording
        Failed ///< the ErrorKind, the message, and the option that would settle it or nothing
    };

    Kind kind = Kind::Read;
    std::vector<std::string> fields;
};

/// Returns false if the other end has gone.
bool send(const Pipe& pipe, Packet::Kind kind, const std::vector<std::string_view>& fields = {});
/// None if the other end has gone, or sends what is no packet.
std::optional<Packet> receive(const Pipe& pipe);

} // namespace sidelobe::io
