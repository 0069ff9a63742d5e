#pragma once

#include "ui/session/session.h"

namespace sidelobe::ui {

/// Adds a derived channel, or changes the one of that id. Once it is ready, it is shown and `then` is called.
/// Returns and throws as define() does.
int defineAndShow(Session& session, std::optional<int> id, const std::string& name,
                  const std::string& expression, const std::string& unit = {},
                  std::function<void()> then = {});

/// Makes a slower channel of this band of the active one, and selects that time in it.
void extractBand(Session& session, Interval frequenciesHz, std::optional<Interval> seconds);

/// The name by which expressions know a channel that is open.
std::string expressionNameOf(const Session& session, ChannelRef channel);

} // namespace sidelobe::ui
