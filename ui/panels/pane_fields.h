#pragma once

#include "ui/panels/form.h"

namespace sidelobe::ui {

class PaneView;

/// The rows that concern this pane: its channels, its frames, how it is drawn, and its axes.
void addPaneFields(Form& form, const PaneView& view);

} // namespace sidelobe::ui
