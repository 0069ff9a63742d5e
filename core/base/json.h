#pragma once

#include "core/base/path.h"

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace sidelobe {

/// Text that is no JSON. Its message is such as "unexpected end of input at line 3, column 1".
class JsonError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A JSON value, whose objects keep their members in order. A copy, a member or an item shares its contents
/// until one of them is changed, so reading copies nothing. It keeps nlohmann/json.hpp, which is slow to
/// compile, out of other files.
class Json {
public:
    Json() = default;
    Json(bool value);
    Json(int value);
    Json(int64_t value);
    /// NaN and infinity are written as null.
    Json(double value);
    Json(const std::string& value);
    Json(const char* value) : Json(std::string(value)) {}
    template <class Value>
    Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}
    template <class Value>
    Json(const std::vector<Value>& values) : Json(array()) {
        for (const Value& value : values)
            push(value);
    }

    static Json array();
    static Json object(std::initializer_list<std::pair<const char*, Json>> members = {});
    /// Null for empty text.
    static Json textOrNull(const std::string& text);
    /// Throws JsonError, also for more than 1024 levels.
    static Json parse(std::string_view text);

    // These take over the contents of a value that nothing else shares, and copy those of any other.
    void push(Json item);
    void set(const std::string& key, Json value);
    /// Takes over the members of another object.
    void update(const Json& other);
    /// Returns the member that it removes, or null.
    Json take(const std::string& key);

    /// Bytes that are not UTF-8 are written as U+FFFD.
    std::string dump() const;
    /// The same on one line, with no end of line.
    std::string dumpLine() const;

    bool isNull() const;
    bool isBoolean() const;
    bool isNumber() const;
    bool isText() const;
    bool isArray() const;
    bool isObject() const;
    bool operator==(const Json& other) const;

    // These throw if the value is of another type.
    std::vector<Json> items() const;
    bool boolean() const;
    int64_t integer() const;
    double number() const;
    std::string text() const;

    // These give null, nothing or `otherwise` if the value is of another type or has no such part.
    Json operator[](const std::string& key) const;
    Json item(size_t index) const;
    bool contains(const std::string& key) const;
    /// The number of items or members.
    size_t size() const;
    std::vector<Json> itemsOrNone() const;
    std::vector<std::pair<std::string, Json>> members() const;
    bool booleanOr(bool otherwise) const;
    /// Takes 5.0, but neither 5.5 nor a number that 64 bits cannot hold.
    int64_t integerOr(int64_t otherwise) const;
    double numberOr(double otherwise) const;
    std::string textOr(const std::string& otherwise = {}) const;

private:
    using Tree = nlohmann::ordered_json;

    static Json holding(Tree&& tree);
    const Tree& tree() const;
    Tree& ownTree();
    Json sharing(const Tree& part) const;

    std::shared_ptr<Tree> tree_; ///< may point into a larger tree; empty for null
};

/// Hands `read` the contents of a file whose "format" is `format` and whose "version" is at most `version`.
/// A missing or mistyped member becomes an Error that names the file.
void readVersionedJson(const Path& path, const std::string& format, int version,
                       const std::function<void(const Json&)>& read);

/// The same text, with U+FFFD for bytes that are not UTF-8.
std::string validUtf8(const std::string& text);

} // namespace sidelobe
