#include "core/base/parameter.h"

#include <fmt/format.h>

namespace sidelobe {

ParameterList operator+(ParameterList first, const ParameterList& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

ParameterList inGroup(const std::string& group, ParameterList parameters) {
    for (Parameter& parameter : parameters)
        parameter.group = group;
    return parameters;
}

std::string fullHelp(const Parameter& parameter) {
    std::string help = parameter.help;
    help += parameter.choices.empty() ? "" : fmt::format(": {}", fmt::join(parameter.choices, "|"));
    help += parameter.initial.empty() ? "" : " (default " + parameter.initial + ")";
    return help + (parameter.required ? " (required)" : "");
}

void addValue(Parameters& values, const std::string& name, const std::string& value) {
    // No word of a command line can hold a zero byte.
    if (const auto [place, isNew] = values.emplace(name, value); !isNew)
        place->second += '\0' + value;
}

} // namespace sidelobe
