#include "gpu/protocol/packed_job.h"

#include "core/compute/opening.h"
#include "core/compute/recipe.h"

#include <cstring>
#include <map>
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
    Weights lastWindow;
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
    Weights lastWindow;
    int steps = 0;
    std::map<int64_t, std::shared_ptr<const InputFile>> files; ///< by their openings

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

enum class SourceKind { File, Memory, Recipe };

// Each transfer function is the one list of some fields, for both directions.

template <class Stream, class... Value>
void numbers(Stream& stream, Value&... values) {
    (stream.number(values), ...);
}

template <class Stream, class List>
void array(Stream& stream, List& list) {
    stream.length(list, sizeof list[0]);
    stream.bytes(list.data(), list.size() * sizeof list[0]);
}

template <class Stream, class Source>
void transferLayout(Stream& stream, Source& source, std::string& path, SourceKind& kind, LentFile& file) {
    array(stream, path);
    array(stream, source.extents);
    numbers(stream, source.encoding.type, source.encoding.bigEndian, source.complex, source.strideBytes,
            source.quadratureBytes, source.zero, source.gain, kind, file.process, file.handle, file.address,
            file.bytes);
}

template <class Stream, class Step>
void transferStep(Stream& stream, Step& step) {
    if constexpr (std::is_same_v<const Step, const MapStep>) {
        array(stream, step.code);
        numbers(stream, step.results[0], step.results[1]);
    } else if constexpr (std::is_same_v<const Step, const ConvolveStep>) {
        array(stream, step.taps);
        numbers(stream, step.complexTaps, step.delay, step.down);
    } else if constexpr (std::is_same_v<const Step, const JoinStep>) {
        numbers(stream, step.first);
    } else if constexpr (std::is_same_v<const Step, const ProcessStep>) {
        auto& rule = step.processor.rule;
        array(stream, step.processor.sections);
        array(stream, step.checkpoints);
        numbers(stream, rule.kind, rule.steadyGain, rule.doubtOfMissing, rule.doubtOfBreak, rule.mostDoubt,
                step.cells.samples, step.cells.warmUp, step.surveys);
    } else {
        array(stream, step.taps);
        numbers(stream, step.polyphase.up, step.polyphase.down, step.polyphase.phases, step.polyphase.width);
    }
}

void transferSource(Writer& writer, const SampleSource& source) {
    std::string path = toUtf8(source.path);
    SourceKind kind = source.recipe     ? SourceKind::Recipe
                      : source.supplier ? SourceKind::Memory
                                        : SourceKind::File;
    LentFile file = source.file ? source.file->lend() : LentFile{};
    transferLayout(writer, source, path, kind, file);
    writer.number(source.file ? openingOf(source.file) : 0);
    writer.number(source.widenedFrom.value_or(source.encoding.type));
    if (kind == SourceKind::Memory) {
        const auto count = size_t(source.sampleCount() * source.parts());
        if (writer.out != nullptr)
            source.supplier->read(0, {reinterpret_cast<double*>(writer.out + writer.size), count});
        writer.size += count * sizeof(double);
    }
    if (kind != SourceKind::Recipe)
        return;
    writer.number(source.recipe->step.index());
    std::visit([&](const auto& step) { transferStep(writer, step); }, source.recipe->step);
    writer.length(source.recipe->inputs, 8);
    for (const SampleSource& input : source.recipe->inputs)
        transferSource(writer, input);
}

void transferSource(Reader& reader, SampleSource& source) {
    std::string path;
    SourceKind kind = SourceKind::File;
    LentFile file;
    transferLayout(reader, source, path, kind, file);
    int64_t opening = 0;
    reader.number(opening);
    NumberType typeInFile{};
    reader.number(typeInFile);
    if (typeInFile != source.encoding.type)
        source.widenedFrom = typeInFile;
    source.path = pathFromUtf8(path);
    if (file.process != 0) {
        std::shared_ptr<const InputFile>& borrowed = reader.files[opening];
        if (!borrowed)
            borrowed = borrowFile(source.path, file, opening);
        source.file = borrowed;
    }
    if (kind == SourceKind::Memory) {
        const auto count = size_t(source.sampleCount() * source.parts());
        reader.require(count <= reader.in.size() / sizeof(double));
        source.supplier =
            memorySource({reinterpret_cast<const double*>(reader.in.data()), count}, source.complex).supplier;
        reader.in = reader.in.subspan(count * sizeof(double));
    }
    if (kind != SourceKind::Recipe)
        return;
    reader.require(++reader.steps <= 3 * maxRecipeSteps);
    size_t stepKind = 0;
    reader.number(stepKind);
    Recipe recipe;
    if (stepKind == 1)
        recipe.step = ConvolveStep{};
    else if (stepKind == 2)
        recipe.step = ResampleStep{};
    else if (stepKind == 3)
        recipe.step = JoinStep{};
    else if (stepKind == 4)
        recipe.step = ProcessStep{};
    std::visit([&](auto& step) { transferStep(reader, step); }, recipe.step);
    reader.length(recipe.inputs, 8);
    for (SampleSource& input : recipe.inputs)
        transferSource(reader, input);
    source.recipe = std::make_shared<const Recipe>(std::move(recipe));
}

template <class Stream, class Source>
void transferChannel(Stream& stream, Source& source) {
    if constexpr (std::is_same_v<Stream, Reader>)
        stream.steps = 0;
    transferSource(stream, source);
}

void transferWindow(Writer& writer, const Weights& window) {
    const bool repeats = window.identity() == writer.lastWindow.identity();
    writer.number(repeats);
    if (repeats)
        return;
    const std::span<const double> values = window;
    array(writer, values);
    writer.lastWindow = window;
}

void transferWindow(Reader& reader, Weights& window) {
    bool repeats = false;
    reader.number(repeats);
    if (!repeats) {
        std::vector<double> values;
        array(reader, values);
        reader.lastWindow = std::move(values);
    }
    window = reader.lastWindow;
}

void transferRows(Writer& writer, const RowEdges& edges) {
    writer.number(edges.front());
    writer.number(edges.back());
    array(writer, edges.list());
}

void transferRows(Reader& reader, RowEdges& edges) {
    int32_t first = 0;
    int32_t end = 0;
    std::vector<int64_t> list;
    numbers(reader, first, end);
    array(reader, list);
    edges = list.empty() ? RowEdges::ofBins(first, end) : RowEdges(std::move(list));
}

template <class Stream, class Job>
void transferFraming(Stream& stream, Job& job) {
    transferWindow(stream, job.window);
    int64_t tailSample = job.grid.tailSample.value_or(-1);
    numbers(stream, job.grid.firstSample, job.grid.hop, job.grid.count, tailSample, job.removeMean,
            job.precision, job.powerScale, job.edgePowerScale, job.forceCufft, job.forceFftw);
    if constexpr (!std::is_const_v<Job>)
        if (tailSample >= 0)
            job.grid.tailSample = tailSample;
}

template <class Stream, class Job>
void transferJob(Stream& stream, Job& job) {
    if constexpr (std::is_same_v<const Job, const FramesJob>) {
        transferChannel(stream, job.source);
        transferFraming(stream, job);
        array(stream, job.envelopeEdges);
        stream.length(job.outputs, 8);
        for (auto& output : job.outputs) {
            numbers(stream, output.pool, output.levels.lowDb, output.levels.highDb, output.levels.count,
                    output.powerScale, output.edgePowerScale);
            array(stream, output.columnEdges);
            transferRows(stream, output.rowEdges);
        }
    } else if constexpr (std::is_same_v<const Job, const SamplesJob>) {
        transferChannel(stream, job.source);
        numbers(stream, job.first, job.count, job.precision, job.summarise);
    } else {
        stream.length(job.sources, 8);
        for (auto& source : job.sources)
            transferChannel(stream, source);
        transferFraming(stream, job);
        numbers(stream, job.matrix);
    }
}

Writer write(std::span<const ListedJob> jobs, std::byte* out, const Weights& lastWindow) {
    Writer writer{out, lastWindow};
    writer.length(jobs, 8);
    for (const ListedJob& listed : jobs) {
        writer.number(listed.job.index());
        std::visit([&](const auto* job) { transferJob(writer, *job); }, listed.job);
    }
    return writer;
}

/// The largest windows would hold on to a gigabyte in each process.
Weights worthKeeping(const Weights& window) {
    return window.size() <= 1 << 21 ? window : Weights();
}

} // namespace

size_t packedSize(std::span<const ListedJob> jobs, const Weights& lastWindow) {
    return write(jobs, nullptr, lastWindow).size;
}

void pack(std::span<const ListedJob> jobs, std::span<std::byte> out, Weights& lastWindow) {
    lastWindow = worthKeeping(write(jobs, out.data(), lastWindow).lastWindow);
}

std::vector<UnpackedJob> unpack(std::span<const std::byte> bytes, Weights& lastWindow) {
    Reader reader{bytes, lastWindow};
    std::vector<UnpackedJob> jobs;
    reader.length(jobs, 8);
    reader.require(!jobs.empty());
    for (UnpackedJob& unpacked : jobs) {
        size_t kind = 0;
        reader.number(kind);
        if (kind == 1)
            unpacked = SamplesJob{};
        else if (kind == 2)
            unpacked = ProductsJob{};
        const auto read = [&](auto& job) {
            transferJob(reader, job);
            validate(job);
        };
        std::visit(read, unpacked);
    }
    lastWindow = worthKeeping(reader.lastWindow);
    return jobs;
}

} // namespace sidelobe::protocol
