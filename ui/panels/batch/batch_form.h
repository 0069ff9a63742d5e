#pragma once

#include "ui/session/session.h"

class QWidget;

namespace sidelobe::ui {

/// Changes the workspace's batch, if it has one.
void editBatch(Session& session, const std::function<void(BatchSetup&)>& change);

/// The folders and the options of the workspace's batch.
QWidget* makeBatchForm(Session& session);

} // namespace sidelobe::ui
