#include "ui/render/render_plot.h"

#include "core/base/platform/file.h"
#include "core/io/export/output_path.h"
#include "core/present/plot_file.h"
#include "ui/format.h"
#include "ui/render/pane.h"
#include "ui/render/render_report.h"
#include "ui/theme.h"

#include <QBuffer>
#include <QPdfWriter>

#include <cstdio>

namespace sidelobe {
namespace {

/// Pixels to each unit of the layout.
constexpr double density = 2;
constexpr int margin = 16;
constexpr int titleHeight = 24;
constexpr int lineHeight = 17;

/// Up to three panes stand in one column, and more in two.
struct Layout {
    QStringList subtitles;
    int top = 0;
    int columns = 1;
    QSize pane;
    QSize page;

    explicit Layout(const Figure& figure) : subtitles(ui::toQString(figure.subtitle).split('\n')) {
        const int panes = std::max(1, int(figure.panes.size()));
        top = margin + titleHeight + int(subtitles.size()) * lineHeight;
        columns = panes > 3 ? 2 : 1;
        pane = {columns == 1 ? 960 : 620, panes == 1 ? 480 : 260};
        page = {columns * pane.width(), top + (panes + columns - 1) / columns * pane.height() + margin / 2};
    }
};

void drawLine(QPainter& painter, const QString& text, const QRect& area, bool title) {
    QFont font = QApplication::font();
    font.setPixelSize(title ? 15 : 12);
    font.setWeight(title ? QFont::DemiBold : QFont::Normal);
    painter.setFont(font);
    painter.setPen(title ? ui::theme().text : ui::theme().faintText);
    painter.drawText(area, Qt::TextSingleLine,
                     QFontMetrics(font).elidedText(text, Qt::ElideMiddle, area.width()));
}

void draw(QCPPainter& painter, const Figure& figure, const Layout& layout) {
    painter.setMode(QCPPainter::pmNonCosmetic);
    painter.fillRect(QRect({}, layout.page), ui::theme().canvas);
    const int width = layout.page.width() - 2 * margin;
    drawLine(painter, ui::toQString(figure.title), {margin, margin, width, titleHeight}, true);
    for (int line = 0; line < layout.subtitles.size(); ++line)
        drawLine(painter, layout.subtitles[line],
                 {margin, margin + titleHeight + line * lineHeight, width, lineHeight}, false);
    for (int index = 0; index < std::ssize(figure.panes); ++index) {
        const QPoint corner(index % layout.columns * layout.pane.width(),
                            layout.top + index / layout.columns * layout.pane.height());
        ui::drawPane(painter, figure.panes[index], {corner, layout.pane}, density);
    }
}

bool writePng(QIODevice& device, const Figure& figure, const Layout& layout) {
    QImage image(layout.page * density, QImage::Format_RGB32);
    QCPPainter painter(&image);
    painter.scale(density, density);
    draw(painter, figure, layout);
    return painter.end() && image.save(&device, "PNG");
}

bool writePdf(QIODevice& device, const Figure& figure, const Layout& layout) {
    constexpr int dotsPerInch = 96;
    QPdfWriter writer(&device);
    writer.setTitle(ui::toQString(figure.title));
    writer.setCreator("Sidelobe");
    writer.setResolution(dotsPerInch);
    writer.setPageSize(
        QPageSize(QSizeF(layout.page) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    QCPPainter painter(&writer);
    painter.setMode(QCPPainter::pmVectorized);
    // JPEG, the default, would blur a spectrogram's cells.
    painter.setRenderHint(QPainter::LosslessImageRendering);
    draw(painter, figure, layout);
    return painter.end();
}

} // namespace

int renderPlotFile(const Path& plotFile, const Path& output) {
    try {
        requireExtension(output, {"png", "pdf"});
        refuseToOverwrite(output, std::span(&plotFile, 1));
        QBuffer buffer;
        buffer.open(QIODevice::WriteOnly);
        if (extensionOf(plotFile) == "html" && extensionOf(output) == "pdf")
            writeReportPdf(buffer, plotFile);
        else if (const Figure figure = readPlotFile(plotFile);
                 !(extensionOf(output) == "png" ? writePng : writePdf)(buffer, figure, Layout(figure)))
            throw fileError(output, "cannot be drawn: the picture is too large.");
        OutputFile file(output);
        file.write(std::string_view(buffer.data().constData(), buffer.data().size()));
        file.commit();
        return 0;
    } catch (const Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return int(error.kind());
    }
}

} // namespace sidelobe
