#include "ui/render/render_report.h"

#include "core/present/drawing/layout.h"
#include "ui/format.h"
#include "ui/render/page_breaks.h"
#include "ui/render/paint.h"

#include <QAbstractTextDocumentLayout>
#include <QApplication>
#include <QBuffer>
#include <QFile>
#include <QPainter>
#include <QPdfWriter>
#include <QTemporaryDir>
#include <QTextDocument>
#include <QTextFrame>

namespace sidelobe {

/// Stands in for the images of a page, and draws the plots that they name as lines and text.
class PlotObjects : public QObject, public QTextObjectInterface {
    Q_OBJECT
    Q_INTERFACES(QTextObjectInterface)

public:
    PlotObjects(Path page, double width) : page_(std::move(page)), width_(width) {}

    QSizeF intrinsicSize(QTextDocument*, int, const QTextFormat& format) override {
        const QTextImageFormat image = format.toImageFormat();
        return {image.name() == logoName ? image.width() : width_, image.height()};
    }

    void drawObject(QPainter* painter, const QRectF& place, QTextDocument*, int,
                    const QTextFormat& format) override {
        // Qt also offers those that only border on the page.
        if (!painter->clipBoundingRect().contains(place.center()))
            return;
        const QString name = format.toImageFormat().name();
        if (name == logoName) {
            painter->setRenderHints(QPainter::LosslessImageRendering | QPainter::SmoothPixmapTransform);
            painter->drawImage(place, QImage(ui::pathText(page_.parent_path() / logoName), "PNG"));
            return;
        }
        const Figure figure = readPlotFile(plotFileOf(page_, name.toStdString()));
        // Lettering is a little smaller than on a screen.
        constexpr double scale = 0.85;
        const drawing::Sheet sheet{place.width() / scale, place.height() / scale, 2};
        painter->save();
        painter->translate(place.topLeft());
        painter->scale(scale, scale);
        ui::paintShapes(*painter, drawing::layOut(figure, sheet).shapes, {});
        painter->restore();
    }

private:
    Path page_;
    double width_;
};

namespace {

/// A report on sheets of A4, laid out in the pixels of a screen.
class Sheets {
public:
    static constexpr int dotsPerInch = 96;
    static constexpr int margin = 50;
    static constexpr int footerHeight = 22;

    explicit Sheets(const Path& page) : writer_(&buffer_) {
        QFile file(ui::pathText(page));
        if (!file.open(QIODevice::ReadOnly))
            throw fileError(page, "cannot be read: " + file.errorString().toStdString());
        buffer_.open(QIODevice::WriteOnly);
        writer_.setCreator("Sidelobe");
        writer_.setResolution(dotsPerInch);
        writer_.setPageLayout({QPageSize(QPageSize::A4), QPageLayout::Portrait, {}});
        body_ = QRect({}, size()) - QMargins(margin, margin - 10, margin, margin + footerHeight - 20);
        plots_ = std::make_unique<PlotObjects>(page, body_.width() - 2);
        QFont font = QGuiApplication::font();
        font.setPointSizeF(7.5);
        text_.setDefaultFont(font);

        text_.documentLayout()->setPaintDevice(&writer_);
        text_.documentLayout()->registerHandler(QTextFormat::ImageObject, plots_.get());
        text_.setPageSize(size());
        text_.setHtml(QString::fromUtf8(file.readAll()));
        QTextFrameFormat frame = text_.rootFrame()->frameFormat();
        frame.setMargin(margin);
        frame.setTopMargin(body_.top());
        frame.setBottomMargin(size().height() - body_.bottom() - 1);
        text_.rootFrame()->setFrameFormat(frame);
        ui::keepHeadingsWithWhatFollows(text_);
    }

    QSize size() const { return {writer_.width(), writer_.height()}; }
    int count() const { return text_.pageCount(); }

    void paint(QPainter& painter, int index) {
        painter.save();
        const QRect part({0, index * size().height()}, size());
        painter.translate(-part.topLeft());
        painter.setClipRect(part);
        // The window's theme may have light text.
        QAbstractTextDocumentLayout::PaintContext context;
        context.clip = part;
        context.palette.setColor(QPalette::Text, QColor::fromRgb(drawing::Palette().text));
        text_.documentLayout()->draw(&painter, context);
        painter.restore();

        QFont font = text_.defaultFont();
        font.setPixelSize(9);
        painter.setFont(font);
        painter.setPen(QColor::fromRgb(drawing::Palette().faintText));
        const QRect footer(body_.left(), body_.bottom() + 1, body_.width(), footerHeight);
        painter.drawText(footer, Qt::AlignBottom | Qt::AlignRight,
                         QString("Page %1 of %2").arg(index + 1).arg(count()));
        painter.drawText(footer, Qt::AlignBottom | Qt::TextSingleLine,
                         QFontMetrics(font).elidedText(title(), Qt::ElideMiddle, footer.width() - 100));
    }

    std::string pdf() {
        writer_.setTitle(title());
        QPainter painter(&writer_);
        for (int index = 0; index < count(); ++index) {
            if (index > 0)
                writer_.newPage();
            paint(painter, index);
        }
        painter.end();
        return buffer_.data().toStdString();
    }

private:
    QString title() const { return text_.metaInformation(QTextDocument::DocumentTitle); }

    QBuffer buffer_;
    QPdfWriter writer_;
    QRect body_;
    std::unique_ptr<PlotObjects> plots_;
    QTextDocument text_;
};

} // namespace

std::string reportPdfBytes(const Path& page) {
    return Sheets(page).pdf();
}

ReportPreview previewOf(const Document& document, int width, int mostPages, const Control& control) {
    const QTemporaryDir scratch;
    if (!scratch.isValid())
        throw Error(ErrorKind::InputOutput,
                    "A preview needs a temporary folder: " + scratch.errorString().toStdString());
    Sheets sheets(writeForPrint(ui::toPath(scratch.path()), document, control));
    ReportPreview preview{sheets.count()};
    const double scale = double(width) / sheets.size().width();
    for (int index = 0; index < std::min(preview.pageCount, mostPages); ++index) {
        control.throwIfStopped();
        QImage& image = preview.pages.emplace_back(sheets.size() * scale, QImage::Format_RGB32);
        image.fill(Qt::white);
        QPainter painter(&image);
        painter.scale(scale, scale);
        sheets.paint(painter, index);
    }
    return preview;
}

} // namespace sidelobe

#include "render_report.moc"
