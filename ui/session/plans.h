#pragma once

#include "core/project/batch/channel_results.h"
#include "ui/session/session.h"

namespace sidelobe::ui {

/// What a batch, a report or a baseline needs of a session. It may go to another thread.
struct Planner {
    explicit Planner(Session& session)
        : workspace(session.workspace()),
          choice(session.backendChoice()), backends{session.backend(),
                                                    session.engine().backend(BackendChoice::Cpu)} {}

    /// It may open files.
    Plan plan(const Control& control) const {
        Plan made = planFrom(workspace, control);
        made.backend = choice;
        return made;
    }

    Workspace workspace;
    BackendChoice choice;
    Backends backends;
};

} // namespace sidelobe::ui
