#pragma once

#include "ui/manual/manual.h"

class QWidget;

namespace sidelobe::ui {

/// Brings the manual's window to the front, at that place. It goes when the owner does.
void showManual(QWidget& owner, const ManualPlace& place);

} // namespace sidelobe::ui
