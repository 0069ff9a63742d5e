#include "gpu/protocol/message.h"

#include <nlohmann/json.hpp>

#include <array>

namespace sidelobe {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuOptions, device, memoryLimitBytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuDevice, index, name, memoryBytes, computeCapability)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuStatus, reason, message, fix, driverVersion, runtimeVersion,
                                   cufftVersion, architectures, devices, device)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BusRates, uploadBytesPerSecond, downloadBytesPerSecond)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TransformJob, size, batch, inverse, precision)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, startup, plan, read, upload, compute, download, total)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobReport, backend, path, timing, threads, samples, uploadedBytes,
                                   warnings)

namespace protocol {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Memory, name, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hello, protocol, release)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Open, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Jobs, memory, resultOffset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Done, report, paths)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Transform, memory, job)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, fraction)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failure, cause, text)

namespace {

using nlohmann::json;

constexpr uint32_t maxMessageBytes = 1 << 20;

// In the order of Message::Body.
constexpr std::array<const char*, std::variant_size_v<Message::Body>> typeNames{
    "hello",    "open",    "jobs",   "transform", "measureBus", "forget",  "cancel",
    "progress", "failure", "status", "report",    "done",       "busRates"};

Error rubbish() {
    return {ErrorKind::GpuUnusable, "The GPU worker sent something that is not a message."};
}

template <size_t Index = 0>
Message::Body bodyOf(const json& object) {
    if constexpr (Index == typeNames.size()) {
        throw rubbish();
    } else {
        using Type = std::variant_alternative_t<Index, Message::Body>;
        if (object.at("type").get_ref<const std::string&>() != typeNames[Index])
            return bodyOf<Index + 1>(object);
        if constexpr (std::is_empty_v<Type>)
            return Type{};
        else
            return object.get<Type>();
    }
}

} // namespace

bool send(const Pipe& pipe, const Message& message) {
    json object;
    const auto writeFields = [&]<class Type>(const Type& body) {
        if constexpr (!std::is_empty_v<Type>)
            object = body;
    };
    std::visit(writeFields, message.body);
    object["type"] = typeNames[message.body.index()];
    object["id"] = message.id;

    // An error may name a file whose name is not UTF-8.
    const std::string text = object.dump(-1, ' ', false, json::error_handler_t::replace);
    const auto length = uint32_t(text.size());
    const std::string wire = std::string(reinterpret_cast<const char*>(&length), sizeof length) + text;
    return pipe.write(std::as_bytes(std::span(wire)));
}

std::optional<Message> receive(const Pipe& pipe) {
    uint32_t length = 0;
    if (!pipe.read(std::as_writable_bytes(std::span(&length, 1))))
        return std::nullopt;
    if (length > maxMessageBytes)
        throw rubbish();
    std::string text(length, '\0');
    if (!pipe.read(std::as_writable_bytes(std::span(text))))
        return std::nullopt;
    try {
        const json object = json::parse(text);
        return Message{object.at("id").get<int64_t>(), bodyOf(object)};
    } catch (const json::exception&) {
        throw rubbish();
    }
}

} // namespace protocol
} // namespace sidelobe
