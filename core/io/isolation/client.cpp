#include "core/base/platform/host.h"
#include "core/base/platform/system.h"
#include "core/base/text.h"
#include "core/base/version.h"
#include "core/io/isolation/isolation.h"
#include "core/io/isolation/packet.h"
#include "core/io/support/recording_bytes.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace sidelobe::io {
namespace {

using Kind = Packet::Kind;
using Reader = std::unique_ptr<ChildProcess>;

constexpr int patienceSeconds = 10;

/// Readers that wait for another file. Starting one takes longer than a small file's analysis.
class IdleReaders {
public:
    /// Null if there is none.
    Reader take() {
        const std::scoped_lock lock(mutex_);
        std::vector<Reader>& own = byProcess_[processId()];
        if (own.empty())
            return nullptr;
        Reader reader = std::move(own.back());
        own.pop_back();
        return reader;
    }

    void put(Reader reader) {
        const std::scoped_lock lock(mutex_);
        byProcess_[processId()].push_back(std::move(reader));
    }

private:
    std::mutex mutex_;
    /// After a fork, the parent's readers are not ours to use.
    std::map<int64_t, std::vector<Reader>> byProcess_;
};

IdleReaders& idleReaders() {
    static IdleReaders readers;
    return readers;
}

/// Kills a reader that hangs, which ends the wait for its next packet.
class Watchdog {
public:
    explicit Watchdog(ChildProcess& reader)
        : thread_([this, &reader](const std::stop_token& done) { watch(reader, done); }) {}

    void restart(bool timed) {
        ticks_ = 0;
        timed_ = timed;
    }

    /// Stops watching, and returns whether the reader was killed.
    bool finish() {
        thread_ = {};
        return fired_;
    }

private:
    /// Counting ticks leaves out the time for which the program was suspended.
    void watch(ChildProcess& reader, const std::stop_token& done) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any pause;
        while (!pause.wait_for(lock, done, std::chrono::milliseconds(100),
                               [&] { return done.stop_requested(); }))
            if (timed_ && ++ticks_ > 10 * patienceSeconds) {
                fired_ = true;
                return reader.kill();
            }
    }

    std::atomic<bool> timed_ = false;
    std::atomic<int> ticks_ = 0;
    bool fired_ = false;
    std::jthread thread_;
};

/// Some names lead to the descriptors of whichever process opens them.
std::string nameForReader(const Input& input) {
    std::string name = toUtf8(absolutePath(input.path));
    if (name != "/dev/stdin" && !name.starts_with("/dev/fd/") && !name.starts_with("/proc/self/fd/"))
        return name;
    const LentFile file = input.file.lend();
    return fmt::format("/proc/{}/fd/{}", file.process, file.handle);
}

void request(const Pipe& pipe, const Input& input, const OpenOptions& options) {
    std::vector<std::string> fields{version(), nameForReader(input),
                                    std::to_string(input.file.stamp().number),
                                    std::to_string(input.cache.size())};
    for (const auto& [name, value] : options)
        fields.insert(fields.end(), {name, value});
    send(pipe, Kind::Read, {fields.begin(), fields.end()});
}

/// Serves the reader until it has a result or a failure. None if it goes before that.
std::optional<Packet> serve(const Pipe& pipe, Input& input, Watchdog& watchdog) {
    bool timed = false;
    double farthest = 0;
    while (std::optional<Packet> packet = receive(pipe)) {
        if (packet->kind == Kind::Done || packet->kind == Kind::Failed)
            return packet;
        if (packet->kind == Kind::Progress) {
            const double fraction = parseNumber(packet->fields.at(0)).value_or(0);
            input.control.advance(fraction);
            // A library that goes round in circles reads too.
            if (fraction <= farthest)
                continue;
            farthest = fraction;
        } else if (packet->kind == Kind::Timed || packet->kind == Kind::Untimed) {
            timed = packet->kind == Kind::Timed;
        } else if (packet->kind != Kind::Step) {
            // A slow disk of ours is not the reader's fault.
            watchdog.restart(false);
            if (packet->kind == Kind::Append)
                input.cache.append(std::as_bytes(std::span(packet->fields.at(0))));
            else if (packet->kind == Kind::Expect)
                input.cache.expect(parseNumber(packet->fields.at(0)).value_or(0));
            send(pipe, Kind::Answer, {toUtf8(input.cache.path())});
        }
        watchdog.restart(timed);
    }
    return std::nullopt;
}

/// None if the reader crashed.
std::optional<Packet> outcomeOf(ChildProcess& reader, Input& input, const OpenOptions& options) {
    std::optional<Packet> outcome;
    Watchdog watchdog(reader);
    {
        const std::stop_callback onStop(input.control.stop, [&] { reader.kill(); });
        request(reader.pipe(), input, options);
        outcome = serve(reader.pipe(), input, watchdog);
    }
    input.control.throwIfStopped();
    if (watchdog.finish())
        throw input.error("is probably damaged: the library that reads it made no progress for {} s, and was "
                          "given up. Copy or export the file again.",
                          patienceSeconds);
    return outcome;
}

Reader startReader(const Input& input) {
    try {
        return std::make_unique<ChildProcess>(siblingProgram("sidelobe-reader"), std::vector<std::string>());
    } catch (const Error& error) {
        throw input.error("is read by {}. Install Sidelobe again.", error.what());
    }
}

[[noreturn]] void rethrow(const Packet& failure, const Input& input) {
    std::string message = failure.fields.at(1);
    if (const std::string name = nameForReader(input); message.starts_with(name))
        message.replace(0, name.size(), toUtf8(input.path));
    if (!failure.fields.at(2).empty())
        throw NeedsOptions(message, failure.fields.at(2));
    throw Error(ErrorKind(std::stoi(failure.fields.at(0))), message);
}

} // namespace

Recording readInIsolation(Input& input, const OpenOptions& options) {
    Reader reader = idleReaders().take();
    std::optional<Packet> outcome = reader ? outcomeOf(*reader, input, options) : std::nullopt;
    // A reader that has served before may have died of an earlier file.
    if (!outcome) {
        reader = startReader(input);
        outcome = outcomeOf(*reader, input, options);
    }
    if (!outcome)
        throw input.error(
            "is probably damaged: the library that reads it crashed. Copy or export the file again.");
    // After a failure, the library's state is not trusted with another file.
    if (outcome->kind == Kind::Failed)
        rethrow(*outcome, input);
    idleReaders().put(std::move(reader));
    return recordingFromBytes(outcome->fields.at(0), absolutePath(input.path));
}

} // namespace sidelobe::io
