#pragma once

// The panels around the plots. Each follows the session by itself.

#include <QLabel>

class QMenu;
class QTabWidget;

namespace sidelobe::ui {

class MainWindow;
class Session;

/// The open recordings and their channels. A right click makes one active and shows `menu`.
QWidget* makeFilesPanel(Session& session, QMenu* menu);
QWidget* makeSettingsPanel(MainWindow& window);
QWidget* makePeaksPanel(Session& session);
QWidget* makeCursorsPanel(MainWindow& window);
QWidget* makeMarkersPanel(MainWindow& window);
QWidget* makeAnnotationsPanel(Session& session);
QWidget* makeNotesPanel(Session& session);
/// The single values of the active file, on a tab that is there only if it has any.
void addScalarsTab(Session& session, QTabWidget& tabs);
/// What the session tells the user, newest last.
QWidget* makeMessageBar(Session& session);
/// Progress, cancel, and the back end with its last time.
QWidget* makeJobStatus(Session& session);

/// A label that never takes its text for HTML. For roles, see the theme's style sheet.
inline QLabel* plainLabel(const QString& text = {}, const char* role = "") {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    return label;
}

} // namespace sidelobe::ui
