#include "gpu/protocol/packed_job.h"

#include <cstring>
#include <stdexcept>

namespace sidelobe::protocol {
namespace {

/// Every number takes eight bytes.
template <class Value>
using Wide = std::conditional_t<std::is_floating_point_v<Value>, double, int64_t>;

constexpr size_t padded(size_t bytes) {
    return (bytes + 7) / 8 * 8;
}

/// Counts the bytes, and writes them if it has somewhere to.
struct Writer {
    std::byte* out = nullptr;
    size_t size = 0;

    void bytes(const void* data, size_t count) {
        if (out != nullptr && count > 0)
            std::memcpy(out + size, data, count);
        size += padded(count);
    }

    template <class Value>
    void number(const Value& value) {
        const auto wide = Wide<Value>(value);
        bytes(&wide, sizeof wide);
    }

    template <class List>
    void length(const List& list, size_t /*leastItemBytes*/) {
        number(list.size());
    }
};

struct Reader {
    std::span<const std::byte> in;

    void require(bool enough) const {
        if (!enough)
            throw std::invalid_argument("A packed job is cut short.");
    }

    void bytes(void* data, size_t count) {
        require(padded(count) <= in.size());
        if (count > 0)
            std::memcpy(data, in.data(), count);
        in = in.subspan(padded(count));
    }

    template <class Value>
    void number(Value& value) {
        Wide<Value> wide = 0;
        bytes(&wide, sizeof wide);
        value = Value(wide);
    }

    template <class List>
    void length(List& list, size_t leastItemBytes) {
        size_t count = 0;
        number(count);
        require(count <= in.size() / leastItemBytes);
        list.resize(count);
    }
};

/// The one list of a job's fields, for both directions. The path and the tail come apart, as plain values.
template <class Stream, class Job>
void transfer(Stream& stream, Job& job, std::string& path, int64_t& tailSample) {
    const auto numbers = [&](auto&... values) { (stream.number(values), ...); };
    const auto array = [&](auto& list) {
        stream.length(list, sizeof list[0]);
        stream.bytes(list.data(), list.size() * sizeof list[0]);
    };
    auto& source = job.source;
    array(path);
    array(source.extents);
    numbers(source.encoding.type, source.encoding.bigEndian, source.complex, source.strideBytes,
            source.quadratureBytes, source.zero, source.gain);
    array(job.window);
    numbers(job.grid.firstSample, job.grid.hop, job.grid.count, tailSample, job.removeMean, job.precision,
            job.powerScale, job.edgePowerScale, job.forceCufft);
    array(job.envelopeEdges);
    stream.length(job.outputs, 8);
    for (auto& output : job.outputs) {
        numbers(output.pool, output.levels.lowDb, output.levels.highDb, output.levels.count);
        array(output.columnEdges);
        array(output.rowEdges);
    }
}

size_t write(const FramesJob& job, std::byte* out) {
    Writer writer{out};
    std::string path = toUtf8(job.source.path);
    int64_t tailSample = job.grid.tailSample.value_or(-1);
    transfer(writer, job, path, tailSample);
    return writer.size;
}

} // namespace

size_t packedSize(const FramesJob& job) {
    return write(job, nullptr);
}

void pack(const FramesJob& job, std::span<std::byte> out) {
    write(job, out.data());
}

FramesJob unpackJob(std::span<const std::byte> bytes) {
    FramesJob job;
    Reader reader{bytes};
    std::string path;
    int64_t tailSample = -1;
    transfer(reader, job, path, tailSample);
    job.source.path = pathFromUtf8(path);
    if (tailSample >= 0)
        job.grid.tailSample = tailSample;
    validate(job);
    return job;
}

} // namespace sidelobe::protocol
