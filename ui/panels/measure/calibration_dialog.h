#pragma once

class QWidget;

namespace sidelobe::ui {

class Session;

/// Opens a dialog that calibrates the active channel, which must be a file's.
void askForCalibration(Session& session, QWidget* parent);

} // namespace sidelobe::ui
