#pragma once

#include "core/analyses/analysis.h"
#include "ui/panels/form.h"

namespace sidelobe::ui {

/// A control for each parameter of the workspace's measurement of that index, under the object name
/// "parameter-NAME". Its inputs offer the open channels.
void addRequestFields(Form& form, Session& session, const Analysis& measurement, size_t index);

/// With first values for what it requires, from the cursors if both are set, and else from the frequencies in
/// view.
Request suggestedRequest(const Session& session, const Analysis& measurement);

/// For those of the parameters that take a part of a band. A width is that share of the band's.
Parameters valuesForBand(const Channel& channel, const ParameterList& parameters, Interval bandHz,
                         double widthShare = 1);

/// A message, with the form's labels in place of the command line's flags.
QString inFormWords(QString message, const Analysis& measurement);

} // namespace sidelobe::ui
