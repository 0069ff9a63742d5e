#pragma once

// Whoever holds a file open checks that its samples stay as they were, however it grows. So a copy of some of
// them is good for as long as jobs come from the same opening.

#include "core/base/platform/file.h"

namespace sidelobe {

/// A number that no other opening of any file has. A borrowed file has that of its lender.
int64_t openingOf(const std::shared_ptr<const InputFile>& file);

std::shared_ptr<const InputFile> borrowFile(const Path& path, LentFile lent, int64_t opening);

} // namespace sidelobe
