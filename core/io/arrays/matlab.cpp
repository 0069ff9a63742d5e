#include "core/io/arrays/container.h"
#include "core/io/readers.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/inflate.h"
#include "core/io/support/limits.h"

#include <QString>

// Follows MathWorks' "MAT-File Format", level 5, which MATLAB writes for -v6 and -v7.

namespace sidelobe::io {
namespace {

constexpr int64_t headerBytes = 128;
constexpr uint32_t matrixType = 14;
constexpr uint32_t compressedType = 15;

enum MatrixClass : uint32_t { Cell = 1, Struct, Object, Char, Sparse, Double, Uint64 = 15 };

struct Element {
    uint32_t type = 0;
    int64_t offset = 0; ///< of its content
    int64_t bytes = 0;
    int64_t next = 0;
};

Element elementAt(ByteCursor& cursor, int64_t position) {
    const auto first = cursor.readAt<uint32_t>(position);
    // Up to four bytes of content share eight bytes with their tag.
    if (first > 0xffff)
        return {first & 0xffff, position + 4, std::min<int64_t>(first >> 16, 4), position + 8};
    const int64_t bytes = cursor.read<uint32_t>();
    return {first, position + 8, bytes,
            position + 8 + (first == compressedType ? bytes : (bytes + 7) / 8 * 8)};
}

std::optional<NumberType> numberTypeOf(uint32_t type) {
    using enum NumberType;
    static const std::map<uint32_t, NumberType> types{{1, I8},  {2, U8},  {3, I16}, {4, U16},  {5, I32},
                                                      {6, U32}, {7, F32}, {9, F64}, {12, I64}, {13, U64}};
    return types.contains(type) ? std::optional(types.at(type)) : std::nullopt;
}

/// Reads the variables in a file: the input, or the cache entry that holds an inflated one.
class MatrixReader {
public:
    MatrixReader(const Input& input, const Path& path, bool bigEndian, Container& container)
        : input_(input), file_(path), cursor_(file_), container_(container) {
        cursor_.bigEndian = bigEndian;
    }

    Element element(int64_t position) { return elementAt(cursor_, position); }

    /// `path` is empty for a variable, which has its own name.
    void read(const Element& matrix, std::string path, int depth) {
        container_.countObject();
        if (depth > limits::nesting)
            throw input_.error("has structures or cells that nest deeper than the limit of {}.",
                               limits::nesting);
        if (matrix.type != matrixType || matrix.bytes == 0)
            return;
        const Element flagsElement = element(matrix.offset);
        const auto flags = cursor_.readAt<uint32_t>(flagsElement.offset);
        const uint32_t kind = flags & 0xff;
        const Element dimensions = element(flagsElement.next);
        if (kind > Uint64 || kind == 0) {
            // An object of a newer class has its name where others have their dimensions.
            container_.leaveOut(path.empty() && kind == 17 ? text(dimensions) : path,
                                "a MATLAB object; save its numbers as a plain array");
            return;
        }
        const std::vector<int64_t> shape = readShape(dimensions);
        const Element name = element(dimensions.next);
        path = path.empty() ? text(name) : path;
        if (path.empty())
            return; // MATLAB's own record of the objects
        if (kind == Cell || kind == Struct || kind == Object)
            readChildren(kind, kind == Object ? element(name.next).next : name.next, elementCount(shape),
                         path, depth);
        else if (kind == Char)
            container_.addText(path, text(element(name.next)));
        else if (kind == Sparse)
            container_.leaveOut(path, "a sparse matrix");
        else
            readNumbers({path, shape, true}, element(name.next), (flags & 0x800) != 0);
    }

private:
    std::string text(const Element& content) {
        constexpr int64_t longest = 256;
        const int64_t bytes = std::min(content.bytes, longest);
        cursor_.seek(content.offset);
        const bool wide = content.type == 4 || content.type == 17;
        if (!wide)
            return cursor_.text(uint64_t(bytes));
        std::u16string letters;
        for (int64_t at = 0; at + 2 <= bytes; at += 2)
            letters += char16_t(cursor_.read<uint16_t>());
        return QString::fromUtf16(letters.c_str()).toStdString();
    }

    std::vector<int64_t> readShape(const Element& dimensions) {
        if (dimensions.bytes / 4 > limits::nesting)
            throw input_.error("has an array of more than {} dimensions.", limits::nesting);
        std::vector<int64_t> shape(size_t(dimensions.bytes / 4));
        cursor_.seek(dimensions.offset);
        std::generate(shape.rbegin(), shape.rend(), [&] { return cursor_.read<uint32_t>(); });
        return shape;
    }

    /// MATLAB stores numbers in the smallest type that holds them, whatever their class.
    Plane planeOf(const Element& content, const std::string& path) {
        const auto type = numberTypeOf(content.type);
        if (!type)
            throw input_.error("is damaged: \"{}\" has the unknown data type {}.", path, content.type);
        return {file_.path(),
                {*type, cursor_.bigEndian},
                false,
                bytesOf(*type),
                {{content.offset, 0}},
                std::min(content.offset + content.bytes, file_.size())};
    }

    void readNumbers(Array array, const Element& real, bool complex) {
        array.plane = planeOf(real, array.path);
        if (complex)
            array.imaginary = planeOf(element(real.next), array.path);
        container_.add(std::move(array));
    }

    void readChildren(uint32_t kind, int64_t position, int64_t count, const std::string& path, int depth) {
        std::vector<std::string> fields;
        if (kind == Cell) {
            fields.emplace_back();
        } else {
            const Element length = element(position);
            const Element names = element(length.next);
            const int64_t nameBytes = cursor_.readAt<uint32_t>(length.offset);
            for (int64_t at = 0; nameBytes > 0 && at + nameBytes <= names.bytes; at += nameBytes) {
                container_.countObject();
                fields.push_back("/" + text({1, names.offset + at, nameBytes}));
            }
            position = names.next;
        }
        for (int64_t index = 0; index < count && !fields.empty(); ++index) {
            // Indices are written as in MATLAB.
            std::string item = path;
            if (kind == Cell || count > 1)
                item += kind == Cell ? fmt::format("{{{}}}", index + 1) : fmt::format("({})", index + 1);
            for (const std::string& field : fields) {
                const Element child = element(position);
                read(child, item + field, depth + 1);
                position = child.next;
            }
        }
    }

    const Input& input_;
    InputFile file_;
    ByteCursor cursor_;
    Container& container_;
};

} // namespace

bool isMatlab5(const Input& input) {
    using namespace std::string_view_literals;
    const std::string_view mark =
        std::string_view(input.head).substr(std::min<size_t>(124, input.head.size()), 4);
    return mark == "\0\1IM"sv || mark == "\1\0MI"sv;
}

Recording readMatlab5(Input& input) {
    const bool bigEndian = input.head[126] == 'M';
    Container container(input);
    MatrixReader plain(input, input.path, bigEndian, container);
    try {
        for (int64_t position = headerBytes; position < input.size;) {
            const Element element = plain.element(position);
            if (element.type == compressedType) {
                const int64_t start = input.cache.size();
                const bool whole =
                    inflateRange(input, element.offset, element.next, [&](std::string_view bytes) {
                        input.cache.append(std::as_bytes(std::span(bytes)));
                    });
                MatrixReader inflated(input, input.cache.path(), bigEndian, container);
                inflated.read(inflated.element(start), "", 0);
                if (!whole)
                    throw CutShort(input.path);
            } else {
                plain.read(element, "", 0);
            }
            position = element.next;
        }
    } catch (const CutShort&) {
        container.warnings.emplace_back(
            "The file is cut short or damaged. The variables before that were read.");
    }
    return container.finish("MATLAB v5");
}

} // namespace sidelobe::io
