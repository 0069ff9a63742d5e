#pragma once

#include "core/base/path.h"

#include <QStringList>

#include <functional>

class QWidget;

namespace sidelobe::ui {

class Session;

/// That of the active file, where the user most likely looks for another. Empty if nothing is open.
Path activeFolder(const Session& session);

struct SaveFormat {
    QString name;
    QString extension; ///< without the dot
};

/// Asks where to save, in the folder of the last export or else that of `suggestion`, which has no extension.
/// `chosen` is called later, with the path and the index of the format that was picked.
void askWhereToSave(QWidget* parent, const QString& title, const Path& suggestion,
                    const QList<SaveFormat>& formats, std::function<void(const Path&, int)> chosen);

/// Asks for files that exist, and later calls `chosen` with them all.
void askForFiles(QWidget* parent, const QString& title, const Path& folder, const QString& filter,
                 std::function<void(const std::vector<Path>&)> chosen);

/// The same, with a call for each.
void askWhatToOpen(QWidget* parent, const QString& title, const Path& folder, const QString& filter,
                   std::function<void(const Path&)> chosen);

} // namespace sidelobe::ui
