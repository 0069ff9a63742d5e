#pragma once

#include "core/project/workspace.h"

class QWidget;

namespace sidelobe::ui {

class Session;

/// Opens a dialog that calibrates the active channel, which must be a file's.
void askForCalibration(Session& session, QWidget* parent);
/// The same with a table of all channels of its file.
void askForCalibrations(Session& session, QWidget* parent);

/// Opens the file again with these options, and lets the levels fit their new values.
void recalibrate(Session& session, const FileEntry& file, const OpenOptions& options);

} // namespace sidelobe::ui
