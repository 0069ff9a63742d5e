#pragma once

#include "core/base/figure.h"
#include "core/compute/backend.h"
#include "core/io/open.h"

#include <QString>

namespace sidelobe::ui {

/// What the start of a file looks like under some options.
struct ImportPreview {
    bool textual = false;
    QString head;                               ///< its first lines, or its first bytes in hexadecimal
    std::optional<Recording> recording;         ///< none if it cannot be read so
    QString problem;                            ///< why there is no recording, or no spectrum
    QString neededOption;                       ///< the one that settles the problem
    int channel = 0;                            ///< which the traces are of
    PlotPane samples{.title = "First samples"}; ///< the values, or I and Q
    PlotPane spectrum{.title = "Spectrum of the start"};
};

/// Reads the file, so it is for a background job. Only Cancelled is thrown.
ImportPreview makeImportPreview(const Path& path, const OpenOptions& options, int channel, Backend& backend,
                                const Control& control);

} // namespace sidelobe::ui
