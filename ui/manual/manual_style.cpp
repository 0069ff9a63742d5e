#include "ui/manual/manual_style.h"

#include "ui/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QApplication>
#include <QFontDatabase>
#include <QTextBlock>
#include <QTextTable>

namespace sidelobe::ui {
namespace {

constexpr int pageMargin = 24;
constexpr int gap = 10;
constexpr int codePadding = 9;

bool isCode(const QTextBlock& block) {
    return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
}

/// Qt makes a block of each line.
bool inOneListing(const QTextBlock& one, const QTextBlock& other) {
    return isCode(one) && isCode(other) &&
           one.blockFormat().property(QTextFormat::BlockCodeLanguage) ==
               other.blockFormat().property(QTextFormat::BlockCodeLanguage);
}

QTextBlockFormat spacingOf(const QTextBlock& block, bool inTable) {
    QTextBlockFormat format = block.blockFormat();
    const bool hasPicture = block.text().contains(QChar::ObjectReplacementCharacter);
    format.setLineHeight(hasPicture || inTable || isCode(block) ? 100 : 120,
                         QTextBlockFormat::ProportionalHeight);
    format.setTopMargin(format.headingLevel() > 0 && block.blockNumber() > 0 ? 2.4 * gap : 0);
    format.setBottomMargin(inTable                                                             ? 0
                           : block.textList() != nullptr && block.next().textList() != nullptr ? gap / 2
                                                                                               : gap);
    if (isCode(block)) {
        format.setNonBreakableLines(false);
        format.setLeftMargin(codePadding);
        format.setRightMargin(codePadding);
        format.setTopMargin(inOneListing(block.previous(), block) ? 0 : gap + codePadding);
        format.setBottomMargin(inOneListing(block, block.next()) ? 2 : gap + 2 * codePadding);
    }
    return format;
}

/// Of Qt's own choices, only the emphasis and the link are kept.
QTextCharFormat lettersOf(const QTextBlock& block, const QTextCharFormat& read, bool inHeader,
                          int textPixels) {
    static const QStringList codeFamilies{"DejaVu Sans Mono", "Consolas",
                                          QFontDatabase::systemFont(QFontDatabase::FixedFont).family()};
    const int level = block.blockFormat().headingLevel();
    double size = textPixels * std::array{1.0, 1.85, 1.4, 1.15}.at(size_t(std::min(level, 3)));
    QTextCharFormat format;
    format.setFontItalic(read.fontItalic() || (read.fontUnderline() && !read.isAnchor()));
    if (level > 0 || inHeader || read.fontWeight() > QFont::Normal)
        format.setFontWeight(QFont::DemiBold);
    if (isCode(block) || read.fontFixedPitch() || read.hasProperty(QTextFormat::FontFamilies)) {
        format.setFontFamilies(codeFamilies);
        size *= 0.92;
        if (!isCode(block) && level == 0)
            format.setBackground(withAlpha(theme().faintText, 36));
    }
    format.setProperty(QTextFormat::FontPixelSize, qRound(size));
    // That is how the manual writes what a command prints.
    if (isCode(block) && block.text().startsWith("# "))
        format.setForeground(theme().faintText);
    if (!read.anchorHref().isEmpty()) {
        format.setAnchor(true);
        format.setAnchorHref(read.anchorHref());
        format.setForeground(theme().accent);
    }
    return format;
}

void styleTable(QTextTable& table) {
    QTextTableFormat format = table.format();
    format.setBorder(0);
    format.setBorderCollapse(true);
    format.setCellSpacing(0);
    format.setCellPadding(6);
    format.setTopMargin(gap);
    format.setBottomMargin(gap);
    table.setFormat(format);
    for (int row = 0; row < table.rows(); ++row) {
        for (int column = 0; column < table.columns(); ++column) {
            QTextTableCellFormat cell;
            cell.setBorder(1);
            cell.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
            cell.setBorderBrush(theme().border);
            if (row == 0)
                cell.setBackground(theme().window);
            table.cellAt(row, column).setFormat(cell);
        }
    }
}

} // namespace

void styleManualPage(QTextDocument& document, int textPixels) {
    QFont font = QApplication::font();
    font.setPixelSize(textPixels);
    document.setDefaultFont(font);
    document.setDocumentMargin(pageMargin);
    document.setIndentWidth(2 * textPixels);
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        const QTextTable* table = cursor.currentTable();
        const bool inHeader = table != nullptr && table->cellAt(cursor).row() == 0;
        cursor.setBlockFormat(spacingOf(block, table != nullptr));
        for (const QTextLayout::FormatRange& part : block.textFormats()) {
            if (part.format.isImageFormat())
                continue;
            cursor.setPosition(block.position() + part.start);
            cursor.setPosition(cursor.position() + part.length, QTextCursor::KeepAnchor);
            cursor.setCharFormat(lettersOf(block, part.format, inHeader, textPixels));
        }
    }
    for (QTextFrame* frame : document.rootFrame()->childFrames())
        if (auto* table = qobject_cast<QTextTable*>(frame))
            styleTable(*table);
}

QList<QRectF> codeGrounds(const QTextDocument& document) {
    QList<QRectF> grounds;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        if (!isCode(block))
            continue;
        const QRectF line = document.documentLayout()->blockBoundingRect(block);
        const double left = pageMargin + block.blockFormat().indent() * document.indentWidth();
        if (!inOneListing(block.previous(), block))
            grounds.append(
                {QPointF(left, line.top() - codePadding), QPointF(document.textWidth() - pageMargin, 0)});
        grounds.back().setBottom(line.bottom() + codePadding);
    }
    return grounds;
}

} // namespace sidelobe::ui
