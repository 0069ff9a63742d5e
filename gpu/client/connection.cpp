#include "gpu/client/connection.h"

#include <fmt/core.h>

namespace sidelobe {

using namespace protocol;

Connection::Connection(const WorkerCommand& command)
    : process_(command.program, command.arguments), silenceSeconds_(command.silenceSeconds),
      listener_([this] { listen(); }) {}

Connection::~Connection() {
    process_.kill();
}

void Connection::listen() {
    std::string ending = "The GPU worker ended unexpectedly.";
    try {
        while (std::optional<Message> message = receive(process_.pipe())) {
            const std::scoped_lock lock(mutex_);
            inbox_.push_back(std::move(*message));
            arrived_.notify_all();
        }
    } catch (const Error& error) {
        ending = error.what();
    }
    const std::scoped_lock lock(mutex_);
    ending_ = ending;
    arrived_.notify_all();
}

Hello Connection::greeting(const Control& control) {
    return as<Hello>(awaitReply(control));
}

Message::Body Connection::awaitReply(const Control& control) {
    for (;;) {
        std::unique_lock lock(mutex_);
        // Silence counts across calls, or a user who keeps cancelling would never be rid of a hung worker.
        arrived_.wait_for(lock, control.stop,
                          std::chrono::duration<double>(silenceSeconds_ - silence_.seconds()),
                          [&] { return !inbox_.empty() || !ending_.empty(); });
        control.throwIfStopped();
        if (inbox_.empty()) {
            const std::string silence =
                fmt::format("The GPU worker did not answer for {:g} s.", silenceSeconds_);
            throw Error(ErrorKind::GpuUnusable, ending_.empty() ? silence : ending_);
        }
        const Message message = std::move(inbox_.front());
        inbox_.pop_front();
        lock.unlock();
        silence_.lap();

        if (message.id != requestId_)
            throw Error(ErrorKind::GpuUnusable, "The GPU worker answered a request that was not made.");
        const auto* progress = std::get_if<Progress>(&message.body);
        if (progress == nullptr) {
            unanswered_ = false;
            return message.body;
        }
        control.advance(progress->fraction);
    }
}

void Connection::settle(const Control& control) {
    if (unanswered_)
        awaitReply({control.stop});
}

Message::Body Connection::exchange(const Message::Body& request, const Control& control) {
    settle(control);
    unanswered_ = true;
    silence_.lap();
    // If the worker has gone, the listener says so.
    send(process_.pipe(), {++requestId_, request});
    Message::Body reply;
    try {
        reply = awaitReply(control);
    } catch (const Cancelled&) {
        send(process_.pipe(), {requestId_, Cancel{}});
        throw;
    }
    const auto* failure = std::get_if<Failure>(&reply);
    if (failure == nullptr)
        return reply;
    if (failure->cause == Failure::Cause::TooLarge)
        throw JobTooLarge(failure->text);
    throw Error(failure->cause == Failure::Cause::Input ? ErrorKind::InputOutput : ErrorKind::GpuUnusable,
                failure->text);
}

} // namespace sidelobe
