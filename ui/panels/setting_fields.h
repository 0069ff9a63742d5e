#pragma once

// What the forms of the settings share.

#include "core/spectra/settings.h"
#include "ui/panels/form.h"

#include <QString>

namespace sidelobe::ui {

/// A number as the window writes it, with or without its unit. Throws ErrorKind::Usage.
double numberIn(const QString& text);
/// The same text, with the window's own formatting and the unit taken out.
std::string plainNumber(QString text);

/// With the labels that the window has for these values.
QList<Form::Choice> labelled(const std::vector<std::string>& values);

/// An entry of settingsTable(): of that pane if it has settings of its own, and else of the workspace.
Form::Field analysisField(const Session& session, const char* name, int pane = -1);
QWidget* analysisChoice(Form& form, const Session& session, const char* name, int pane = -1,
                        bool editable = false);
AnalysisSettings& analysisIn(Workspace& workspace, int pane);

} // namespace sidelobe::ui
