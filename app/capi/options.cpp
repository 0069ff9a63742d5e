#include "app/capi/options.h"

#include "core/base/text.h"

namespace sidelobe::capi {

Given readOptions(const char* text, const ParameterList& declared, const std::string& function) {
    Parameters values;
    for (std::string_view rest = text != nullptr ? text : ""; !rest.empty();) {
        const size_t end = std::min(rest.find_first_of(";\n"), rest.size());
        const std::string_view entry = trimmed(rest.substr(0, end));
        rest.remove_prefix(std::min(end + 1, rest.size()));
        if (entry.empty())
            continue;
        const size_t equals = entry.find('=');
        addValue(values, lowerCase(trimmed(entry.substr(0, equals))),
                 std::string(equals == std::string_view::npos ? "true" : trimmed(entry.substr(equals + 1))));
    }
    return {std::move(values), declared, function};
}

} // namespace sidelobe::capi
