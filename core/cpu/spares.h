#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace sidelobe {

/// Large arrays that pass between threads. They come back when their last holder lets go, which spares the
/// page faults of new ones. It must outlive them.
template <class Value>
class Spares {
public:
    /// The latest to come back, which may still be in the cache, or else a new one from these arguments.
    template <class... Arguments>
    std::shared_ptr<Value> take(const Arguments&... arguments) {
        std::unique_ptr<Value> value;
        if (const std::scoped_lock lock(mutex_); !spare_.empty()) {
            value = std::move(spare_.back());
            spare_.pop_back();
        }
        if (!value)
            value = std::make_unique<Value>(arguments...);
        return {value.release(), [this](Value* done) {
                    const std::scoped_lock lock(mutex_);
                    spare_.emplace_back(done);
                }};
    }

    void clear() {
        const std::scoped_lock lock(mutex_);
        spare_.clear();
    }

private:
    std::mutex mutex_;
    std::vector<std::unique_ptr<Value>> spare_;
};

} // namespace sidelobe
