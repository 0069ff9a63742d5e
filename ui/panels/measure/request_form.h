#pragma once

#include "core/analyses/analysis.h"
#include "ui/panels/form.h"

namespace sidelobe::ui {

/// A control for each parameter of the workspace's measurement of that index, under the object name
/// "parameter-NAME".
Form* makeRequestForm(Session& session, const Measurement& measurement, size_t index);

/// With first values for what it requires, from the cursors if both are set, and else from the frequencies in
/// view.
MeasurementRequest suggestedRequest(const Session& session, const Measurement& measurement);

/// A message, with the form's labels in place of the command line's flags.
QString inFormWords(QString message, const Measurement& measurement);

} // namespace sidelobe::ui
