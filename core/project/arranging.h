#pragma once

// Changes to the panes and the pages. Those that take a workspace also move its focus to what they have made.

#include "core/project/workspace.h"

namespace sidelobe {

enum class Side { Left, Right, Above, Below };

/// In reading order.
std::vector<int> panesIn(const Layout& layout);
/// The number of pages if the pane is on none.
size_t pageOf(const Arrangement& arrangement, int pane);

/// The one that gets the focus when the page is turned to.
int leadingPane(const Arrangement& arrangement, size_t page);

/// Gives the pane an unused id, and returns that. It is yet to be placed.
int enlist(Arrangement& arrangement, Pane pane);
/// Adds the request to the workspace, and returns a pane for it.
Pane measurementPane(Workspace& workspace, const Request& request);
/// Under that name, or with a number after it if it is taken.
void addPage(Arrangement& arrangement, Page page);

/// Moves a pane, placed or not, into one half of another's room.
void placeBeside(Workspace& workspace, int pane, int other, Side side);
/// Below all that is there, or on a new page if there is no such page.
void moveToPage(Workspace& workspace, int pane, size_t page);
void swapPanes(Workspace& workspace, int pane, int other);
/// Puts another kind of pane in its place.
void replacePane(Workspace& workspace, int pane, Pane other);
/// A measurement goes with its pane.
void closePanes(Workspace& workspace, const std::vector<int>& panes);
void focusOn(Workspace& workspace, int pane);
/// Focuses on the pane of that request. One that is new gets a page.
void showMeasurement(Workspace& workspace, const Request& request);

/// Restores what Arrangement promises, after any edit. It also gives each measurement one pane, drops the
/// channels and ranges of what has gone, and keeps the focus on a pane.
void tidy(Workspace& workspace);

} // namespace sidelobe
