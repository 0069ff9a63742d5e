#include "core/io/support/columns.h"

#include <algorithm>
#include <cstring>

namespace sidelobe::io {

SampleSource ColumnWriter::start(Encoding encoding) const {
    return {.path = input_.cache.path(), .encoding = encoding, .strideBytes = bytesOf(encoding.type)};
}

void ColumnWriter::add(SampleSource& column, std::span<const std::byte> samples) {
    constexpr size_t flushBytes = 1 << 20;
    const Extent added{input_.cache.size() + std::ssize(pending_), std::ssize(samples) / column.strideBytes};
    Extent* last = column.extents.empty() ? nullptr : &column.extents.back();
    if (last && last->byteOffset + last->sampleCount * column.strideBytes == added.byteOffset)
        last->sampleCount += added.sampleCount;
    else if (added.sampleCount > 0)
        column.extents.push_back(added);
    while (!samples.empty()) {
        const auto part = samples.first(std::min(samples.size(), flushBytes));
        pending_.insert(pending_.end(), part.begin(), part.end());
        samples = samples.subspan(part.size());
        if (pending_.size() >= flushBytes)
            flush();
    }
}

void ColumnWriter::add(SampleSource& column, std::span<const double> values) {
    if (column.encoding.type == NumberType::F64)
        return add(column, std::as_bytes(values));
    const std::vector<float> singles(values.begin(), values.end());
    add(column, std::as_bytes(std::span(singles)));
}

void ColumnWriter::flush() {
    input_.control.throwIfStopped();
    if (!pending_.empty())
        input_.cache.append(pending_);
    pending_.clear();
}

int64_t batchBytesFor(size_t channelCount) {
    return std::clamp<int64_t>(int64_t(channelCount) << 15, 1 << 20, 32 << 20);
}

void forEachBatch(Input& input, const FileRange& range, int64_t recordBytes, int64_t batchBytes,
                  const std::function<void(std::string_view)>& use) {
    const InputFile& file = input.files.open(range.path);
    const int64_t step = std::max<int64_t>(1, batchBytes / recordBytes) * recordBytes;
    const int64_t total = range.bytes - range.bytes % recordBytes;
    std::string records;
    for (int64_t done = 0; done < total; done += step) {
        input.control.advance(double(done) / double(total));
        records.resize(size_t(std::min(step, total - done)));
        file.read(range.offset + done, std::as_writable_bytes(std::span(records)));
        use(records);
    }
}

std::vector<std::byte> fieldOfEach(std::string_view records, int64_t recordBytes, int64_t offset,
                                   int64_t width) {
    const int64_t count = std::ssize(records) / recordBytes;
    std::vector<std::byte> packed(size_t(count * width));
    for (int64_t record = 0; record < count && width > 0; ++record)
        std::memcpy(&packed[size_t(record * width)], &records[size_t(record * recordBytes + offset)],
                    size_t(width));
    return packed;
}

} // namespace sidelobe::io
