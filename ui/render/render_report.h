#pragma once

#include "core/base/path.h"

namespace sidelobe {

/// Prints the page that saveDocument() wrote for a PDF, with the plot files beside it.
std::string reportPdfBytes(const Path& page);

} // namespace sidelobe
