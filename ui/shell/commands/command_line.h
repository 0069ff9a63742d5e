#pragma once

#include "ui/shell/commands/computation.h"

#include <QStringList>

namespace sidelobe::ui {

enum class Shell { Posix, Windows };

#ifdef Q_OS_WIN
inline constexpr Shell nativeShell = Shell::Windows;
#else
inline constexpr Shell nativeShell = Shell::Posix;
#endif

/// The words of the `sidelobe-cli` commands. For a derived channel, those that make it come first.
QList<QStringList> commandsFor(const Computation& computation);

/// One line in which the shell takes every word as it is. For Windows it suits both cmd and PowerShell,
/// unless a word holds something that one of them expands within double quotes; then it is for PowerShell.
QString quotedFor(Shell shell, const QStringList& words);

} // namespace sidelobe::ui
