#include "ui/render/render_report.h"

#include "core/present/document.h"
#include "core/present/plot_file.h"
#include "ui/format.h"
#include "ui/render/pane.h"
#include "ui/theme.h"

#include <QPdfWriter>
#include <QTextDocument>

namespace sidelobe {
namespace {

/// Pages are laid out in pixels of a screen, and their plots drawn at twice that.
constexpr int dotsPerInch = 96;
constexpr double density = 2;

class Report : public QTextDocument {
public:
    Report(Path page, int width) : page_(std::move(page)), size_(width, 280) {}

protected:
    /// The only things that a page may load are its plots.
    QVariant loadResource(int /*type*/, const QUrl& name) override {
        QImage image(size_ * density, QImage::Format_RGB32);
        image.fill(ui::theme().canvas);
        QCPPainter painter(&image);
        painter.scale(density, density);
        painter.setMode(QCPPainter::pmNonCosmetic);
        ui::drawPane(painter, readPlotFile(plotFileOf(page_, name.path().toStdString())).panes.at(0),
                     {{}, size_}, density);
        painter.end();
        image.setDevicePixelRatio(density);
        addResource(ImageResource, name, image);
        return image;
    }

private:
    Path page_;
    QSize size_;
};

} // namespace

void writeReportPdf(QIODevice& device, const Path& page) {
    QFile file(ui::pathText(page));
    if (!file.open(QIODevice::ReadOnly))
        throw fileError(page, "cannot be read: " + file.errorString().toStdString());
    QPdfWriter writer(&device);
    writer.setCreator("Sidelobe");
    writer.setResolution(dotsPerInch);
    writer.setPageLayout(
        {QPageSize(QPageSize::A4), QPageLayout::Portrait, {12, 12, 12, 12}, QPageLayout::Millimeter});

    Report report(page, writer.width() - 10);
    QFont font = QApplication::font();
    font.setPointSizeF(7.5);
    report.setDefaultFont(font);
    report.documentLayout()->setPaintDevice(&writer);
    report.setPageSize(QSizeF(writer.width(), writer.height()));
    report.setHtml(QString::fromUtf8(file.readAll()));
    writer.setTitle(report.metaInformation(QTextDocument::DocumentTitle));

    QPainter painter(&writer);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    for (int index = 0; index < report.pageCount(); ++index) {
        if (index > 0)
            writer.newPage();
        const QRect part(0, index * writer.height(), writer.width(), writer.height());
        painter.resetTransform();
        painter.translate(0, -part.top());
        report.drawContents(&painter, part);
    }
}

} // namespace sidelobe
