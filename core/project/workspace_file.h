#pragma once

#include "core/base/platform/file.h"
#include "core/project/workspace.h"

namespace sidelobe {

inline constexpr int workspaceVersion = 3;

/// Whether the name ends in .sidelobe, in any case.
bool isWorkspacePath(const Path& path);

/// Writes by rename, with the recordings' paths relative to `path`. Refuses to replace one of them.
void saveWorkspace(const Path& path, const Workspace& workspace, Audience audience = Audience::Usual);

/// A file's key "cross" is a view of two of its channels. The window shows it as one more measurement, which
/// is not applied to other recordings.
enum class WorkspaceUse { Window, OtherRecordings };

/// Opens no recording. A recording that is not at its relative path is looked for where it was at the time of
/// saving, and then beside the workspace. Throws an Error that names the file and the cause.
Workspace loadWorkspace(const Path& path, WorkspaceUse use = WorkspaceUse::Window);

} // namespace sidelobe
