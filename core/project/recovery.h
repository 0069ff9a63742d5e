#pragma once

#include "core/project/workspace.h"

class QLockFile;

namespace sidelobe {

/// A copy of one window's workspace that outlives a crash, and only a crash. Several windows may share the
/// folder: a lock file tells the copies of those that still run from those that were left behind.
class Recovery {
public:
    explicit Recovery(Path folder);
    /// Removes the copy.
    ~Recovery();

    /// May be called from any thread, but by one at a time.
    void save(const Workspace& workspace);

    /// The newest copy that a window left behind. Empty if there is none.
    Path findAbandoned() const;
    /// Loads a copy from findAbandoned() and makes it this window's own, while no save() runs. One that
    /// cannot be read is put aside.
    Workspace adopt(const Path& abandoned);
    /// Whether the copy had itself been adopted when it was left behind, and so may be what causes the crash.
    static bool wasAdopted(const Path& abandoned);

private:
    void claim();

    Path folder_;
    Path file_;
    std::unique_ptr<QLockFile> lock_;
};

} // namespace sidelobe
