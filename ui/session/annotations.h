#pragma once

#include "ui/session/session.h"

namespace sidelobe::ui {

Interval secondsOf(const Annotation& annotation, const Channel& channel);

/// Adds an annotation of the user's own to the active file.
void annotate(Session& session, Interval seconds, std::optional<Interval> frequenciesHz);

} // namespace sidelobe::ui
