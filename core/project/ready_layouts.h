#pragma once

#include "core/project/workspace.h"

namespace sidelobe {

/// The pages that come ready, for kinds of recording.
enum class ReadyPage { Signal, Traces, Channels, Iq };
inline constexpr std::array<const char*, 4> readyPageNames{"Signal", "Traces", "Channels", "IQ"};

/// Adds it after the others.
void addReadyPage(Arrangement& arrangement, ReadyPage page);

/// Gives the workspace the pages that suit this recording, unless it is saved or its user has arranged it.
void arrangeFor(Workspace& workspace, const Recording& recording);

} // namespace sidelobe
