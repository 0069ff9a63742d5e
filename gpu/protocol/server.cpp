#include "gpu/protocol/server.h"

#include "core/base/platform/shared_memory.h"
#include "core/base/stopwatch.h"
#include "core/base/version.h"
#include "core/compute/heartbeat.h"
#include "core/compute/job_list.h"
#include "gpu/protocol/message.h"
#include "gpu/protocol/packed_job.h"

#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>

namespace sidelobe::protocol {
namespace {

struct Request {
    Message message;
    std::stop_token stop;
};

/// Reads the pipe on a thread of its own, so that a cancel or the parent's end is seen during a job.
class Inbox {
public:
    explicit Inbox(const Pipe& pipe) : listener_([this, pipe] { listen(pipe); }) {}

    Request take() {
        std::unique_lock lock(mutex_);
        arrived_.wait(lock, [&] { return !requests_.empty(); });
        Request request = std::move(requests_.front());
        requests_.pop_front();
        return request;
    }

private:
    void listen(const Pipe& pipe) {
        std::stop_source newestStop;
        int64_t newestId = 0;
        // The job's thread may be stuck in the driver, so the process leaves without running destructors.
        try {
            while (std::optional<Message> message = receive(pipe)) {
                if (std::holds_alternative<Cancel>(message->body)) {
                    if (message->id == newestId)
                        newestStop.request_stop();
                    continue;
                }
                newestStop = {};
                newestId = message->id;
                const std::scoped_lock lock(mutex_);
                requests_.push_back({std::move(*message), newestStop.get_token()});
                arrived_.notify_one();
            }
        } catch (const Error&) {
            std::_Exit(EXIT_FAILURE);
        }
        std::_Exit(EXIT_SUCCESS);
    }

    std::mutex mutex_;
    std::condition_variable arrived_;
    std::deque<Request> requests_;
    std::jthread listener_;
};

class Handler {
public:
    explicit Handler(const OpenAccelerator& open) : open_(open) {}

    Message::Body answer(const Message::Body& request, const Control& control) {
        try {
            return std::visit([&](const auto& body) { return handle(body, control); }, request);
        } catch (const Cancelled&) {
            return Failure{Failure::Cause::Cancelled};
        } catch (const JobTooLarge& error) {
            return Failure{Failure::Cause::TooLarge, error.what()};
        } catch (const Error& error) {
            const bool isInput = error.kind() == ErrorKind::InputOutput;
            return Failure{isInput ? Failure::Cause::Input : Failure::Cause::Device, error.what()};
        } catch (const std::exception& error) {
            return Failure{Failure::Cause::Device, std::string("The GPU worker failed: ") + error.what()};
        }
    }

private:
    Message::Body handle(const Open& request, const Control& control) {
        const Heartbeat heartbeat(control);
        OpenedAccelerator opened = open_(request.options);
        accelerator_ = std::move(opened.accelerator);
        return opened.status;
    }

    Message::Body handle(const Jobs& request, const Control& control) {
        const std::span<std::byte> memory = map(request.memory, request.resultOffset, control);
        const std::vector<UnpackedJob> unpacked = unpack(memory.first(request.resultOffset), lastWindow_);
        std::vector<ListedJob> jobs;
        size_t offset = request.resultOffset;
        for (const UnpackedJob& own : unpacked) {
            ListedJob& job =
                jobs.emplace_back(std::visit([](const auto& any) { return ListedJob{&any}; }, own));
            const size_t count = resultSizeOf(job);
            requireRoom(offset + count * sizeof(double));
            job.out = {reinterpret_cast<double*>(memory.data() + offset), count};
            offset += job.out.size_bytes();
        }
        const std::vector<JobReport> reports = accelerator().together(jobs, control);
        Done done{sumOf(reports)};
        for (const JobReport& report : reports)
            done.paths.push_back(report.path);
        return done;
    }

    Message::Body handle(const Transform& request, const Control& control) {
        std::byte* const blocks = map(request.memory, request.job.bytes(), control).data();
        return accelerator().transform(request.job, blocks, blocks, control);
    }

    Message::Body handle(const MeasureBus& /*request*/, const Control& control) {
        return accelerator().measureBus(control);
    }

    Message::Body handle(const Forget& /*request*/, const Control& /*control*/) {
        accelerator().forgetResident();
        return JobReport{};
    }

    template <class Other>
    Message::Body handle(const Other& /*request*/, const Control& /*control*/) {
        throw std::invalid_argument("that message is not a request");
    }

    Accelerator& accelerator() const {
        if (!accelerator_)
            throw std::invalid_argument("no device is open");
        return *accelerator_;
    }

    void requireRoom(size_t bytes) const {
        if (bytes > memory_->bytes().size())
            throw std::invalid_argument("the shared memory is too small for the request");
    }

    std::span<std::byte> map(const Memory& memory, size_t neededBytes, const Control& control) {
        // A name may be used again, but only for a larger block.
        if (!memory_ || memory_->name() != memory.name || memory_->bytes().size() != memory.bytes) {
            const Heartbeat heartbeat(control);
            accelerator().useHostMemory({});
            memory_.emplace(memory.name, memory.bytes);
            accelerator().useHostMemory(memory_->bytes());
        }
        requireRoom(neededBytes);
        return memory_->bytes();
    }

    const OpenAccelerator& open_;
    std::optional<SharedMemory> memory_;
    Weights lastWindow_;
    std::unique_ptr<Accelerator> accelerator_;
};

} // namespace

void serve(const Pipe& pipe, const OpenAccelerator& open) {
    constexpr double progressIntervalSeconds = 0.05;
    send(pipe, {0, Hello{.release = version()}});
    Inbox inbox(pipe);
    Handler handler(open);
    for (;;) {
        const Request request = inbox.take();
        const int64_t id = request.message.id;
        Stopwatch sinceProgress;
        const auto progress = [&](double fraction) {
            if (sinceProgress.seconds() < progressIntervalSeconds)
                return;
            sinceProgress.lap();
            send(pipe, {id, Progress{fraction}});
        };
        send(pipe, {id, handler.answer(request.message.body, {request.stop, progress})});
    }
}

} // namespace sidelobe::protocol
