#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

namespace sidelobe {

/// The earlier and later states of a value, for undo and redo, or back and forward.
template <class State>
class History {
public:
    /// Notes the state before a change. Changes in a row that share a `gesture` other than 0 are one step.
    void record(const State& before, int64_t gesture = 0) {
        if (gesture == 0 || gesture != gesture_)
            earlier_.push_back(before);
        if (earlier_.size() > mostSteps)
            earlier_.pop_front();
        later_.clear();
        gesture_ = gesture;
    }

    bool canGoBack() const { return !earlier_.empty(); }
    bool canGoForward() const { return !later_.empty(); }
    /// These return `now` if there is no such step.
    State back(const State& now) { return move(earlier_, later_, now); }
    State forward(const State& now) { return move(later_, earlier_, now); }

private:
    static constexpr size_t mostSteps = 200;

    State move(std::deque<State>& from, std::deque<State>& to, const State& now) {
        if (from.empty())
            return now;
        gesture_ = 0;
        to.push_back(now);
        State state = std::move(from.back());
        from.pop_back();
        return state;
    }

    std::deque<State> earlier_;
    std::deque<State> later_;
    int64_t gesture_ = 0;
};

} // namespace sidelobe
