#include "ui/panels/calculator/expression_edit.h"

#include "ui/theme.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QKeyEvent>
#include <QStringListModel>

namespace sidelobe::ui {
namespace {

QString lastWordOf(const QString& text) {
    qsizetype first = text.size();
    while (first > 0 && (text[first - 1].isLetterOrNumber() || text[first - 1] == '_'))
        --first;
    return text.sliced(first);
}

} // namespace

ExpressionEdit::ExpressionEdit()
    : completions_(new QStringListModel(this)), completer_(new QCompleter(completions_, this)) {
    setObjectName("expression");
    setAccessibleName("Expression");
    setTabChangesFocus(true);
    completer_->setWidget(this);
    completer_->setCaseSensitivity(Qt::CaseInsensitive);
    completer_->setMaxVisibleItems(10);
    completer_->popup()->setStyleSheet("QListView { border: 1px solid palette(highlight); }");
    connect(completer_, qOverload<const QString&>(&QCompleter::activated), this, &ExpressionEdit::complete);
}

void ExpressionEdit::setCompletions(const QStringList& completions) {
    completions_->setStringList(completions);
}

void ExpressionEdit::complete(const QString& completion) {
    completer_->popup()->hide();
    QTextCursor cursor = textCursor();
    if (!cursor.hasSelection())
        cursor.setPosition(cursor.position() - int(lastWordOf(textBeforeCursor()).size()),
                           QTextCursor::KeepAnchor);
    cursor.insertText(completion.contains('(') ? completion.section('(', 0, 0) + '(' : completion);
    setTextCursor(cursor);
}

void ExpressionEdit::markFault(size_t firstByte, size_t endByte) {
    const std::string text = expression();
    const auto positionOf = [&](size_t byte) {
        return int(QString::fromStdString(text.substr(0, byte)).size());
    };
    const int length = positionOf(text.size());
    const int first = std::max(0, std::min(positionOf(firstByte), length - 1));
    QTextEdit::ExtraSelection mark{textCursor(), {}};
    mark.cursor.setPosition(first);
    mark.cursor.setPosition(std::min(length, std::max(positionOf(endByte), first + 1)),
                            QTextCursor::KeepAnchor);
    mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    mark.format.setUnderlineColor(theme().error);
    mark.format.setBackground(withAlpha(theme().error, 70));
    setExtraSelections({mark});
}

QString ExpressionEdit::enclosingFunction() const {
    const QString text = textBeforeCursor();
    int closed = 0;
    for (qsizetype place = text.size() - 1; place >= 0; --place) {
        if (text[place] == ')')
            ++closed;
        if (text[place] != '(')
            continue;
        if (closed > 0)
            --closed;
        else if (const QString name = lastWordOf(text.first(place).trimmed()); !name.isEmpty())
            return name;
    }
    return {};
}

void ExpressionEdit::keyPressEvent(QKeyEvent* event) {
    const QAbstractItemView* popup = completer_->popup();
    const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    // The completer offers each key here first, and acts on those that are ignored.
    if (popup->isVisible() &&
        (event->key() == Qt::Key_Escape || (enter && popup->currentIndex().isValid()))) {
        event->ignore();
    } else if (enter) {
        completer_->popup()->hide();
        emit submitted();
    } else if (event->key() == Qt::Key_Space && event->modifiers() == Qt::ControlModifier) {
        offerCompletions(true);
    } else {
        const QString before = toPlainText();
        const int position = textCursor().position();
        QPlainTextEdit::keyPressEvent(event);
        if (toPlainText() != before)
            offerCompletions(false);
        else if (textCursor().position() != position)
            completer_->popup()->hide();
    }
}

bool ExpressionEdit::focusNextPrevChild(bool next) {
    const QAbstractItemView* popup = completer_->popup();
    if (!popup->isVisible())
        return QPlainTextEdit::focusNextPrevChild(next);
    complete(popup->model()->index(std::max(0, popup->currentIndex().row()), 0).data().toString());
    return true;
}

void ExpressionEdit::offerCompletions(bool asked) {
    const QString word = lastWordOf(textBeforeCursor());
    completer_->setCompletionPrefix(word);
    const bool done = completer_->completionCount() == 1 && completer_->currentCompletion() == word;
    if (done || (word.isEmpty() && !asked)) {
        completer_->popup()->hide();
        return;
    }
    QRect place = cursorRect();
    place.setWidth(260);
    completer_->complete(place);
    completer_->popup()->setCurrentIndex({});
}

} // namespace sidelobe::ui
