#include "app/capi/options.h"

#include "core/base/json.h"
#include "core/base/text.h"

#include <algorithm>

namespace sidelobe::capi {
namespace {

Parameters fromEntries(std::string_view rest) {
    Parameters values;
    while (!rest.empty()) {
        const size_t end = std::min(rest.find_first_of(";\n"), rest.size());
        const std::string_view entry = trimmed(rest.substr(0, end));
        rest.remove_prefix(std::min(end + 1, rest.size()));
        if (entry.empty())
            continue;
        const size_t equals = entry.find('=');
        addValue(values, lowerCase(trimmed(entry.substr(0, equals))),
                 std::string(equals == std::string_view::npos ? "true" : trimmed(entry.substr(equals + 1))));
    }
    return values;
}

/// A list is given item by item to an option that repeats, and with commas to any other.
Parameters fromJson(const Json& object, const ParameterList& declared) {
    Parameters values;
    for (const auto& [name, value] : object.members()) {
        const auto own = std::ranges::find(declared, name, &Parameter::name);
        for (const Json& item : value.isArray() ? value.items() : std::vector{value}) {
            if (!item.isText())
                throw Error(ErrorKind::Usage, "The option " + name + " must be a text, or a list of texts.");
            if (values.contains(name) && own != declared.end() && !own->repeats)
                values[name] += ',' + item.text();
            else
                addValue(values, name, item.text());
        }
    }
    return values;
}

} // namespace

Given readOptions(const char* text, const ParameterList& declared, const std::string& function) {
    const std::string_view all = trimmed(text != nullptr ? text : "");
    try {
        return {all.starts_with('{') ? fromJson(Json::parse(all), declared) : fromEntries(all), declared,
                function};
    } catch (const JsonError& error) {
        throw Error(ErrorKind::Usage, std::string("The options are no JSON: ") + error.what() + ".");
    }
}

} // namespace sidelobe::capi
