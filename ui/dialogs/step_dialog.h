#pragma once

#include "core/project/everyday_steps.h"

class QWidget;

namespace sidelobe::ui {

class Session;

/// Opens a dialog that makes a derived channel of the active one, and shows beforehand what will come of it.
void askForStep(Session& session, const EverydayStep& step, QWidget* parent);

} // namespace sidelobe::ui
