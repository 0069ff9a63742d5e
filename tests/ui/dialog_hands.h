#pragma once

// A user's hands, for dialogs.

#include "tests/ui/workbench.h"
#include "ui/format.h"

namespace sidelobe::ui {

inline void prepareApplication() {
    QApplication::setOrganizationName("Sidelobe tests");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    applyTheme(lightTheme());
}

/// Lets a closed dialog go, and gives the keyboard back to the window.
inline void returnTo(MainWindow& window) {
    window.waitUntilIdle();
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    if (QApplication::activeModalWidget())
        return;
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window))
        qFatal("The window did not become active.");
}

/// Types a name into the file dialog that is open, and presses Enter.
inline void nameFile(MainWindow& window, const Path& path, const QString& format = {}) {
    auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
    if (!dialog)
        qFatal("No file dialog is open.");
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    auto* formats = dialog->findChild<QComboBox*>("fileTypeCombo");
    for (int step = 0; step < formats->count() && !formats->currentText().startsWith(format); ++step)
        QTest::keyClick(formats, Qt::Key_Down);
    auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
    name->setText(pathText(path));
    QTest::keyClick(name, Qt::Key_Return);
    returnTo(window);
}

inline QByteArray contentsOf(const Path& path) {
    QFile file(pathText(path));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// The rows of a CSV file that hold numbers.
inline std::vector<std::vector<double>> numbersIn(const Path& path) {
    std::vector<std::vector<double>> rows;
    for (const QByteArray& line : contentsOf(path).split('\n')) {
        if (line.isEmpty() || (line[0] != '-' && (line[0] < '0' || line[0] > '9')))
            continue;
        rows.emplace_back();
        for (const QByteArray& cell : line.split(','))
            rows.back().push_back(cell.toDouble());
    }
    return rows;
}

} // namespace sidelobe::ui
