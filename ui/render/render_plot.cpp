#include "ui/render/render_plot.h"

#include "core/base/platform/file.h"
#include "core/io/export/output_path.h"
#include "core/present/drawing/layout.h"
#include "core/present/plot_file.h"
#include "ui/format.h"
#include "ui/render/paint.h"
#include "ui/render/render_report.h"

#include <QBuffer>
#include <QColor>
#include <QImage>
#include <QPainter>
#include <QPdfWriter>

#include <cstdio>

namespace sidelobe {
namespace {

constexpr double density = 2;

bool writePng(QIODevice& device, const drawing::Drawing& page, const drawing::Palette& palette) {
    QImage image((QSizeF(page.width, page.height) * density).toSize(), QImage::Format_RGB32);
    if (image.isNull())
        return false;
    image.fill(QColor::fromRgb(palette.canvas));
    QPainter painter(&image);
    painter.scale(density, density);
    ui::paintShapes(painter, page.shapes, palette);
    return painter.end() && image.save(&device, "PNG");
}

bool writePdf(QIODevice& device, const drawing::Drawing& page, const drawing::Palette& palette,
              const std::string& title) {
    constexpr int dotsPerInch = 96;
    const QSizeF size(page.width, page.height);
    QPdfWriter writer(&device);
    writer.setTitle(ui::toQString(title));
    writer.setCreator("Sidelobe");
    writer.setResolution(dotsPerInch);
    writer.setPageSize(QPageSize(size / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    QPainter painter(&writer);
    painter.fillRect(QRectF({}, size), QColor::fromRgb(palette.canvas));
    ui::paintShapes(painter, page.shapes, palette);
    return painter.end();
}

} // namespace

std::string pictureBytes(const Path& output, const Figure& figure, const drawing::Palette& palette) {
    requireExtension(output, {"png", "pdf"});
    const drawing::Drawing page = drawing::layOutPage(figure, density);
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (!(extensionOf(output) == "png" ? writePng(buffer, page, palette)
                                       : writePdf(buffer, page, palette, figure.title)))
        throw fileError(output, "cannot be drawn: the picture is too large.");
    return buffer.data().toStdString();
}

int renderPlotFile(const Path& plotFile, const Path& output) {
    try {
        refuseToOverwrite(output, std::span(&plotFile, 1));
        const bool isReport = extensionOf(plotFile) == "html" && extensionOf(output) == "pdf";
        const std::string bytes =
            isReport ? reportPdfBytes(plotFile) : pictureBytes(output, readPlotFile(plotFile));
        OutputFile file(output);
        file.write(bytes);
        file.commit();
        return 0;
    } catch (const Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return int(error.kind());
    }
}

} // namespace sidelobe
