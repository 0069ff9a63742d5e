#pragma once

#include "ui/panes/plot_numbers.h"

#include <QStringList>

namespace sidelobe::ui {

enum class Shell { Posix, Windows };

#ifdef Q_OS_WIN
inline constexpr Shell nativeShell = Shell::Windows;
#else
inline constexpr Shell nativeShell = Shell::Posix;
#endif

/// The words of the `sidelobe-cli` commands that write the numbers of this pane. For a derived channel, those
/// that make it come first.
QList<QStringList> commandsFor(const PaneModel& model);

/// The same for a request on the selection. Throws ErrorKind::Usage if it names channels that are not of the
/// active file.
QList<QStringList> commandsFor(const Session& session, Request request);

/// Puts them on the clipboard, and tells the user.
void copyCommands(Session& session, const QList<QStringList>& commands);

/// One line in which the shell takes every word as it is. For Windows it suits both cmd and PowerShell,
/// unless a word holds something that one of them expands within double quotes; then it is for PowerShell.
QString quotedFor(Shell shell, const QStringList& words);

} // namespace sidelobe::ui
