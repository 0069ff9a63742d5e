#include "ui/manual/manual_view.h"

#include "ui/manual/manual_style.h"
#include "ui/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QDir>
#include <QPainter>
#include <QPointer>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextList>
#include <QWheelEvent>

namespace sidelobe::ui {
namespace {

/// Between the top of the view and a heading that was asked for.
constexpr int headroom = 14;

QRectF areaOf(const QTextBlock& block) {
    return block.document()->documentLayout()->blockBoundingRect(block);
}

/// A picture of the window has the page's own colours, and would run into the text.
QImage framed(const QImage& picture) {
    QImage image = picture.convertToFormat(QImage::Format_ARGB32_Premultiplied);
    QPainter painter(&image);
    painter.setPen(theme().faintText);
    painter.drawRect(image.rect().adjusted(0, 0, -1, -1));
    painter.end();
    return image;
}

} // namespace

ManualView::ManualView() {
    setObjectName("manualView");
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    // A bar that came and went would change the width of the pictures, and so its own need.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    // Rounding can push a table a pixel into the margin, which is no reason for a bar.
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    const auto showBarIfWide = [this] {
        const bool isWide = horizontalScrollBar()->maximum() > document()->documentMargin();
        setHorizontalScrollBarPolicy(isWide ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
    };
    connect(horizontalScrollBar(), &QScrollBar::rangeChanged, this, showBarIfWide, Qt::QueuedConnection);
    connect(this, &QTextBrowser::anchorClicked, this, &ManualView::follow, Qt::QueuedConnection);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &ManualView::noteScrolling);
}

void ManualView::turnTo(const ManualPlace& place, const QStringList& words) {
    const QString before = this->place().page;
    if (place != this->place()) {
        visits_.resize(++at_);
        visits_.emplace_back();
    }
    const ManualSection* section = sectionAt(place);
    visits_[at_] = {place, section != nullptr ? section->firstBlock : 0};
    if (place.page != before)
        load();
    mark(words);
    scrollBack();
    if (!words.isEmpty()) {
        const QTextCursor first =
            document()->find(words[0], document()->findBlockByNumber(visits_[at_].topBlock).position());
        if (!first.isNull() && cursorRect(first).bottom() > viewport()->height())
            verticalScrollBar()->setValue(verticalScrollBar()->value() + cursorRect(first).top() -
                                          viewport()->height() / 3);
    }
    emit turned();
}

void ManualView::follow(const QUrl& link) {
    if (const std::optional<ManualPlace> target = linkedPlace(place().page, link))
        turnTo(*target);
    else if (link.isRelative())
        emit refused(QDir::cleanPath("docs/" + linkedPath(place().page, link)) +
                     " is not in the manual. You find it in Sidelobe's source code.");
    else if (!link.scheme().startsWith("http") || !QDesktopServices::openUrl(link))
        emit refused(link.toDisplayString() + " is not in the manual, and no web browser opened it.");
}

void ManualView::go(int steps) {
    if (!canGo(steps))
        return;
    const QString before = place().page;
    at_ += steps;
    if (place().page != before)
        load();
    scrollBack();
    emit turned();
}

void ManualView::mark(const QStringList& words) {
    marked_ = words;
    QTextCharFormat marker;
    marker.setBackground(QColor(255, 200, 0, theme().dark ? 80 : 110));
    QList<ExtraSelection> marks;
    for (const QString& word : words)
        for (QTextCursor found = document()->find(word); !found.isNull();
             found = document()->find(word, found))
            marks.append({found, marker});
    setExtraSelections(marks);
}

void ManualView::changeTextSize(int pixels) {
    textPixels_ = std::clamp(textPixels_ + pixels, 10, 28);
    load();
    scrollBack();
}

void ManualView::load() {
    const QScopedValueRollback quiet(layingOut_, true);
    dark_ = theme().dark;
    auto* page = new QTextDocument(this);
    page->setUndoRedoEnabled(false);
    readManualPage(place().page, *page);
    takePictures(*page);
    styleManualPage(*page, textPixels_);
    setExtraSelections({});
    // Qt deletes only the first document, which is its own.
    const QPointer<QTextDocument> earlier = document();
    setDocument(page);
    delete earlier;
    fitPictures();
    mark(marked_);
}

void ManualView::takePictures(QTextDocument& page) {
    pictures_.clear();
    const QString placeholder(QChar::ObjectReplacementCharacter);
    for (QTextCursor found = page.find(placeholder); !found.isNull(); found = page.find(placeholder, found)) {
        const QTextImageFormat format = found.charFormat().toImageFormat();
        if (const QImage image = manualPicture(linkedPath(place().page, format.name())); !image.isNull())
            pictures_.append({found.selectionStart(), image});
        else
            found.insertText("[Picture: " + format.stringProperty(QTextFormat::ImageAltText) + ']', {});
    }
}

void ManualView::fitPictures() {
    for (Picture& picture : pictures_) {
        QTextCursor cursor(document());
        cursor.setPosition(picture.position);
        const int indent = cursor.currentList() != nullptr ? cursor.currentList()->format().indent()
                                                           : cursor.blockFormat().indent();
        const double room =
            viewport()->width() - 2 * document()->documentMargin() - indent * document()->indentWidth();
        const int width = std::min(std::max(int(room), 1), picture.image.width());
        if (std::exchange(picture.shownWidth, width) == width)
            continue;
        // Qt would scale it as it draws, by leaving out pixels.
        const QImage scaled = framed(
            picture.image.scaledToWidth(qRound(width * devicePixelRatioF()), Qt::SmoothTransformation));
        QTextImageFormat format;
        format.setName("picture" + QString::number(picture.position));
        format.setWidth(width);
        format.setHeight(scaled.height() / devicePixelRatioF());
        document()->addResource(QTextDocument::ImageResource, format.name(), QPixmap::fromImage(scaled));
        cursor.setPosition(picture.position + 1, QTextCursor::KeepAnchor);
        cursor.setCharFormat(format);
    }
}

void ManualView::noteScrolling() {
    if (layingOut_ || visits_.isEmpty())
        return;
    const QTextBlock top = cursorForPosition({0, headroom}).block();
    const QRectF area = areaOf(top);
    visits_[at_].topBlock = top.blockNumber();
    visits_[at_].partAbove =
        (verticalScrollBar()->value() + headroom - area.top()) / std::max(area.height(), 1.0);
}

void ManualView::scrollBack() {
    const QScopedValueRollback quiet(layingOut_, true);
    const Visit& visit = visits_[at_];
    // Qt lays out the end of a long page later, and till then the scroll bar does not reach it.
    emit document()->documentLayout()->documentSizeChanged(document()->size());
    const QRectF area = areaOf(document()->findBlockByNumber(visit.topBlock));
    const bool atTop = visit.topBlock == 0 && visit.partAbove <= 0;
    verticalScrollBar()->setValue(atTop ? 0
                                        : qRound(area.top() + visit.partAbove * area.height()) - headroom);
}

void ManualView::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    // Later, since a new theme also gives the document the window's font.
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange)
        QMetaObject::invokeMethod(
            this,
            [this] {
                if (!visits_.isEmpty() && dark_ != theme().dark)
                    changeTextSize(0);
            },
            Qt::QueuedConnection);
}

void ManualView::resizeEvent(QResizeEvent* event) {
    const QScopedValueRollback quiet(layingOut_, true);
    QTextBrowser::resizeEvent(event);
    if (visits_.isEmpty())
        return;
    fitPictures();
    scrollBack();
}

void ManualView::paintEvent(QPaintEvent* event) {
    {
        QPainter painter(viewport());
        painter.setRenderHint(QPainter::Antialiasing);
        painter.translate(-horizontalScrollBar()->value(), -verticalScrollBar()->value());
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().window);
        for (const QRectF& ground : codeGrounds(*document()))
            painter.drawRoundedRect(ground, 5, 5);
    }
    QTextBrowser::paintEvent(event);
}

void ManualView::wheelEvent(QWheelEvent* event) {
    if (!event->modifiers().testFlag(Qt::ControlModifier))
        QTextBrowser::wheelEvent(event);
    else if (event->angleDelta().y() != 0)
        changeTextSize(event->angleDelta().y() > 0 ? 1 : -1);
}

} // namespace sidelobe::ui
