#pragma once

#include "core/base/platform/process.h"
#include "core/compute/accelerator.h"

#include <optional>
#include <variant>

/// The messages between a program and its GPU worker. docs/protocol.md describes them on the wire.
namespace sidelobe::protocol {

inline constexpr int currentVersion = 7;

/// The block of shared memory that a request's arrays and results lie in.
struct Memory {
    std::string name;
    size_t bytes = 0;
};

struct Hello {
    int protocol = currentVersion;
    std::string release;
};

struct Open {
    GpuOptions options;
};

/// The packed list lies at the start of the memory, and the results follow each other from `resultOffset`.
struct Jobs {
    Memory memory;
    size_t resultOffset = 0;
};

/// The report of a whole list, and the path of each of its jobs.
struct Done {
    JobReport report;
    std::vector<std::string> paths;
};

/// The blocks lie at the start of the memory, and are transformed in place.
struct Transform {
    Memory memory;
    TransformJob job;
};

struct MeasureBus {};
struct Forget {};
struct Cancel {};

struct Progress {
    double fraction = 0;
};

struct Failure {
    enum class Cause { Input, Device, Cancelled, TooLarge };
    Cause cause = Cause::Device;
    std::string text;
};

struct Message {
    /// GpuStatus answers Open, Done answers Jobs, BusRates answers MeasureBus, and JobReport the other
    /// requests.
    using Body = std::variant<Hello, Open, Jobs, Transform, MeasureBus, Forget, Cancel, Progress, Failure,
                              GpuStatus, JobReport, Done, BusRates>;
    int64_t id = 0; ///< of the request that this is or belongs to
    Body body;
};

/// Returns false if the other end has gone.
bool send(const Pipe& pipe, const Message& message);
/// None if the other end has gone. Throws ErrorKind::GpuUnusable for bytes that are no message.
std::optional<Message> receive(const Pipe& pipe);

} // namespace sidelobe::protocol
