#pragma once

#include "core/view/markers.h"
#include "ui/session/session.h"

namespace sidelobe::ui {

/// On any axis.
bool hasMarkers(const Workspace& workspace);
void removeMarkers(Session& session);

/// Puts a new marker on the strongest peak within these frequencies.
void addMarker(Session& session, Interval frequenciesHz);
/// Puts a new marker on the strongest peak in view that has none.
void addMarker(Session& session);
/// Moves the last marker, or a first one, to this frequency, and pans there if it is out of view.
void placeMarker(Session& session, double frequencyHz);
void stepMarker(Session& session, PeakStep step);

/// Turns the sideband markers off, or on with the distance from the last marker to the one before it, or else
/// to the strongest other peak.
void setSidebands(Session& session, bool on);
void setHarmonics(Session& session, bool on);

/// Keeps the main trace as the reference.
void freezeReference(Session& session);

} // namespace sidelobe::ui
