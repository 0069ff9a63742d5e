#include "ui/panes/plot_picture.h"

#include "core/io/export/output_path.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/panes/plot.h"
#include "ui/render/paint.h"
#include "ui/render/render_plot.h"
#include "ui/shell/commands/background_export.h"

#include <QPdfWriter>

namespace sidelobe::ui {
namespace {

constexpr int pixelScale = 2;

/// A plot that the window has squeezed would make a poor figure.
QSize pageSizeOf(const Plot& plot, qsizetype plotCount) {
    return plot.size().expandedTo({800, plotCount == 1 ? 360 : 200});
}

QSize pageSizeOf(const QList<Plot*>& plots) {
    QSize size(0, 0);
    for (const Plot* plot : plots) {
        const QSize own = pageSizeOf(*plot, plots.size());
        size = {std::max(size.width(), own.width()), size.height() + own.height()};
    }
    return size;
}

void drawPlots(QCPPainter& painter, const QList<Plot*>& plots) {
    const int width = pageSizeOf(plots).width();
    for (Plot* plot : plots) {
        const int height = pageSizeOf(*plot, plots.size()).height();
        plot->toPainter(&painter, width, height);
        painter.translate(0, height);
        // Its axes are still laid out for the page.
        plot->replot();
    }
}

QByteArray pdfOf(const QList<Plot*>& plots) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setCreator("Sidelobe");
    writer.setResolution(72);
    writer.setPageLayout({QPageSize(pageSizeOf(plots), QPageSize::Point, {}, QPageSize::ExactMatch),
                          QPageLayout::Portrait, QMarginsF()});
    QCPPainter painter(&writer);
    painter.setMode(QCPPainter::pmVectorized);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    drawPlots(painter, plots);
    painter.end();
    return buffer.data();
}

QByteArray pngOf(const QImage& image) {
    QBuffer buffer;
    if (!image.save(&buffer, "PNG"))
        throw std::bad_alloc();
    return buffer.data();
}

} // namespace

QImage pictureOf(const QList<Plot*>& plots) {
    QImage image(pageSizeOf(plots) * pixelScale, QImage::Format_RGB32);
    image.fill(theme().canvas);
    QCPPainter painter(&image);
    painter.setMode(QCPPainter::pmNonCosmetic);
    painter.scale(pixelScale, pixelScale);
    drawPlots(painter, plots);
    painter.end();
    return image;
}

void askAndSavePicture(Session& session, QWidget* parent, const QList<Plot*>& plots, const Path& suggestion,
                       const std::function<void(const Message&)>& tell) {
    const auto save = [&session, parent, plots, tell](const Path& path, int) {
        // Only drawing needs this thread.
        const bool isPdf = extensionOf(path) == "pdf";
        const auto write = [path, pdf = isPdf ? pdfOf(plots) : QByteArray(),
                            image = isPdf ? QImage() : pictureOf(plots)](const Control& control) {
            requireExtension(path, {"png", "pdf"});
            OutputFile file(path);
            file.write((image.isNull() ? pdf : pngOf(image)).toStdString());
            control.throwIfStopped();
            file.commit();
            return Warnings();
        };
        exportInBackground(session, parent, path, write, tell);
    };
    askWhereToSave(parent, "Export a picture", suggestion, {{"PNG", "png"}, {"PDF", "pdf"}}, save);
}

void askAndSaveFigure(Session& session, QWidget* parent, Figure figure, const Path& suggestion,
                      const std::function<void(const Message&)>& tell) {
    const auto save = [&session, parent, shared = std::make_shared<const Figure>(std::move(figure)),
                       tell](const Path& path, int) {
        const auto write = [path, shared, palette = themePalette()](const Control& control) {
            OutputFile file(path);
            file.write(pictureBytes(path, *shared, palette));
            control.throwIfStopped();
            file.commit();
            return Warnings();
        };
        exportInBackground(session, parent, path, write, tell);
    };
    askWhereToSave(parent, "Export a picture", suggestion, {{"PNG", "png"}, {"PDF", "pdf"}}, save);
}

} // namespace sidelobe::ui
