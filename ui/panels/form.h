#pragma once

#include "core/project/workspace.h"

#include <QWidget>

class QGridLayout;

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
    };
    struct Choice {
        QString value;
        QString label;
    };

    explicit Form(Session& session);

    void addHeading(const QString& text);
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
    std::vector<std::function<void()>> refreshers_;
};

} // namespace sidelobe::ui
