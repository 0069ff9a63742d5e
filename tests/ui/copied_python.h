#pragma once

// Runs what the window has copied as Python, with the package in the build folder.

#include "core/base/json.h"
#include "tests/ui/workbench.h"

namespace sidelobe::ui {

inline constexpr const char* python = "/usr/bin/python3";

/// Empty if the package can run here.
inline const char* whyNoPython() {
#if defined(Q_OS_WIN)
    return "The tests have no Python for Windows.";
#elif defined(__SANITIZE_ADDRESS__)
    return "Python cannot load a library that was built with a sanitizer.";
#else
    return QFile::exists(python) ? "" : "Python is not installed.";
#endif
}

/// The value of an expression after the script has run. Null if that fails.
inline Json valueAfter(const QString& script, const QString& expression) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PYTHONPATH", QCoreApplication::applicationDirPath() + "/../python");
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(python, {"-B", "-"});
    process.write((script + "import json\nprint(json.dumps(" + expression + "))\n").toUtf8());
    process.closeWriteChannel();
    if (process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit &&
        process.exitCode() == 0)
        return Json::parse(process.readAllStandardOutput().trimmed().split('\n').back().toStdString());
    qWarning().noquote() << script << process.readAllStandardError();
    return {};
}

/// Of the current pane. Empty if the window refuses.
inline QString copiedPython(Workbench& bench) {
    QApplication::clipboard()->clear();
    bench.press(Qt::Key_Y, Qt::ControlModifier | Qt::ShiftModifier);
    return QApplication::clipboard()->text();
}

} // namespace sidelobe::ui
