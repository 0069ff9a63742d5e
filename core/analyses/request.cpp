#include "core/analyses/request.h"

#include "core/base/text.h"

#include <algorithm>

namespace sidelobe {

ParameterList limitParameters() {
    return {{.name = "min",
             .valueName = "KEY=NUMBER",
             .help = "Exit with 3 unless that number of the JSON is at least this",
             .group = "Limits",
             .repeats = true},
            {.name = "max",
             .valueName = "KEY=NUMBER",
             .help = "Exit with 3 unless it is at most this",
             .group = "Limits",
             .repeats = true}};
}

std::vector<Limit> limitsFrom(const Given& given) {
    std::vector<Limit> limits;
    for (const auto& [option, bound] : {std::pair{"min", &Limit::min}, std::pair{"max", &Limit::max}}) {
        for (const std::string& text : given.texts(option)) {
            const size_t equals = text.find('=');
            const std::optional<double> value =
                equals == std::string::npos ? std::nullopt : parseNumber(text.substr(equals + 1));
            if (!value)
                throw given.refusal(option, "a key and a number, such as thd_db=-80");
            const std::string key(trimmed(text.substr(0, equals)));
            const auto known = std::ranges::find(limits, key, &Limit::key);
            const bool joins = known != limits.end() && !(*known.*bound);
            (joins ? *known : limits.emplace_back(Limit{key})).*bound = value;
        }
    }
    return limits;
}

} // namespace sidelobe
