#pragma once

#include "ui/panels/form.h"

namespace sidelobe::ui {

class ColorPlot;
class PaneModel;
class PaneView;

/// The rows that concern this pane: its channels, its frames, how it is drawn, and its axes.
void addPaneFields(Form& form, const PaneView& view);

// These are parts of that.

Form::Field paneField(const std::shared_ptr<PaneModel>& model, const QString& name, const QString& help,
                      const std::function<QString(const Pane&)>& get,
                      const std::function<void(Pane&, const QString&)>& set);
Form::Field displayFlag(const std::shared_ptr<PaneModel>& model, const char* name, const QString& help,
                        bool PaneDisplay::*flag);
void addColors(Form& form, const std::shared_ptr<PaneModel>& model, ColorPlot* shown);
void addAxes(Form& form, const PaneView& view);

} // namespace sidelobe::ui
