#pragma once

#include <QList>
#include <QRectF>

class QTextDocument;

namespace sidelobe::ui {

/// Gives a page that was read from Markdown its fonts, its spacing and the colours of the theme.
void styleManualPage(QTextDocument& document, int textPixels);

/// The ground that belongs behind each block of code. Qt's own would leave no room around the text.
QList<QRectF> codeGrounds(const QTextDocument& document);

} // namespace sidelobe::ui
