#include "core/compute/pass.h"

namespace sidelobe {

void runPass(std::span<const PassTask> tasks, int /*threads*/, const Control& control) {
    struct Direct final : Pass {
        Backend& through(Backend& backend) override { return backend; }
    } pass;
    const auto count = double(tasks.size());
    for (size_t index = 0; index < tasks.size(); ++index)
        tasks[index].work(pass, control.part(double(index) / count, double(index + 1) / count));
}

} // namespace sidelobe
