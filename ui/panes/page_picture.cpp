#include "ui/panes/page_picture.h"

#include <QBuffer>
#include <QPdfWriter>

namespace sidelobe::ui {
namespace {

constexpr int pixelScale = 2;
constexpr int titleHeight = 34;

void draw(QCPPainter& painter, const PageView& page, const FigureOptions& options) {
    const PaperColors onPaper;
    QRect area({}, options.size);
    painter.fillRect(area, theme().canvas);
    if (!options.title.isEmpty()) {
        QFont font = plotFont(true);
        font.setPixelSize(15);
        painter.setFont(font);
        painter.setPen(theme().text);
        const QRect line(leftMargin, 6, area.width() - leftMargin - 8, titleHeight - 6);
        painter.drawText(line, Qt::AlignVCenter | Qt::TextSingleLine,
                         QFontMetrics(font).elidedText(options.title, Qt::ElideRight, line.width()));
        area.setTop(titleHeight);
    }
    for (const auto& [plot, place] : page.placesIn(area, options.pane))
        plot->drawOnPaper(painter, place, options.paper);
}

} // namespace

QImage figureImage(const PageView& page, const FigureOptions& options) {
    QImage image(options.size * pixelScale, QImage::Format_RGB32);
    QCPPainter painter(&image);
    painter.setMode(QCPPainter::pmNonCosmetic);
    painter.scale(pixelScale, pixelScale);
    draw(painter, page, options);
    painter.end();
    return image;
}

QByteArray figurePdf(const PageView& page, const FigureOptions& options) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setCreator("Sidelobe");
    writer.setTitle(options.title);
    writer.setResolution(72);
    writer.setPageLayout({QPageSize(options.size, QPageSize::Point, {}, QPageSize::ExactMatch),
                          QPageLayout::Portrait, QMarginsF()});
    QCPPainter painter(&writer);
    painter.setMode(QCPPainter::pmVectorized);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    draw(painter, page, options);
    painter.end();
    return buffer.data();
}

} // namespace sidelobe::ui
