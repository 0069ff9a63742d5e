#pragma once

#include "core/base/path.h"

class QIODevice;

namespace sidelobe {

/// Prints the page that saveDocument() wrote for a PDF, with the plot files beside it.
void writeReportPdf(QIODevice& device, const Path& page);

} // namespace sidelobe
