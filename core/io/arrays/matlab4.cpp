#include "core/io/arrays/container.h"
#include "core/io/readers.h"
#include "core/io/support/byte_cursor.h"

// Level 4 of MathWorks' "MAT-File Format", which PicoScope still writes. It has no signature.

namespace sidelobe::io {
namespace {

/// A matrix starts with the decimal digits MOPT: machine, zero, precision and kind.
bool isMatrixType(uint32_t digits, bool bigEndian) {
    return digits / 100 == (bigEndian ? 10 : 0) && digits / 10 % 10 <= 5 && digits % 10 <= 2;
}

void readMatrix(const Input& input, ByteCursor& cursor, Container& container) {
    using enum NumberType;
    const auto digits = cursor.read<uint32_t>();
    if (!isMatrixType(digits, cursor.bigEndian))
        throw CutShort(input.path);
    const int64_t rows = cursor.read<uint32_t>();
    const int64_t columns = cursor.read<uint32_t>();
    const bool complex = cursor.read<uint32_t>() != 0;
    Array array{cursor.text(cursor.read<uint32_t>()).substr(0, 64), {columns, rows}, true};
    const NumberType type = std::array{F64, F32, I32, I16, U16, U8}[digits / 10 % 10];
    const int64_t planeBytes = elementCount(array.shape) * bytesOf(type);
    array.plane = {input.path,    {type, cursor.bigEndian}, false,
                   bytesOf(type), {{cursor.position(), 0}}, input.size};
    if (complex) {
        array.imaginary = array.plane;
        array.imaginary->blocks[0].byteOffset += planeBytes;
    }
    const bool numeric = digits % 10 == 0;
    if (numeric)
        container.add(std::move(array));
    cursor.skip(uint64_t(std::min(cursor.remaining(), planeBytes * (complex ? 2 : 1))));
}

} // namespace

bool isMatlab4(const Input& input) {
    return input.extension == "mat" && input.head.size() > 20 &&
           (isMatrixType(numberAt<uint32_t>(input.head.data()), false) ||
            isMatrixType(numberAt<uint32_t>(input.head.data(), true), true));
}

Recording readMatlab4(Input& input) {
    ByteCursor cursor(input.file);
    cursor.bigEndian = !isMatrixType(numberAt<uint32_t>(input.head.data()), false);
    Container container(input);
    try {
        while (cursor.remaining() > 0)
            readMatrix(input, cursor, container);
    } catch (const CutShort&) {
        container.warnings.emplace_back(
            "The file is cut short or damaged. The variables before that were read.");
    }
    return container.finish("MATLAB v4");
}

} // namespace sidelobe::io
