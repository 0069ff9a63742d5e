#include "core/io/isolation/packet.h"

#include <algorithm>
#include <array>

namespace sidelobe::io {

// A packet is its kind, the number of its fields and the length of each, as int64, and then the fields.

bool send(const Pipe& pipe, Packet::Kind kind, const std::vector<std::string_view>& fields) {
    std::vector head{int64_t(kind), std::ssize(fields)};
    for (const std::string_view field : fields)
        head.push_back(std::ssize(field));
    return pipe.write(std::as_bytes(std::span(head))) &&
           std::ranges::all_of(
               fields, [&](std::string_view field) { return pipe.write(std::as_bytes(std::span(field))); });
}

std::optional<Packet> receive(const Pipe& pipe) {
    constexpr uint64_t mostFields = 1024;
    constexpr uint64_t mostBytes = uint64_t(4) << 30;
    std::array<uint64_t, 2> head{};
    if (!pipe.read(std::as_writable_bytes(std::span(head))) || head[0] > uint64_t(Packet::Kind::Failed) ||
        head[1] > mostFields)
        return std::nullopt;
    std::vector<uint64_t> lengths(head[1]);
    if (!pipe.read(std::as_writable_bytes(std::span(lengths))))
        return std::nullopt;
    Packet packet{Packet::Kind(head[0])};
    for (const uint64_t length : lengths)
        if (length > mostBytes ||
            !pipe.read(std::as_writable_bytes(std::span(packet.fields.emplace_back(length, '\0')))))
            return std::nullopt;
    return packet;
}

} // namespace sidelobe::io
