#pragma once

#include "ui/session/session.h"

namespace sidelobe::ui {

/// The user's own of the active channel, which must exist.
inline const std::vector<Annotation>& ownAnnotations(const Session& session) {
    return session.workspace().annotationsOf(session.workspace().active->file);
}

Interval secondsOf(const Annotation& annotation, const Channel& channel);

/// Adds an annotation of the user's own to the active file.
void annotate(Session& session, Interval seconds, std::optional<Interval> frequenciesHz);

/// Adds those that its file lacks, and says how many. They count the samples of that channel.
void addAnnotations(Session& session, ChannelRef channel, const std::vector<Annotation>& annotations);

} // namespace sidelobe::ui
