#pragma once

#include "ui/live/recorder.h"

class QWidget;

namespace sidelobe::ui {

/// Asks for a source, for what to keep of it and for a trigger, and starts the recorder.
void askForSource(Recorder& recorder, QWidget* parent);

} // namespace sidelobe::ui
