#pragma once

#include "core/project/workspace.h"

#include <QSet>
#include <QWidget>

class QGridLayout;
class QToolButton;

namespace sidelobe::ui {

class Session;

/// Rows of labelled controls, each of which shows one value of the session and edits it.
class Form : public QWidget {
public:
    /// A value as text. `set` throws an Error for text that it does not take, and the user is told.
    struct Field {
        QString name; ///< of the widget
        QString help;
        std::function<QString()> get;
        std::function<void(Workspace&, const QString&)> set;
        std::function<QString()> hint; ///< is shown while a line is empty
    };
    struct Choice {
        QString value;
        QString label;
    };

    /// `unfolded` holds the titles of the folds that are open, for the forms that follow this one too.
    explicit Form(Session& session, QSet<QString>* unfolded = nullptr);

    void addHeading(const QString& text);
    /// A heading whose rows are hidden until it is clicked.
    void addFold(const QString& text);
    /// Puts the controls side by side.
    void addRow(const QString& label, const QList<QWidget*>& controls);

    QWidget* lineEdit(const Field& field, const QString& placeholder = {});
    /// An `editable` one also takes other values.
    QWidget* comboBox(const Field& field, const QList<Choice>& choices, bool editable = false);
    /// Its text is "true" or "false".
    QWidget* checkBox(const Field& field, const QString& label, const std::function<bool()>& enabled = {});

    /// Shows the present values.
    void refresh();

private:
    void apply(const Field& field, const QString& text);
    void adopt(QWidget* control, const Field& field, std::function<void()> refresher);

    Session& session_;
    QGridLayout* grid_;
    QSet<QString>* unfolded_;
    QToolButton* fold_ = nullptr; ///< that new rows belong to
    std::vector<std::function<void()>> refreshers_;
};

} // namespace sidelobe::ui
