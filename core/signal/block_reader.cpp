#include "core/signal/block_reader.h"

#include "core/base/shared_reading.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <memory>

namespace sidelobe {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int64_t scratchBytes = 128 << 10;

template <size_t Size>
void gather(const std::byte* from, const SampleSource& source, int64_t count, std::byte* to) {
    const int64_t stride = source.strideBytes;
    const int64_t quadrature = source.quadratureBytes;
    if (!source.complex) {
        for (int64_t i = 0; i < count; ++i)
            std::memcpy(to + i * Size, from + i * stride, Size);
        return;
    }
    for (int64_t i = 0; i < count; ++i) {
        std::memcpy(to + 2 * i * Size, from + i * stride, Size);
        std::memcpy(to + (2 * i + 1) * Size, from + i * stride + quadrature, Size);
    }
}

template <size_t Size>
void reverseEach(std::span<std::byte> numbers) {
    for (size_t at = 0; at < numbers.size(); at += Size)
        for (size_t low = 0; low < Size / 2; ++low)
            std::swap(numbers[at + low], numbers[at + Size - 1 - low]);
}

/// Returns false if the calling thread shares no reading that has these samples.
bool readShared(const InputFile& file, const SampleSource& source, int64_t numberBytes, int64_t byteOffset,
                std::span<std::byte> out) {
    SharedReading* const shared = sharedReading();
    if (shared == nullptr)
        return false;
    const int64_t stride = source.strideBytes;
    if (!source.complex || source.quadratureBytes == numberBytes)
        return shared->read({&file, byteOffset, stride, numberBytes * source.parts()}, out).has_value();
    std::vector<std::byte> numbers(out.size() / 2);
    for (const int64_t part : {0, 1}) {
        if (!shared->read({&file, byteOffset + part * source.quadratureBytes, stride, numberBytes}, numbers))
            return false;
        for (int64_t at = 0; at < std::ssize(numbers); at += numberBytes)
            std::copy_n(&numbers[at], numberBytes, &out[2 * at + part * numberBytes]);
    }
    return true;
}

void readPacked(const InputFile& file, const SampleSource& source, NumberType type, int64_t byteOffset,
                std::span<std::byte> out) {
    const int64_t numberBytes = bytesOf(type);
    if (readShared(file, source, numberBytes, byteOffset, out))
        return;
    const int64_t sampleBytes = numberBytes * source.parts();
    const int64_t stride = source.strideBytes;
    const int64_t quadrature = source.complex ? source.quadratureBytes : 0;
    if (stride == sampleBytes && quadrature == sampleBytes - numberBytes) {
        file.read(byteOffset, out);
        return;
    }

    const int64_t before = std::max<int64_t>(0, -quadrature);
    const int64_t reach = std::abs(quadrature) + numberBytes;
    const int64_t total = std::ssize(out) / sampleBytes;
    const auto gatherFrom = [&](const std::byte* from, int64_t count, std::byte* to) {
        withStoredType(type, [&](auto stored) { gather<sizeof stored>(from, source, count, to); });
    };
    if (const auto memory = file.ownMemory(); !memory.empty()) {
        gatherFrom(memory.data() + byteOffset, total, out.data());
        return;
    }
    const int64_t step = std::clamp<int64_t>(scratchBytes / stride, 1, std::max<int64_t>(total, 1));
    const auto scratch = std::make_unique_for_overwrite<std::byte[]>((step - 1) * stride + reach);
    for (int64_t done = 0; done < total; done += step) {
        const int64_t count = std::min(step, total - done);
        file.read(byteOffset + done * stride - before, {scratch.get(), size_t((count - 1) * stride + reach)});
        gatherFrom(scratch.get() + before, count, out.data() + done * sampleBytes);
    }
}

/// The same bytes as the floats of that type.
template <class Visitor>
void withFloats(NumberType type, std::span<std::byte> bytes, const Visitor& visit) {
    if (!isFloat(type))
        throw std::invalid_argument("A source with gaps must hold floats.");
    if (type == NumberType::F32)
        visit(std::span(reinterpret_cast<float*>(bytes.data()), bytes.size() / sizeof(float)));
    else
        visit(std::span(reinterpret_cast<double*>(bytes.data()), bytes.size() / sizeof(double)));
}

} // namespace

BlockReader::BlockReader(const SampleSource& source) : source_(source), extentStarts_{0} {
    if (!source.supplier)
        file_ = source.file ? source.file : std::make_shared<const InputFile>(source.path);
    for (const Extent& extent : source.extents)
        extentStarts_.push_back(extentStarts_.back() + extent.sampleCount);
}

void BlockReader::readStored(int64_t first, std::span<std::byte> out) const {
    const int64_t sampleBytes = source_.sampleBytes();
    const int64_t end = first + std::ssize(out) / sampleBytes;
    if (first < 0 || end > extentStarts_.back())
        throw std::out_of_range("A read reaches outside the channel.");
    if (!file_) {
        source_.supplier->read(first, {reinterpret_cast<double*>(out.data()), out.size() / sizeof(double)});
        return;
    }

    size_t index = extentAt(first);
    for (int64_t at = first; at < end; ++index) {
        const Extent& extent = source_.extents[index];
        const int64_t count = std::min(end, extentStarts_[index + 1]) - at;
        const int64_t offset = extent.byteOffset + (at - extentStarts_[index]) * source_.strideBytes;
        const auto run = out.subspan((at - first) * sampleBytes, count * sampleBytes);
        if (extent.isGap())
            withFloats(source_.encoding.type, run, []<class Real>(std::span<Real> numbers) {
                std::ranges::fill(numbers, std::numeric_limits<Real>::quiet_NaN());
            });
        else if (source_.widenedFrom)
            readWidened(offset, run);
        else
            readRun(source_.encoding.type, offset, run);
        at += count;
    }
    file_->checkUnchanged();
}

size_t BlockReader::extentAt(int64_t sample) const {
    return size_t(std::ranges::upper_bound(extentStarts_, sample) - extentStarts_.begin() - 1);
}

bool BlockReader::isGap(SampleRange range) const {
    const size_t index = extentAt(range.first);
    return index < source_.extents.size() && source_.extents[index].isGap() &&
           range.end <= extentStarts_[index + 1];
}

void BlockReader::readWidened(int64_t byteOffset, std::span<std::byte> out) const {
    const NumberType type = source_.widenedFrom.value_or(source_.encoding.type);
    withFloats(source_.encoding.type, out, [&]<class Real>(std::span<Real> numbers) {
        withStoredType(type, [&]<class Stored>(Stored) {
            std::vector<Stored> stored(numbers.size());
            readRun(type, byteOffset, std::as_writable_bytes(std::span(stored)));
            std::ranges::transform(stored, numbers.begin(), [](Stored own) { return Real(valueOf(own)); });
        });
    });
}

void BlockReader::readRun(NumberType type, int64_t byteOffset, std::span<std::byte> out) const {
    readPacked(*file_, source_, type, byteOffset, out);
    if (source_.encoding.bigEndian)
        withStoredType(type, [&](auto stored) { reverseEach<sizeof stored>(out); });
}

void BlockReader::readValues(int64_t first, std::span<double> out) const {
    if (SharedReading* const shared = sharedReading())
        shared->noteBuffer(out.size_bytes());
    if (!file_ && source_.zero == 0 && source_.gain == 1) {
        readStored(first, std::as_writable_bytes(out));
        return;
    }
    withStoredType(source_.encoding.type, [&]<class Stored>(Stored) {
        constexpr size_t step = 32 << 10;
        const auto stored = std::make_unique_for_overwrite<Stored[]>(std::min(step, out.size()));
        const Decoder<Stored, double> decode(source_.zero, 1);
        for (size_t done = 0; done < out.size(); done += step) {
            const size_t count = std::min(step, out.size() - done);
            readStored(first + int64_t(done) / source_.parts(),
                       std::as_writable_bytes(std::span(stored.get(), count)));
            for (size_t i = 0; i < count; ++i)
                out[done + i] = decode(stored[i]) * source_.gain;
        }
    });
}

} // namespace sidelobe
