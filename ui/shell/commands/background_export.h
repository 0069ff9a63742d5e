#pragma once

#include "ui/session/session.h"

namespace sidelobe::ui {

using Warnings = std::vector<std::string>;

/// The files that are open, those that measurements name, and the workspace's own.
std::vector<Path> inputsOf(const Session& session);

/// Runs `write` in the background, beside any other export, unless it would replace an input. What comes of
/// it goes to `tell`, or else to the session. It is cancelled if `owner` goes first.
void exportInBackground(Session& session, QObject* owner, const Path& path,
                        std::function<Warnings(const Control&)> write,
                        std::function<void(const Message&)> tell = {});

} // namespace sidelobe::ui
