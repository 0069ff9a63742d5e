#include "core/io/arrays/container.h"
#include "core/io/readers.h"
#include "core/io/support/archive.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/limits.h"

#include <QString>

#include <charconv>

// The format is described in NumPy's numpy/lib/format.py.

namespace sidelobe::io {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr int64_t largestItem = 1 << 20;

/// A Python literal: a string or a word, or else a tuple, list or dictionary with its items in order.
struct Literal {
    std::string text;
    std::vector<Literal> items;
};

Literal takeLiteral(const Input& input, std::string_view& rest, int depth) {
    if (depth > limits::nesting || rest.empty())
        throw input.error("is damaged: its array header is not valid, or nests deeper than {}.",
                          limits::nesting);
    Literal literal;
    const char first = rest.front();
    if (first == '(' || first == '[' || first == '{') {
        rest.remove_prefix(1);
        while (true) {
            rest.remove_prefix(std::min(rest.find_first_not_of(" ,:\n"), rest.size()));
            if (rest.starts_with(')') || rest.starts_with(']') || rest.starts_with('}'))
                break;
            literal.items.push_back(takeLiteral(input, rest, depth + 1));
        }
        rest.remove_prefix(1);
        return literal;
    }
    const bool quoted = first == '\'' || first == '"';
    const size_t end = std::min(quoted ? rest.find(first, 1) : rest.find_first_of(" ,:)]}", 1), rest.size());
    literal.text = rest.substr(quoted, end - quoted);
    rest.remove_prefix(std::min(end + quoted, rest.size()));
    return literal;
}

const Literal& entry(const Input& input, const Literal& dictionary, std::string_view key) {
    for (size_t at = 0; at + 1 < dictionary.items.size(); at += 2)
        if (dictionary.items[at].text == key)
            return dictionary.items[at + 1];
    throw input.error("is damaged: its array header has no {}.", key);
}

int64_t leadingInteger(std::string_view text) {
    int64_t value = -1;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

std::vector<int64_t> shapeIn(const Literal& tuple) {
    std::vector<int64_t> shape;
    shape.reserve(tuple.items.size());
    for (const Literal& length : tuple.items)
        shape.push_back(leadingInteger(length.text));
    return shape;
}

/// One field of an item, whose type is written as "<f8", "|u1" or "<M8[ns]".
struct Field {
    std::string path;
    std::string type;
    int64_t offset = 0;
    int64_t bytes = 0;
    char kind() const { return type[1]; }
};

/// Adds the plain fields of `type`, and returns the offset after them.
int64_t layOutFields(const Input& input, const Literal& type, const std::string& path, int64_t offset,
                     std::vector<Field>& fields) {
    if (type.text.size() >= 2) {
        const int64_t size = std::clamp<int64_t>(leadingInteger(type.text.substr(2)), 0, largestItem);
        fields.push_back({path, type.text, offset, size * (type.text[1] == 'U' ? 4 : 1)});
        offset += fields.back().bytes;
    }
    for (const Literal& field : type.items) {
        if (field.items.size() < 2 || field.items[0].text.size() > 1000)
            throw input.error("is damaged: its array header has a field without a type.");
        const std::string name = (path.empty() ? "" : path + "/") + field.items[0].text;
        const int64_t count = field.items.size() > 2 ? elementCount(shapeIn(field.items[2])) : 1;
        for (int64_t index = 0; index < count; ++index) {
            input.checkChannelCount(std::max(count, int64_t(fields.size())));
            const size_t before = fields.size();
            offset = layOutFields(input, field.items[1],
                                  count > 1 ? fmt::format("{}[{}]", name, index) : name, offset, fields);
            if (fields.size() == before)
                break;
        }
    }
    if (offset > largestItem)
        throw input.error("has records of more than the limit of 1 MiB each.");
    return offset;
}

std::optional<NumberType> numberTypeOf(const Field& field) {
    using enum NumberType;
    static const std::map<std::string, NumberType> types{{"b1", U8},   {"u1", U8},  {"i1", I8},  {"u2", U16},
                                                         {"i2", I16},  {"u4", U32}, {"i4", I32}, {"u8", U64},
                                                         {"i8", I64},  {"f2", U16}, {"f4", F32}, {"f8", F64},
                                                         {"c16", F64}, {"c8", F32}, {"M8", I64}, {"m8", I64}};
    const auto found = types.find(fmt::format("{}{}", field.kind(), field.bytes));
    return found == types.end() ? std::nullopt : std::optional(found->second);
}

std::string textOf(const Field& field, std::string_view bytes) {
    if (field.kind() == 'S')
        return std::string(bytes.substr(0, bytes.find('\0')));
    std::u32string letters;
    for (size_t at = 0; at + 4 <= bytes.size(); at += 4)
        letters += char32_t(numberAt<uint32_t>(&bytes[at], field.type[0] == '>'));
    return QString::fromUcs4(letters.c_str()).toStdString();
}

void addNpy(const Input& input, const FileRange& range, const std::string& path, Container& container) {
    const InputFile file(range.path);
    ByteCursor cursor(file, range.offset + std::ssize(magic));
    const uint8_t majorVersion = cursor.read<uint8_t>();
    cursor.skip(1);
    const uint32_t headerBytes = majorVersion == 1 ? cursor.read<uint16_t>() : cursor.read<uint32_t>();
    if (headerBytes > limits::lineBytes)
        throw input.error("has an array header of more than the limit of 1 MiB.");
    std::string_view text = cursor.bytes(headerBytes);
    const Literal header = takeLiteral(input, text, 0);

    Array whole{.shape = shapeIn(entry(input, header, "shape")),
                .reversed = entry(input, header, "fortran_order").text == "True"};
    if (std::ssize(whole.shape) > limits::nesting)
        throw input.error("has an array of more than {} dimensions.", limits::nesting);
    if (whole.reversed)
        std::ranges::reverse(whole.shape);
    std::vector<Field> fields;
    const int64_t itemBytes = layOutFields(input, entry(input, header, "descr"), path, 0, fields);
    if (std::ranges::count(fields, 'O', &Field::kind) > 0) {
        container.leaveOut(path, "pickled Python objects; save plain arrays");
        return;
    }
    for (const Field& field : fields) {
        const int64_t offset = cursor.position() + field.offset;
        if (const auto type = numberTypeOf(field)) {
            Array array = whole;
            array.path = field.path;
            array.plane = {range.path,    {*type, field.type[0] == '>'}, field.kind() == 'c', itemBytes,
                           {{offset, 0}}, range.offset + range.bytes};
            array.halfFloats = field.kind() == 'f' && field.bytes == 2;
            if (const size_t open = field.type.find('['); open != std::string::npos)
                array.timeUnit = field.type.ends_with("[m]") ? "min" : field.type.substr(open);
            container.add(std::move(array));
        } else if (field.kind() == 'S' || field.kind() == 'U') {
            if (elementCount(whole.shape) == 1)
                container.addText(field.path,
                                  textOf(field, bytesAt(file, offset, std::min<int64_t>(field.bytes, 1024))));
        } else if (field.kind() != 'V') {
            container.leaveOut(field.path, "of type " + field.type);
        }
    }
}

} // namespace

bool isNpy(const Input& input) {
    return input.head.starts_with(magic);
}

Recording readNpy(Input& input) {
    Container container(input);
    addNpy(input, {input.path, 0, input.size}, "", container);
    return container.finish("NumPy NPY");
}

bool isNpz(const Input& input) {
    return input.head.starts_with("PK\3\4");
}

Recording readNpz(Input& input) {
    Container container(input);
    const auto isArray = [](std::string_view name) { return name.ends_with(".npy"); };
    const std::vector<Member> members = unpackArchive(input, isArray, container.warnings);
    if (members.empty())
        throw input.error(
            "is a ZIP archive with no NumPy arrays in it. Unpack it or, if it is a spreadsheet, "
            "save it as XLSX or CSV.");
    for (const Member& member : members) {
        const std::string name =
            member.name.empty() ? "unnamed" : member.name.substr(0, member.name.size() - 4);
        if (std::ranges::count(name, '/') > limits::nesting)
            throw input.error("has folders that nest deeper than the limit of {}.", limits::nesting);
        try {
            if (bytesAt(InputFile(member.content.path), member.content.offset, std::ssize(magic)) == magic)
                addNpy(input, member.content, name, container);
            else
                container.leaveOut(name, "not an array");
        } catch (const CutShort&) {
            container.leaveOut(name, "cut short");
        }
    }
    return container.finish("NumPy NPZ");
}

} // namespace sidelobe::io
