#pragma once

#include "core/present/document.h"

#include <QImage>

namespace sidelobe {

/// Prints the page that writeForPrint() wrote, with the pictures beside it.
std::string reportPdfBytes(const Path& page);

struct ReportPreview {
    int pageCount = 0;
    QList<QImage> pages; ///< the first of them
};

/// The sheets of the PDF, that many pixels wide. It may be called from any thread.
ReportPreview previewOf(const Document& document, int width, int mostPages, const Control& control);

} // namespace sidelobe
