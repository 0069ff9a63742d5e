#include "core/analyses/given.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {

Given::Given(const Measurement& measurement, const Parameters& parameters) : values_(parameters) {
    for (const auto& [name, value] : parameters)
        if (std::ranges::count(measurement.parameters, name, &Parameter::name) == 0 &&
            std::ranges::count(measurement.settings, name) == 0)
            throw Error(ErrorKind::Usage,
                        fmt::format("The measurement {} has no parameter \"{}\".", measurement.name, name));
    for (const Parameter& parameter : measurement.parameters) {
        if (!parameter.initial.empty())
            values_.emplace(parameter.name, parameter.initial);
        if (parameter.required && !has(parameter.name))
            throw Error(ErrorKind::Usage, fmt::format("The measurement {} needs --{}. {}.", measurement.name,
                                                      parameter.name, parameter.help));
        if (parameter.choices.empty() || !has(parameter.name))
            continue;
        const auto choice = std::ranges::find(parameter.choices, lowerCase(text(parameter.name)), lowerCase);
        if (choice == parameter.choices.end())
            throw refusal(parameter.name, fmt::format("one of {}", fmt::join(parameter.choices, ", ")));
        values_[parameter.name] = *choice;
    }
    if (has("size") && has("rbw"))
        throw Error(ErrorKind::Usage, "Give either --size or --rbw, since each decides the other.");
    settings({});
    parseDoubts(text("allow"));
}

std::string Given::text(const std::string& name) const {
    return has(name) ? values_.at(name) : "";
}

std::optional<double> Given::number(const std::string& name) const {
    const std::optional<double> value = parseNumber(text(name));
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

int64_t Given::whole(const std::string& name, int64_t least, int64_t most) const {
    const double value = parseNumber(text(name)).value_or(NAN);
    if (value != std::floor(value) || value < double(least) || value > double(most))
        throw refusal(name, fmt::format("a whole number from {} to {}", least, most));
    return int64_t(value);
}

AnalysisSettings Given::settings(AnalysisSettings chosen) const {
    for (const Setting& entry : settingsTable())
        if (has(entry.name))
            entry.set(chosen, text(entry.name));
    return chosen;
}

AnalysisSettings Given::evenSettings(const AnalysisSettings& chosen) const {
    AnalysisSettings even = settings(chosen);
    if (!has("overlap"))
        even.overlap = evenOverlap(even.window);
    return even;
}

Error Given::refusal(const std::string& name, const std::string& wanted) const {
    return {ErrorKind::Usage, fmt::format("--{} must be {}, not \"{}\".", name, wanted, text(name))};
}

} // namespace sidelobe
