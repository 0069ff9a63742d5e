// Json from text and to text.

#include "core/base/json.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

namespace sidelobe {
namespace {

using Value = nlohmann::ordered_json;

/// Copying and writing a value recurse.
constexpr size_t mostLevels = 1024;

/// Receives the parser's events. The library's own builder has no limit of depth, and takes quadratic time
/// over the members of an object.
class Builder {
public:
    explicit Builder(std::string_view text) : text_(text) {}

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
    bool string(std::string& text) { return add(std::move(text)); }
    bool binary(Value::binary_t&) { return add(nullptr); }
    bool start_object(size_t) { return open(); }
    bool start_array(size_t) { return open(); }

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

    std::vector<Level> levels_;
    Value root_;
};

std::string textOf(const Value& value, int indent) {
    return value.dump(indent, ' ', false, Value::error_handler_t::replace);
}

} // namespace

Json Json::parse(std::string_view text) {
    return holding(Builder(text).build());
}

std::string Json::dump() const {
    return textOf(tree(), 2) + "\n";
}

std::string Json::dumpLine() const {
    return textOf(tree(), -1);
}

std::string validUtf8(const std::string& text) {
    const bool isAscii = std::ranges::none_of(text, [](char letter) { return (letter & 0x80) != 0; });
    return isAscii ? text : Json::parse(Json(text).dumpLine()).text();
}

} // namespace sidelobe
