#pragma once

#include "core/io/open.h"

#include <QWidget>

class QGridLayout;

namespace sidelobe::ui {

/// A control for each entry of openOptionsTable(), under the object name "option-NAME".
class OptionForm : public QWidget {
public:
    enum class Group { Signal, Raw, Text, Time };

    OptionForm(const OpenOptions& options, std::function<void()> changed);

    /// Those that the user has given.
    const OpenOptions& options() const { return options_; }
    /// Hides the options that mean nothing for this kind of file, unless they are set or `needed`.
    void showFor(bool raw, bool textual, const QString& needed);
    void focusOn(const QString& name);

    /// A reader's message, with the labels of this form in place of the command line's flags.
    static QString inOwnWords(QString message);

private:
    struct Row {
        std::string name;
        Group group;
        QWidget* label;
        QWidget* control;
    };

    void addRow(QGridLayout& grid, const Parameter& option, Group group);
    QWidget* makeControl(const Parameter& option);
    void set(const std::string& name, const QString& value);

    OpenOptions options_;
    std::function<void()> changed_;
    std::vector<Row> rows_;
    std::array<QWidget*, 4> headings_{}; ///< by Group
};

} // namespace sidelobe::ui
