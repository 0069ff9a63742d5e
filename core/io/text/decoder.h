#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace sidelobe::io {

/// Turns the next piece of a text into UTF-8. A byte that does not decode spoils only its own character.
using Decoder = std::function<std::string(std::string_view)>;

/// Empty if the system does not know that encoding.
Decoder decoderFor(const std::string& encoding);

#ifdef _WIN32
/// Qt has the Unicode encodings and Latin-1 on every system, but the others only through ICU. Its Windows
/// build has no ICU, so there they are the system's code pages.
Decoder codePageDecoder(const std::string& encoding);
#endif

} // namespace sidelobe::io
