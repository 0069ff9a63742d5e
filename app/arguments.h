#pragma once

#include "core/project/workspace.h"
#include "core/spectra/selection.h"

#include <QSize>

namespace sidelobe {

/// What the window's command line asks for.
struct Arguments {

    std::vector<Path> files;
    Path followed;
    std::optional<std::string> live;
    Parameters sourceOptions; ///< for that source; they are not among the others
    OpenOptions openOptions;
    Given settings; ///< those of settingsTable()
    std::optional<std::string> backend;
    std::optional<std::string> channel; ///< as findChannels() takes it
    Selection selection;
    int threads = 0;
    std::optional<bool> dark;
    QSize windowSize; ///< not valid unless given
    Path screenshot;
    Path render;
    Path output; ///< of `render`
};

/// Returns nothing once it has printed the help or the version. Throws ErrorKind::Usage.
std::optional<Arguments> parseArguments(const std::vector<std::string>& words);

} // namespace sidelobe
