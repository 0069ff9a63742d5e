#pragma once

#include "core/base/stopwatch.h"
#include "gpu/protocol/message.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace sidelobe {

struct WorkerCommand {
    Path program; ///< empty for sidelobe-gpu beside this module
    std::vector<std::string> arguments;
    double silenceSeconds = 8;
    /// Whether it is the user's choice if NVIDIA's libraries are not installed.
    bool librariesAreOptional = false;
};

/// A running worker, and the requests and replies on its pipe. It is used by one thread at a time.
/// If the worker dies, falls silent, sends rubbish or loses its device, a call throws ErrorKind::GpuUnusable.
class Connection {
public:
    explicit Connection(const WorkerCommand& command);
    ~Connection();

    protocol::Hello greeting(const Control& control);

    template <class Reply>
    Reply call(const protocol::Message::Body& request, const Control& control) {
        return as<Reply>(exchange(request, control));
    }

    /// A cancelled call returns at once. This waits until the worker has let go of that request too.
    void settle(const Control& control);

    /// May be called from any thread.
    void kill() { process_.kill(); }
    int64_t processId() const { return process_.id(); }

private:
    template <class Reply>
    static Reply as(const protocol::Message::Body& body) {
        if (!std::holds_alternative<Reply>(body))
            throw Error(ErrorKind::GpuUnusable, "The GPU worker sent the wrong kind of reply.");
        return std::get<Reply>(body);
    }

    void listen();
    protocol::Message::Body exchange(const protocol::Message::Body& request, const Control& control);
    protocol::Message::Body awaitReply(const Control& control);

    ChildProcess process_;
    const double silenceSeconds_;
    int64_t requestId_ = 0;
    bool unanswered_ = false;
    Stopwatch silence_; ///< since the last request or message

    std::mutex mutex_;
    std::condition_variable_any arrived_;
    std::deque<protocol::Message> inbox_;
    std::string ending_; ///< why no more will come
    std::jthread listener_;
};

} // namespace sidelobe
