#pragma once

#include "core/base/path.h"

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace sidelobe {

/// A JSON value. It keeps nlohmann/json.hpp, which is slow to compile, out of the files that build results.
class Json {
public:
    Json();
    Json(bool value);
    Json(int value);
    Json(int64_t value);
    /// NaN and infinity are written as null.
    Json(double value);
    /// Bytes that are not UTF-8 are written as U+FFFD.
    Json(const std::string& value);
    Json(const char* value) : Json(std::string(value)) {}
    template <class Value>
    Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}
    template <class Value>
    Json(const std::vector<Value>& values) : Json(array()) {
        for (const Value& value : values)
            push(value);
    }
    Json(const Json& other);
    Json& operator=(const Json& other);
    ~Json();

    static Json array();
    static Json object(std::initializer_list<std::pair<const char*, Json>> members = {});
    /// Null for empty text.
    static Json textOrNull(const std::string& text);
    static Json parse(std::string_view text);

    void push(const Json& item);
    void set(const std::string& key, const Json& value);
    /// Takes over the members of another object.
    void update(const Json& other);
    std::string dump() const;

    bool isNull() const;
    // These throw if the value is of another type.
    /// Null if the object has no such member.
    Json operator[](const std::string& key) const;
    std::vector<Json> items() const;
    bool boolean() const;
    int64_t integer() const;
    double number() const;
    std::string text() const;

private:
    std::unique_ptr<nlohmann::ordered_json> value_;
};

/// Hands `read` the contents of a file whose "format" is `format` and whose "version" is at most `version`.
/// A missing or mistyped member becomes an Error that names the file.
void readVersionedJson(const Path& path, const std::string& format, int version,
                       const std::function<void(const Json&)>& read);

/// The same text, with U+FFFD for bytes that are not UTF-8.
std::string validUtf8(const std::string& text);

} // namespace sidelobe
