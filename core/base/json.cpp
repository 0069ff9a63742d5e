#include "core/base/json.h"

#include "core/base/platform/file.h"

#include <nlohmann/json.hpp>

namespace sidelobe {

using Value = nlohmann::ordered_json;

Json::Json() : value_(std::make_unique<Value>()) {}
Json::Json(bool value) : value_(std::make_unique<Value>(value)) {}
Json::Json(int value) : Json(int64_t(value)) {}
Json::Json(int64_t value) : value_(std::make_unique<Value>(value)) {}
Json::Json(double value) : value_(std::make_unique<Value>(value)) {}
Json::Json(const std::string& value) : value_(std::make_unique<Value>(value)) {}
Json::Json(const Json& other) : value_(std::make_unique<Value>(*other.value_)) {}
Json::~Json() = default;

Json& Json::operator=(const Json& other) {
    if (this != &other)
        *value_ = *other.value_;
    return *this;
}

Json Json::array() {
    Json json;
    *json.value_ = Value::array();
    return json;
}

Json Json::object(std::initializer_list<std::pair<const char*, Json>> members) {
    Json json;
    *json.value_ = Value::object();
    for (const auto& [key, value] : members)
        json.set(key, value);
    return json;
}

Json Json::textOrNull(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json Json::parse(std::string_view text) {
    Json json;
    *json.value_ = Value::parse(text);
    return json;
}

void Json::push(const Json& item) {
    value_->push_back(*item.value_);
}

void Json::set(const std::string& key, const Json& value) {
    (*value_)[key] = *value.value_;
}

void Json::update(const Json& other) {
    value_->update(*other.value_);
}

std::string Json::dump() const {
    return value_->dump(2, ' ', false, Value::error_handler_t::replace) + "\n";
}

bool Json::isNull() const {
    return value_->is_null();
}

Json Json::operator[](const std::string& key) const {
    Json member;
    if (value_->contains(key))
        *member.value_ = value_->at(key);
    return member;
}

std::vector<Json> Json::items() const {
    std::vector<Json> items;
    for (const Value& item : value_->get_ref<const Value::array_t&>())
        *items.emplace_back().value_ = item;
    return items;
}

bool Json::boolean() const {
    return value_->get<bool>();
}

int64_t Json::integer() const {
    return value_->get<int64_t>();
}

double Json::number() const {
    return value_->get<double>();
}

std::string Json::text() const {
    return value_->get<std::string>();
}

void readVersionedJson(const Path& path, const std::string& format, int version,
                       const std::function<void(const Json&)>& read) {
    // A batch's result may list a great many events.
    constexpr int64_t maxBytes = 256 << 20;
    const InputFile file(path);
    const std::string otherKind = "is not a " + format + " file";
    if (file.size() > maxBytes)
        throw fileError(path, otherKind + ": it is far too large.");
    std::string text(file.size(), '\0');
    file.read(0, std::as_writable_bytes(std::span(text)));
    try {
        const Json json = Json::parse(text);
        if (json["format"].dump() != Json(format).dump())
            throw fileError(path, otherKind + ".");
        if (json["version"].integer() > version)
            throw fileError(path, "was written by a newer Sidelobe. Update this one to read it.");
        read(json);
    } catch (const Value::exception& error) {
        throw fileError(path, otherKind + ", or is damaged: " + error.what());
    }
}

std::string validUtf8(const std::string& text) {
    return Json::parse(Json(text).dump()).text();
}

} // namespace sidelobe
