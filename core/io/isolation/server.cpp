#include "core/base/platform/termination.h"
#include "core/base/stopwatch.h"
#include "core/base/version.h"
#include "core/io/isolation/isolation.h"
#include "core/io/isolation/packet.h"
#include "core/io/readers.h"
#include "core/io/support/recording_bytes.h"

#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>

namespace sidelobe::io {
namespace {

using Kind = Packet::Kind;

/// A thread of its own listens, so that a reader which hangs does not outlive its program.
class Connection {
public:
    explicit Connection(const Pipe& pipe) : pipe_(pipe), listener_([this] { listen(); }) {}

    void tell(Kind kind, const std::vector<std::string_view>& fields = {}) {
        const std::scoped_lock lock(sending_);
        if (!send(pipe_, kind, fields))
            std::_Exit(0);
    }

    /// The program sends nothing more until it has had a reply.
    Packet next() {
        std::unique_lock lock(mutex_);
        arrived_.wait(lock, [&] { return packet_.has_value(); });
        return *std::exchange(packet_, std::nullopt);
    }

private:
    void listen() {
        while (std::optional<Packet> packet = receive(pipe_)) {
            const std::scoped_lock lock(mutex_);
            packet_ = std::move(packet);
            arrived_.notify_one();
        }
        std::_Exit(0);
    }

    const Pipe& pipe_;
    std::mutex sending_;
    std::mutex mutex_;
    std::condition_variable arrived_;
    std::optional<Packet> packet_;
    std::jthread listener_;
};

/// The program, during the reading of one file. If its cache fails, it ends this process.
class Program final : public SampleStore, public Supervisor {
public:
    Program(Connection& connection, int64_t storedBytes) : connection_(connection), size_(storedBytes) {}

    const Path& path() override {
        if (path_.empty())
            ask(Kind::Start, {});
        return path_;
    }

    int64_t size() const override { return size_; }

    int64_t append(std::span<const std::byte> bytes) override {
        ask(Kind::Append, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
        return std::exchange(size_, size_ + std::ssize(bytes));
    }

    void expect(double bytes) override { ask(Kind::Expect, fmt::format("{}", std::min(bytes, 1e30))); }
    void setTimed(bool timed) override { connection_.tell(timed ? Kind::Timed : Kind::Untimed); }

    void stepped() override {
        if (isDue(sinceStep_))
            connection_.tell(Kind::Step);
    }

    void progressed(double fraction) {
        if (isDue(sinceProgress_))
            connection_.tell(Kind::Progress, {fmt::format("{}", fraction)});
    }

private:
    static bool isDue(Stopwatch& since) { return since.seconds() > 0.05 && since.lap() > 0; }

    void ask(Kind kind, std::string_view field) {
        connection_.tell(kind, {field});
        const Packet answer = connection_.next();
        if (path_.empty())
            path_ = pathFromUtf8(answer.fields.at(0));
    }

    Connection& connection_;
    Path path_;
    int64_t size_;
    Stopwatch sinceStep_;
    Stopwatch sinceProgress_;
};

std::string read(Connection& connection, const Path& path, const std::vector<std::string>& request) {
    if (request.at(0) != version())
        throw fileError(
            path, "cannot be read, since sidelobe-reader is of another release. Install Sidelobe again.");
    InputFiles files;
    if (std::to_string(files.open(path).stamp().number) != request.at(2))
        throw replacedWhileOpening(path);
    Program program(connection, std::stoll(request.at(3)));
    OpenOptions options;
    for (size_t at = 4; at < request.size(); at += 2)
        options[request[at]] = request.at(at + 1);
    Input input(path, files, program, options, {{}, [&](double fraction) { program.progressed(fraction); }},
                false);
    input.supervisor = &program;
    return recordingToBytes(readAnyFormat(input), path);
}

} // namespace

void serveReading(const Pipe& pipe) {
    crashQuietly();
    Connection connection(pipe);
    const auto fail = [&](const Error& error, const std::string& option = {}) {
        connection.tell(Kind::Failed, {std::to_string(int(error.kind())), error.what(), option});
    };
    for (;;) {
        const Packet request = connection.next();
        const Path path = pathFromUtf8(request.fields.at(1));
        try {
            connection.tell(Kind::Done, {read(connection, path, request.fields)});
        } catch (const NeedsOptions& error) {
            fail(error, error.option());
        } catch (const Error& error) {
            fail(error);
        } catch (const std::bad_alloc&) {
            fail(fileError(path, "needs more memory than there is. It may be damaged."));
        } catch (const std::exception& error) {
            fail(fileError(path, std::string("cannot be read: ") + error.what()));
        }
    }
}

} // namespace sidelobe::io
