#pragma once

#include "core/base/platform/process.h"
#include "core/io/support/input.h"

namespace sidelobe::io {

/// Runs the input's reader in sidelobe-reader. Throws an Error if that crashes, or if a library makes no
/// progress for 10 s. `options` are those that the input was made with.
Recording readInIsolation(Input& input, const OpenOptions& options);

/// All that sidelobe-reader does. The process ends as soon as the pipe closes.
[[noreturn]] void serveReading(const Pipe& pipe);

} // namespace sidelobe::io
