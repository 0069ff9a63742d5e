#include "ui/render/page_breaks.h"

#include <QAbstractTextDocumentLayout>
#include <QTextBlock>
#include <QTextDocument>
#include <QTextTable>

namespace sidelobe::ui {
namespace {

/// A table of up to so many rows stays whole.
constexpr int shortTableRows = 12;
/// A heading takes up to so many paragraphs along to reach a plot or a table.
constexpr int leadingParagraphs = 8;

int pageOf(const QTextBlock& block) {
    const QTextDocument& document = *block.document();
    // A block whose first line went on to the next page begins on the one before.
    const double top = document.documentLayout()->blockBoundingRect(block).top();
    const QTextLayout& lines = *block.layout();
    return int((top + (lines.lineCount() > 0 ? lines.lineAt(0).y() : 0) + 1) / document.pageSize().height());
}

/// The outermost one.
QTextTable* tableAt(const QTextBlock& block) {
    QTextTable* table = nullptr;
    for (QTextFrame* frame = QTextCursor(block).currentFrame(); frame != nullptr;
         frame = frame->parentFrame())
        if (auto* around = qobject_cast<QTextTable*>(frame))
            table = around;
    return table;
}

bool isHeading(const QTextBlock& block) {
    return block.blockFormat().headingLevel() > 1;
}

/// The lowest block that must lie on the page where the table starts.
QTextBlock anchorIn(const QTextTable& table) {
    if (table.rows() > shortTableRows)
        return table.cellAt(2, 0).firstCursorPosition().block();
    QTextBlock lowest = table.firstCursorPosition().block();
    for (QTextBlock block = lowest; block.isValid() && block.position() <= table.lastPosition();
         block = block.next())
        if (pageOf(block) > pageOf(lowest))
            lowest = block;
    return lowest;
}

/// The last block that must share the heading's page.
QTextBlock anchorOf(const QTextBlock& heading) {
    QTextBlock anchor = heading;
    int paragraphs = 0;
    for (QTextBlock block = heading.next(); block.isValid() && paragraphs < leadingParagraphs;
         block = block.next()) {
        if (const QTextTable* table = tableAt(block))
            return anchorIn(*table);
        if (isHeading(block) && paragraphs > 0)
            break;
        if (block.text().contains(QChar::ObjectReplacementCharacter))
            return block;
        if (!isHeading(block) && !block.text().isEmpty()) {
            anchor = block;
            ++paragraphs;
        }
    }
    return anchor;
}

} // namespace

void keepHeadingsWithWhatFollows(QTextDocument& document) {
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        if (QTextTable* table = tableAt(block)) {
            if (pageOf(block) != pageOf(anchorIn(*table))) {
                QTextTableFormat format = table->format();
                format.setPageBreakPolicy(QTextFormat::PageBreak_AlwaysBefore);
                table->setFormat(format);
            }
            block = table->lastCursorPosition().block();
        } else if (isHeading(block) && pageOf(block) != pageOf(anchorOf(block))) {
            QTextBlockFormat format;
            format.setPageBreakPolicy(QTextFormat::PageBreak_AlwaysBefore);
            QTextCursor(block).mergeBlockFormat(format);
        }
    }
}

} // namespace sidelobe::ui
