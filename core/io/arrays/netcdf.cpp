#include "core/io/arrays/conventions.h"
#include "core/io/readers.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/columns.h"
#include "core/io/support/limits.h"
#include "core/io/support/names.h"

// Follows Unidata's "File Format Specifications": the classic format, and its variants with 64-bit offsets
// and with 64-bit data.

namespace sidelobe::io {
namespace {

struct Dimension {
    std::string name;
    int64_t length = 0; ///< 0 for the one along which records are added
};

struct Variable {
    Array array;
    bool isText = false;
    bool inRecords = false;
    int64_t offset = 0;
    int64_t bytes = 0; ///< of the whole, or of its part of one record
};

constexpr uint32_t textType = 2;

int64_t padded(int64_t bytes) {
    return (bytes + 3) / 4 * 4;
}

class HeaderReader {
public:
    HeaderReader(const Input& input, Container& container)
        : input_(input), container_(container), cursor_(input.file, 4), version_(input.head[3]) {
        cursor_.bigEndian = true;
        recordCount = count();
        for (int64_t left = listLength(); left > 0; --left) {
            container_.countObject();
            dimensions_.push_back({name(), count()});
        }
        readAttributes("");
        for (int64_t left = listLength(); left > 0; --left)
            variables.push_back(readVariable());
    }

    int64_t recordCount = 0;
    std::vector<Variable> variables;

private:
    int64_t count() { return version_ == 5 ? cursor_.readSize() : cursor_.read<uint32_t>(); }

    int64_t listLength() {
        cursor_.skip(4); // the tag
        return count();
    }

    std::string text(int64_t bytes) {
        constexpr int64_t longest = 1000;
        const int64_t end = cursor_.position() + padded(bytes);
        std::string found = labelFromBytes(cursor_.text(uint64_t(std::min(bytes, longest))));
        cursor_.seek(end);
        return found;
    }
    std::string name() { return text(count()); }

    NumberType numberType(uint32_t code) const {
        using enum NumberType;
        constexpr std::array types{I8, U8, I16, I32, F32, F64, U8, U16, U32, I64, U64};
        if (code < 1 || code > types.size())
            throw input_.error("is damaged: it has the unknown netCDF type {}.", code);
        return types[code - 1];
    }

    void readAttributes(const std::string& scope) {
        for (int64_t left = listLength(); left > 0; --left) {
            Setting setting{scope, name()};
            const auto code = cursor_.read<uint32_t>();
            const NumberType type = numberType(code);
            const int64_t length = std::min(count(), input_.size);
            const int64_t end = cursor_.position() + padded(length * bytesOf(type));
            if (code == textType)
                setting.text = text(length);
            while (code != textType && size_t(length) <= Setting::mostNumbers &&
                   std::ssize(setting.numbers) < length)
                setting.numbers.push_back(withStoredType(
                    type, [&]<class Stored>(Stored) { return double(valueOf(cursor_.read<Stored>())); }));
            if (setting.numbers.size() == 1)
                setting.number = setting.numbers[0];
            setting.integers = !isFloat(type);
            cursor_.seek(end);
            container_.add(std::move(setting));
        }
    }

    Variable readVariable() {
        container_.countObject();
        Variable variable{{.path = name()}};
        Array& array = variable.array;
        const int64_t rank = count();
        if (rank > limits::nesting)
            throw input_.error("has an array of more than {} dimensions.", limits::nesting);
        while (std::ssize(array.shape) < rank) {
            const int64_t id = count();
            if (id >= std::ssize(dimensions_))
                throw input_.error("is damaged: \"{}\" has an unknown dimension.", array.path);
            const Dimension& dimension = dimensions_[size_t(id)];
            const bool isRecords = array.shape.empty() && dimension.length == 0;
            variable.inRecords |= isRecords;
            array.isAxis = rank == 1 && dimension.name == array.path;
            if (namesTime(dimension.name) == TimeName::Yes &&
                (isRecords ? recordCount : dimension.length) > 1)
                array.timeAxis = array.shape.size();
            array.dimensions.push_back(dimension.name);
            array.shape.push_back(isRecords ? 1 : dimension.length);
        }
        readAttributes(array.path);
        const auto code = cursor_.read<uint32_t>();
        const NumberType type = numberType(code);
        count(); // the size, which is wrong for a large variable
        variable.isText = code == textType;
        variable.offset =
            std::min(input_.size, version_ == 1 ? cursor_.read<uint32_t>() : cursor_.readSize());
        variable.bytes = elementCount(array.shape) * bytesOf(type);
        array.plane = {input_.path, {type, true}, false, bytesOf(type), {{variable.offset, 0}}, input_.size};
        array.fill = netcdfFill(type);
        return variable;
    }

    const Input& input_;
    Container& container_;
    ByteCursor cursor_;
    char version_;
    std::vector<Dimension> dimensions_;
};

/// Gives each variable its parts of the records side by side in the cache. They all start within the first.
void takeRecordsApart(Input& input, const std::vector<Variable*>& variables, const FileRange& records,
                      int64_t recordBytes) {
    input.cache.expect(double(records.bytes));
    ColumnWriter writer(input);
    const int64_t batchBytes = batchBytesFor(variables.size());
    std::vector<std::pair<Variable*, SampleSource>> inStep;
    for (Variable* variable : variables) {
        SampleSource column = writer.start({NumberType::U8});
        Plane& plane = variable->array.plane;
        plane.path = column.path;
        plane.endOffset = Plane().endOffset;
        if (timeAxisOf(variable->array) == 0 && recordBytes <= batchBytes) {
            column.strideBytes = variable->bytes;
            inStep.emplace_back(variable, column);
            continue;
        }
        for (int64_t at = variable->offset; at < records.offset + records.bytes; at += recordBytes)
            for (int64_t done = 0; done < variable->bytes; done += batchBytes) {
                const std::string part =
                    bytesAt(input.file, at + done, std::min(batchBytes, variable->bytes - done));
                writer.add(column, std::as_bytes(std::span(part)));
            }
        plane.blocks = column.extents;
    }
    if (!inStep.empty())
        forEachBatch(input, records, recordBytes, batchBytes, [&](std::string_view batch) {
            for (auto& [variable, column] : inStep)
                writer.add(column, fieldOfEach(batch, recordBytes, variable->offset - records.offset,
                                               variable->bytes));
        });
    writer.flush();
    for (auto& [variable, column] : inStep)
        variable->array.plane.blocks = column.extents;
}

void findRecords(Input& input, HeaderReader& header, Container& container) {
    std::vector<Variable*> variables;
    int64_t recordBytes = 0;
    int64_t first = input.size;
    for (Variable& variable : header.variables) {
        if (!variable.inRecords || variable.bytes == 0)
            continue;
        variables.push_back(&variable);
        recordBytes += padded(variable.bytes);
        first = std::min(first, variable.offset);
    }
    if (variables.empty())
        return;
    // A lone variable is not padded.
    recordBytes = variables.size() == 1 ? variables[0]->bytes : recordBytes;
    const int64_t count = std::min(header.recordCount, (input.size - first) / recordBytes);
    // A file that is still being written has all ones for its count.
    if (count < header.recordCount && header.recordCount != UINT32_MAX &&
        header.recordCount != int64_t(1) << 60)
        container.warnings.push_back(cutShortWarning(count, header.recordCount));
    for (Variable* variable : variables) {
        variable->array.shape[0] = count;
        if (count > 0 && variable->offset - first + variable->bytes > recordBytes)
            throw input.error("is damaged: \"{}\" lies outside its records.", variable->array.path);
    }
    if (variables.size() == 1 || count == 0)
        return;
    std::erase_if(variables, [](const Variable* variable) { return variable->isText; });
    takeRecordsApart(input, variables, {input.path, first, count * recordBytes}, recordBytes);
}

} // namespace

bool isNetcdf(const Input& input) {
    return input.head.starts_with("CDF\1") || input.head.starts_with("CDF\2") ||
           input.head.starts_with("CDF\5");
}

Recording readNetcdf(Input& input) {
    Container container(input);
    HeaderReader header(input, container);
    int64_t fixedBytes = 0;
    for (const Variable& variable : header.variables)
        fixedBytes += variable.inRecords ? 0 : std::min(variable.bytes, input.size - variable.offset);
    if (fixedBytes > input.size)
        throw input.error("is damaged: its variables overlap.");
    findRecords(input, header, container);
    for (Variable& variable : header.variables) {
        Array& array = variable.array;
        const int64_t count = elementCount(array.shape);
        if (variable.isText && !variable.inRecords && array.shape.size() <= 1) {
            const std::string text = bytesAt(input.file, variable.offset, std::min<int64_t>(count, 256));
            container.addText(array.path, labelFromBytes(text.substr(0, text.find('\0'))));
        } else if (!variable.isText && count > 1 &&
                   count / array.shape[timeAxisOf(array)] > limits::channels) {
            container.leaveOut(array.path, "more channels than the limit");
        } else if (!variable.isText) {
            container.add(std::move(array));
        }
    }
    return container.finish("netCDF-3");
}

} // namespace sidelobe::io
