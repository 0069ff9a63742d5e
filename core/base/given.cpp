#include "core/base/given.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {

namespace {

std::vector<std::string> splitAt(char separator, const std::string& text) {
    std::vector<std::string> items;
    for (size_t start = 0; start <= text.size();) {
        const size_t end = std::min(text.find(separator, start), text.size());
        items.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return items;
}

bool isWhole(double number, int64_t least, int64_t most) {
    return number == std::floor(number) && number >= double(least) && number <= double(most);
}

Error unknownName(const std::string& name, std::span<const Parameter> declared, const std::string& owner) {
    std::vector<std::string> names;
    for (const Parameter& parameter : declared)
        names.push_back(parameter.name);
    return {ErrorKind::Usage,
            fmt::format("{} has no option \"{}\". It takes {}.", owner, name, fmt::join(names, ", "))};
}

} // namespace

Given::Given(Parameters values, std::span<const Parameter> declared, const std::string& owner)
    : values_(std::move(values)) {
    for (const auto& [name, value] : values_)
        if (std::ranges::count(declared, name, &Parameter::name) == 0)
            throw unknownName(name, declared, owner);
    for (const Parameter& parameter : declared) {
        const std::string& name = parameter.name;
        if (!parameter.initial.empty())
            values_.emplace(name, parameter.initial);
        if (parameter.required && !has(name))
            throw Error(ErrorKind::Usage, fmt::format("{} needs --{}. {}.", owner, name, parameter.help));
        if (!has(name) || parameter.repeats)
            continue;
        if (texts(name).size() > 1)
            throw Error(ErrorKind::Usage, fmt::format("The option {} is given twice.", name));
        if (parameter.isFlag() && choice(name, {"true", "false"}) == 1)
            values_.erase(name);
        else if (!parameter.choices.empty() && !parameter.takesMore)
            values_[name] = parameter.choices[choice(name, parameter.choices).value()];
    }
}

Parameters Given::valuesOf(std::span<const Parameter> declared) const {
    Parameters own;
    for (const Parameter& parameter : declared)
        if (const auto found = values_.find(parameter.name); found != values_.end())
            own.insert(*found);
    return own;
}

std::optional<std::string> Given::text(const std::string& name) const {
    return has(name) ? std::optional(texts(name).back()) : std::nullopt;
}

std::vector<std::string> Given::texts(const std::string& name) const {
    return has(name) ? splitAt('\0', values_.at(name)) : std::vector<std::string>();
}

std::optional<size_t> Given::choice(const std::string& name, const std::vector<std::string>& choices) const {
    const std::optional<std::string> value = text(name);
    if (!value)
        return std::nullopt;
    const auto found = std::ranges::find(choices, lowerCase(*value), lowerCase);
    if (found == choices.end())
        throw refusal(name, fmt::format("one of {}", fmt::join(choices, ", ")));
    return found - choices.begin();
}

std::optional<double> Given::number(const std::string& name) const {
    const std::optional<double> value = parseNumber(text(name).value_or(""));
    if (has(name) && !value)
        throw refusal(name, "a number such as 0.5, 2.4e6 or 2.4M");
    return value;
}

std::optional<double> Given::positive(const std::string& name) const {
    const std::optional<double> value = number(name);
    if (value && *value <= 0)
        throw refusal(name, "above zero");
    return value;
}

std::optional<int64_t> Given::whole(const std::string& name, int64_t least, int64_t most) const {
    if (!has(name))
        return std::nullopt;
    const double value = parseNumber(texts(name).back()).value_or(NAN);
    if (!isWhole(value, least, most))
        throw refusal(name, fmt::format("a whole number from {} to {}", least, most));
    return int64_t(value);
}

std::vector<double> Given::numbers(const std::string& name) const {
    std::vector<double> list;
    for (const std::string& value : texts(name)) {
        for (const std::string& item : splitAtCommas(value)) {
            const std::optional<double> parsed = parseNumber(item);
            if (!parsed)
                throw refusal(name, "numbers with commas between them");
            list.push_back(*parsed);
        }
    }
    return list;
}

std::vector<int64_t> Given::wholes(const std::string& name, int64_t least, int64_t most) const {
    std::vector<int64_t> list;
    for (const double value : numbers(name)) {
        if (!isWhole(value, least, most))
            throw refusal(name, fmt::format("whole numbers from {} to {}", least, most));
        list.push_back(int64_t(value));
    }
    return list;
}

Error Given::refusal(const std::string& name, const std::string& wanted) const {
    return {ErrorKind::Usage,
            fmt::format("--{} must be {}, not \"{}\".", name, wanted, fmt::join(texts(name), ","))};
}

std::vector<std::string> splitAtCommas(const std::string& text) {
    std::vector<std::string> items = splitAt(',', text);
    for (std::string& item : items)
        item = std::string(trimmed(item));
    return items;
}

} // namespace sidelobe
