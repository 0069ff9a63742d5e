#include "app/capi/options.h"

#include "app/capi/call.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <cmath>

namespace sidelobe::capi {

Options::Options(const char* text) {
    for (std::string_view rest = text != nullptr ? text : ""; !rest.empty();) {
        const size_t end = std::min(rest.find_first_of(";\n"), rest.size());
        const std::string_view entry = trimmed(rest.substr(0, end));
        rest.remove_prefix(std::min(end + 1, rest.size()));
        if (entry.empty())
            continue;
        const size_t equals = entry.find('=');
        const std::string name = lowerCase(trimmed(entry.substr(0, equals)));
        const std::string_view value =
            equals == std::string_view::npos ? "true" : trimmed(entry.substr(equals + 1));
        require(values_.emplace(name, value).second, fmt::format("The option {} is given twice.", name));
    }
}

std::optional<std::string> Options::text(const std::string& name) {
    known_.push_back(name);
    const auto found = values_.find(name);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> Options::number(const std::string& name) {
    const std::optional<std::string> value = text(name);
    if (!value)
        return std::nullopt;
    const std::optional<double> parsed = parseNumber(*value);
    require(parsed.has_value(), fmt::format("The option {} must be a number, not \"{}\".", name, *value));
    return parsed;
}

std::optional<int64_t> Options::whole(const std::string& name, int64_t least, int64_t most) {
    const std::optional<double> value = number(name);
    if (!value)
        return std::nullopt;
    require(*value == std::floor(*value) && *value >= double(least) && *value <= double(most),
            fmt::format("The option {} must be a whole number from {} to {}.", name, least, most));
    return int64_t(*value);
}

bool Options::flag(const std::string& name) {
    const std::string value = lowerCase(text(name).value_or("false"));
    require(value == "true" || value == "false", fmt::format("The option {} must be true or false.", name));
    return value == "true";
}

void Options::refuseOthers() const {
    for (const auto& [name, value] : values_)
        require(std::ranges::count(known_, name) > 0,
                fmt::format("There is no option \"{}\" here. The options are: {}.", name,
                            fmt::join(known_, ", ")));
}

} // namespace sidelobe::capi
