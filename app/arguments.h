#pragma once

#include "core/project/workspace.h"

#include <QSize>
#include <QStringList>

namespace sidelobe {

/// What the window's command line asks for.
struct Arguments {
    std::string text; ///< the help or the version: print it and exit
    std::vector<Path> files;
    OpenOptions openOptions;
    std::vector<std::pair<std::string, std::string>> settings; ///< by their names in settingsTable()
    std::optional<std::string> backend;
    std::optional<std::string> channel; ///< an index, a name or "all"
    std::optional<double> startSeconds;
    std::optional<double> endSeconds;
    int threads = 0;
    std::optional<bool> dark;
    QSize windowSize; ///< not valid unless given
    Path screenshot;
    Path render;
    Path output; ///< of `render`
};

/// Throws ErrorKind::Usage.
Arguments parseArguments(const QStringList& words);

} // namespace sidelobe
