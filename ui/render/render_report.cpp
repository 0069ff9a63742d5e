#include "ui/render/render_report.h"

#include "core/present/document.h"
#include "core/present/drawing/layout.h"
#include "ui/format.h"
#include "ui/render/paint.h"

#include <QAbstractTextDocumentLayout>
#include <QApplication>
#include <QBuffer>
#include <QFile>
#include <QPainter>
#include <QPdfWriter>
#include <QTextDocument>

namespace sidelobe {

/// Stands in for the images of a page, and draws the plots that they name as lines and text.
class PlotObjects : public QObject, public QTextObjectInterface {
    Q_OBJECT
    Q_INTERFACES(QTextObjectInterface)

public:
    PlotObjects(Path page, double width) : page_(std::move(page)), sheet_{width, 250, 2} {}

    QSizeF intrinsicSize(QTextDocument*, int, const QTextFormat&) override {
        return {sheet_.width, sheet_.height};
    }

    void drawObject(QPainter* painter, const QRectF& place, QTextDocument*, int,
                    const QTextFormat& format) override {
        // Qt also offers those that only border on the page.
        if (!painter->clipBoundingRect().contains(place.center()))
            return;
        const Figure figure = readPlotFile(plotFileOf(page_, format.toImageFormat().name().toStdString()));
        painter->translate(place.topLeft());
        ui::paintShapes(*painter, drawing::layOut(figure, sheet_).shapes, {});
        painter->translate(-place.topLeft());
    }

private:
    Path page_;
    drawing::Sheet sheet_;
};

std::string reportPdfBytes(const Path& page) {
    // Pages are laid out in the pixels of a screen.
    constexpr int dotsPerInch = 96;
    QFile file(ui::pathText(page));
    if (!file.open(QIODevice::ReadOnly))
        throw fileError(page, "cannot be read: " + file.errorString().toStdString());
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setCreator("Sidelobe");
    writer.setResolution(dotsPerInch);
    writer.setPageLayout(
        {QPageSize(QPageSize::A4), QPageLayout::Portrait, {12, 12, 12, 12}, QPageLayout::Millimeter});

    PlotObjects plots(page, writer.width() - 10);
    QTextDocument report;
    QFont font = QApplication::font();
    font.setPointSizeF(7.5);
    report.setDefaultFont(font);
    report.documentLayout()->setPaintDevice(&writer);
    report.documentLayout()->registerHandler(QTextFormat::ImageObject, &plots);
    report.setPageSize(QSizeF(writer.width(), writer.height()));
    report.setHtml(QString::fromUtf8(file.readAll()));
    writer.setTitle(report.metaInformation(QTextDocument::DocumentTitle));

    QPainter painter(&writer);
    for (int index = 0; index < report.pageCount(); ++index) {
        if (index > 0)
            writer.newPage();
        const QRect part(0, index * writer.height(), writer.width(), writer.height());
        painter.resetTransform();
        painter.translate(0, -part.top());
        report.drawContents(&painter, part);
    }
    painter.end();
    return buffer.data().toStdString();
}

} // namespace sidelobe

#include "render_report.moc"
