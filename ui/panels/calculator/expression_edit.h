#pragma once

#include <QPlainTextEdit>

class QCompleter;
class QStringListModel;

namespace sidelobe::ui {

/// One expression, with completion and a place for a fault. Enter submits it.
class ExpressionEdit : public QPlainTextEdit {
    Q_OBJECT

public:
    ExpressionEdit();

    std::string expression() const { return toPlainText().replace('\n', ' ').toStdString(); }
    /// Names, and calls such as "lowpass(x, hz)".
    void setCompletions(const QStringList& completions);
    /// Puts a name, or a call up to its bracket, in place of the word before the cursor.
    void complete(const QString& completion);
    /// Underlines these bytes of expression(), or the last character if they lie at its end.
    void markFault(size_t firstByte, size_t endByte);
    void clearFault() { setExtraSelections({}); }
    /// The function between whose brackets the cursor stands. Empty if there is none.
    QString enclosingFunction() const;

signals:
    void submitted();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    bool focusNextPrevChild(bool next) override;

private:
    QString textBeforeCursor() const { return toPlainText().first(textCursor().position()); }
    void offerCompletions(bool asked);

    QStringListModel* completions_;
    QCompleter* completer_;
};

} // namespace sidelobe::ui
