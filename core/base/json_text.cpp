// Json from text and to text.

#include "core/base/json.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <charconv>
#include <map>

namespace sidelobe {
namespace {

using Value = nlohmann::ordered_json;

/// Copying and writing a value recurse.
constexpr size_t mostLevels = 1024;

/// The library takes only UTF-8. Any other byte passes through it as two hexadecimal digits behind U+FFFF,
/// which Unicode sets aside for such uses.
constexpr std::string_view byteMark = "\xef\xbf\xbf";

/// Of the digits at that place, or -1.
int hexadecimalAt(std::string_view text, size_t at, size_t digits) {
    unsigned value = 0;
    if (at + digits > text.size())
        return -1;
    const char* const first = text.data() + at;
    return std::from_chars(first, first + digits, value, 16).ptr == first + digits ? int(value) : -1;
}

std::string withBytesMarked(const std::string& text) {
    if (validUtf8(text) == text)
        return text;
    std::string marked;
    for (size_t at = 0; at < text.size();) {
        const auto first = uint8_t(text[at]);
        const std::string letter = text.substr(at, first < 0xc0   ? 1
                                                   : first < 0xe0 ? 2
                                                   : first < 0xf0 ? 3
                                                                  : 4);
        const bool valid = validUtf8(letter) == letter;
        marked += valid ? letter : fmt::format("{}{:02x}", byteMark, first);
        at += valid ? letter.size() : 1;
    }
    return marked;
}

void markBytes(Value& value) {
    if (value.is_string())
        value = withBytesMarked(value.get_ref<const std::string&>());
    else if (value.is_structured())
        for (Value& part : value)
            markBytes(part);
}

/// Rewrites what files hold within their texts although the library refuses it.
std::string repaired(std::string_view text) {
    const auto unitAt = [&](size_t at) {
        return text.substr(std::min(at, text.size())).starts_with("\\u") ? hexadecimalAt(text, at + 2, 4)
                                                                         : -1;
    };
    std::string result;
    bool inText = false;
    for (size_t at = 0; at < text.size();) {
        std::string_view piece = text.substr(at, inText && text[at] == '\\' ? 2 : 1);
        const int unit = inText ? unitAt(at) : -1;
        if (unit >> 10 == 0x36 && unitAt(at + 6) >> 10 == 0x37) {
            result += piece = text.substr(at, 12);
        } else if (unit >> 11 == 0x1b) {
            piece = text.substr(at, 6);
            result += unit >> 7 == 0x1b9 ? fmt::format("{}{:02x}", byteMark, unit & 0xff) : "\\ufffd";
        } else if (piece.size() == 2 && std::string_view("\"\\/bfnrtu").find(piece[1]) == piece.npos) {
            piece.remove_suffix(1);
        } else if (inText && uint8_t(piece[0]) < ' ') {
            result += fmt::format("\\u{:04x}", int(piece[0]));
        } else {
            result += piece;
            inText ^= piece == "\"";
        }
        at += piece.size();
    }
    return result;
}

/// Receives the parser's events. The library's own builder has no limit of depth, and takes quadratic time
/// over the members of an object.
class Builder {
public:
    explicit Builder(std::string_view text, bool hasMarks) : text_(text), hasMarks_(hasMarks) {}

    /// Throws JsonError.
    Value build() {
        Value::sax_parse(text_, this);
        return std::move(root_);
    }

    bool null() { return add(nullptr); }
    bool boolean(bool value) { return add(value); }
    bool number_integer(int64_t value) { return add(value); }
    bool number_unsigned(uint64_t value) { return add(value); }
    bool number_float(double value, const std::string&) { return add(value); }
    bool binary(Value::binary_t&) { return add(nullptr); }
    bool start_object(size_t) { return open(); }
    bool start_array(size_t) { return open(); }

    bool string(std::string& text) {
        for (size_t at = 0; hasMarks_ && (at = text.find(byteMark, at)) != text.npos; ++at)
            if (const int byte = hexadecimalAt(text, at + byteMark.size(), 2); byte >= 0x80)
                text.replace(at, byteMark.size() + 2, 1, char(byte));
        return add(text);
    }

    /// Of two members with one key, the later counts.
    bool key(std::string& name) {
        Level& level = levels_.back();
        level.next = level.places.try_emplace(name, level.values.size()).first->second;
        return true;
    }

    bool end_object() {
        Level level = close();
        std::vector<const std::string*> keys(level.values.size());
        for (const auto& [name, place] : level.places)
            keys[place] = &name;
        Value::object_t members;
        members.reserve(keys.size());
        for (size_t place = 0; place < keys.size(); ++place)
            members.emplace_back(*keys[place], std::move(level.values[place]));
        return add(std::move(members));
    }

    bool end_array() { return add(close().values); }

    bool parse_error(size_t bytesRead, const std::string&, const Value::exception& error) {
        // Such as "[json.exception.parse_error.101] parse error at … - invalid literal; last read: 'x'".
        std::string_view cause = error.what();
        cause = cause.substr(0, std::min(cause.find("; last read"), cause.find(" parsing '")));
        const size_t dash = cause.find(" - ");
        cause.remove_prefix(dash == cause.npos ? cause.find("] ") + 2 : dash + 3);
        const std::string_view before = text_.substr(0, std::max<size_t>(bytesRead, 1) - 1);
        throw JsonError(fmt::format("{} at line {}, column {}", cause, std::ranges::count(before, '\n') + 1,
                                    before.size() - (before.rfind('\n') + 1) + 1));
    }

private:
    /// An array or an object that is still open.
    struct Level {
        Value::array_t values;
        std::map<std::string, size_t> places;
        size_t next = 0;
    };

    bool open() {
        if (levels_.size() == mostLevels)
            throw JsonError(fmt::format("it is nested more than {} levels deep", mostLevels));
        levels_.emplace_back();
        return true;
    }

    Level close() {
        Level level = std::move(levels_.back());
        levels_.pop_back();
        return level;
    }

    bool add(Value value) {
        if (levels_.empty()) {
            root_ = std::move(value);
            return true;
        }
        Level& level = levels_.back();
        if (level.next == level.values.size())
            level.values.emplace_back();
        level.values[level.next++] = std::move(value);
        return true;
    }

    std::string_view text_;
    bool hasMarks_;
    std::vector<Level> levels_;
    Value root_;
};

std::string textOf(const Value& value, int indent) {
    return value.dump(indent, ' ', false, Value::error_handler_t::replace);
}

} // namespace

Json Json::parse(std::string_view text) {
    try {
        return holding(Builder(text, false).build());
    } catch (const JsonError& strict) {
        try {
            return holding(Builder(repaired(text), true).build());
        } catch (const JsonError&) {
            // Only this one has its place in the text as it is.
            throw strict;
        }
    }
}

std::string Json::dump() const {
    return textOf(tree(), 2) + "\n";
}

std::string Json::dumpLine() const {
    return textOf(tree(), -1);
}

std::string Json::dumpKeepingBytes() const {
    Value marked = tree();
    markBytes(marked);
    std::string text = textOf(marked, 2) + "\n";
    for (size_t at = 0; (at = text.find(byteMark, at)) != text.npos; ++at)
        if (hexadecimalAt(text, at + byteMark.size(), 2) >= 0x80)
            text.replace(at, byteMark.size(), "\\udc");
    return text;
}

std::string validUtf8(const std::string& text) {
    const bool isAscii = std::ranges::none_of(text, [](char letter) { return (letter & 0x80) != 0; });
    return isAscii ? text : Json::parse(Json(text).dumpLine()).text();
}

} // namespace sidelobe
