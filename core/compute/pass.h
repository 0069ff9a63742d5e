#pragma once

#include "core/compute/backend.h"

namespace sidelobe {

/// What a task sees of the pass that it runs in.
class Pass {
public:
    virtual ~Pass() = default;
    /// A back end that holds the task's jobs until the other tasks have asked for theirs, and then gives them
    /// to `backend` together. It lasts as long as the task.
    virtual Backend& through(Backend& backend) = 0;
};

struct PassTask {
    std::vector<SampleSource> sources; ///< those that it reads, or derives its own from
    std::function<void(Pass&, const Control&)> work;
};

/// Runs the tasks side by side, so that they read their files once between them. At most `threads` of them
/// compute at a time, or one for each core if that is 0. If any throws, it stops the others and throws what
/// the earliest in the list threw. A task may run a pass of its own, but must not wait for another task.
void runPass(std::span<const PassTask> tasks, int threads, const Control& control);

} // namespace sidelobe
