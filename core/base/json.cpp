#include "core/base/json.h"

#include "core/base/platform/file.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace sidelobe {
namespace {

using Members = nlohmann::ordered_json::object_t;

/// The keys are constant, so a vector that grew by itself would copy every value.
void reserve(Members& members, size_t count) {
    if (count <= members.capacity())
        return;
    Members larger;
    larger.reserve(std::max(count, 2 * members.size()));
    for (auto& [key, value] : members)
        larger.emplace_back(key, std::move(value));
    members.swap(larger);
}

} // namespace

Json::Json(bool value) : tree_(std::make_shared<Tree>(value)) {}
Json::Json(int value) : Json(int64_t(value)) {}
Json::Json(int64_t value) : tree_(std::make_shared<Tree>(value)) {}
Json::Json(double value) : tree_(std::make_shared<Tree>(value)) {}
Json::Json(const std::string& value) : tree_(std::make_shared<Tree>(value)) {}

Json Json::holding(Tree&& tree) {
    Json json;
    json.tree_ = std::make_shared<Tree>(std::move(tree));
    return json;
}

const Json::Tree& Json::tree() const {
    static const Tree null;
    return tree_ ? *tree_ : null;
}

Json::Tree& Json::ownTree() {
    if (tree_.use_count() != 1)
        tree_ = std::make_shared<Tree>(tree());
    return *tree_;
}

Json Json::sharing(const Tree& part) const {
    Json json;
    json.tree_ = {tree_, const_cast<Tree*>(&part)};
    return json;
}

Json Json::array() {
    return holding(Tree::array());
}

Json Json::object(std::initializer_list<std::pair<const char*, Json>> members) {
    Json json = holding(Tree::object());
    reserve(json.tree_->get_ref<Members&>(), members.size());
    for (const auto& [key, value] : members)
        (*json.tree_)[key] = value.tree();
    return json;
}

Json Json::textOrNull(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

void Json::push(Json item) {
    Tree& taken = item.ownTree();
    ownTree().push_back(std::move(taken));
}

void Json::set(const std::string& key, Json value) {
    Tree& taken = value.ownTree();
    Tree& own = ownTree();
    if (own.is_object())
        reserve(own.get_ref<Members&>(), own.size() + 1);
    own[key] = std::move(taken);
}

void Json::update(const Json& other) {
    const Members& added = other.tree().get_ref<const Members&>();
    if (isNull())
        *this = object();
    Members& own = ownTree().get_ref<Members&>();
    const auto earlier = std::ssize(own);
    // The other's keys differ from each other, so only the earlier ones need a search.
    for (const auto& [key, value] : added) {
        const auto same =
            std::find_if(own.begin(), own.begin() + earlier,
                         [&wanted = key](const auto& member) { return member.first == wanted; });
        if (same != own.begin() + earlier) {
            same->second = value;
        } else {
            reserve(own, own.size() + 1);
            own.emplace_back(key, value);
        }
    }
}

Json Json::take(const std::string& key) {
    if (!contains(key))
        return {};
    Json member = holding(std::move(ownTree()[key]));
    tree_->erase(key);
    return member;
}

bool Json::isNull() const {
    return tree().is_null();
}

bool Json::isBoolean() const {
    return tree().is_boolean();
}

bool Json::isNumber() const {
    return tree().is_number();
}

bool Json::isText() const {
    return tree().is_string();
}

bool Json::isArray() const {
    return tree().is_array();
}

bool Json::isObject() const {
    return tree().is_object();
}

bool Json::operator==(const Json& other) const {
    return tree() == other.tree();
}

std::vector<Json> Json::items() const {
    std::vector<Json> items;
    items.reserve(size());
    for (const Tree& item : tree().get_ref<const Tree::array_t&>())
        items.push_back(sharing(item));
    return items;
}

bool Json::boolean() const {
    return tree().get<bool>();
}

int64_t Json::integer() const {
    return tree().get<int64_t>();
}

double Json::number() const {
    return tree().get<double>();
}

std::string Json::text() const {
    return tree().get<std::string>();
}

Json Json::operator[](const std::string& key) const {
    const auto member = tree().find(key);
    return member == tree().end() ? Json() : sharing(*member);
}

Json Json::item(size_t index) const {
    return isArray() && index < size() ? sharing(tree()[index]) : Json();
}

bool Json::contains(const std::string& key) const {
    return tree().contains(key);
}

size_t Json::size() const {
    return tree().is_structured() ? tree().size() : 0;
}

std::vector<Json> Json::itemsOrNone() const {
    return isArray() ? items() : std::vector<Json>();
}

std::vector<std::pair<std::string, Json>> Json::members() const {
    std::vector<std::pair<std::string, Json>> members;
    if (isObject())
        for (const auto& [key, value] : tree().get_ref<const Members&>())
            members.emplace_back(key, sharing(value));
    return members;
}

bool Json::booleanOr(bool otherwise) const {
    return isBoolean() ? boolean() : otherwise;
}

int64_t Json::integerOr(int64_t otherwise) const {
    if (tree().is_number_unsigned())
        return tree().get<uint64_t>() <= INT64_MAX ? integer() : otherwise;
    if (tree().is_number_integer())
        return integer();
    const double value = numberOr(NAN);
    return value == std::trunc(value) && std::abs(value) < 0x1p63 ? int64_t(value) : otherwise;
}

double Json::numberOr(double otherwise) const {
    return isNumber() ? number() : otherwise;
}

std::string Json::textOr(const std::string& otherwise) const {
    return isText() ? text() : otherwise;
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
        if (json["format"] != format)
            throw fileError(path, otherKind + ".");
        if (json["version"].integer() > version)
            throw fileError(path, "was written by a newer Sidelobe. Update this one to read it.");
        read(json);
    } catch (const JsonError& error) {
        throw fileError(path, otherKind + ", or is damaged: " + error.what() + ".");
    } catch (const nlohmann::ordered_json::exception& error) {
        throw fileError(path, otherKind + ", or is damaged: " + error.what());
    }
}

} // namespace sidelobe
