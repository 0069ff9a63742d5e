#include "app/cli/arguments.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sidelobe::cli {
namespace {

bool isWhole(std::optional<double> number, int64_t least, int64_t most) {
    return number && *number == std::floor(*number) && *number >= double(least) && *number <= double(most);
}

} // namespace

std::optional<std::string> Arguments::text(const std::string& name) const {
    return has(name) ? std::optional(values.at(name).back()) : std::nullopt;
}

std::vector<std::string> Arguments::texts(const std::string& name) const {
    return has(name) ? values.at(name) : std::vector<std::string>();
}

std::optional<size_t> Arguments::choice(const std::string& name,
                                        const std::vector<std::string>& choices) const {
    if (!has(name))
        return std::nullopt;
    const auto found = std::ranges::find(choices, lowerCase(*text(name)));
    if (found == choices.end())
        throw refusal(name, fmt::format("one of {}", fmt::join(choices, ", ")));
    return found - choices.begin();
}

std::optional<double> Arguments::number(const std::string& name) const {
    if (!has(name))
        return std::nullopt;
    const std::optional<double> number = parseNumber(*text(name));
    if (!number)
        throw refusal(name, "a number such as 0.5, 2.4e6 or 2.4M");
    return number;
}

std::optional<double> Arguments::positive(const std::string& name) const {
    const std::optional<double> value = number(name);
    if (value && *value <= 0)
        throw refusal(name, "above zero");
    return value;
}

std::optional<int64_t> Arguments::whole(const std::string& name, int64_t least, int64_t most) const {
    if (!has(name))
        return std::nullopt;
    const std::optional<double> number = parseNumber(*text(name));
    if (!isWhole(number, least, most))
        throw refusal(name, fmt::format("a whole number from {} to {}", least, most));
    return int64_t(*number);
}

std::vector<double> Arguments::numbers(const std::string& name) const {
    std::vector<double> numbers;
    for (const std::string& list : texts(name)) {
        for (const std::string& item : splitAtCommas(list)) {
            const std::optional<double> number = parseNumber(item);
            if (!number)
                throw refusal(name, "numbers with commas between them");
            numbers.push_back(*number);
        }
    }
    return numbers;
}

std::vector<int64_t> Arguments::wholes(const std::string& name, int64_t least, int64_t most) const {
    std::vector<int64_t> wholes;
    for (const double number : numbers(name)) {
        if (!isWhole(number, least, most))
            throw refusal(name, fmt::format("whole numbers from {} to {}", least, most));
        wholes.push_back(int64_t(number));
    }
    return wholes;
}

Error Arguments::refusal(const std::string& name, const std::string& wanted) const {
    return {ErrorKind::Usage,
            fmt::format("--{} must be {}, not \"{}\".", name, wanted, fmt::join(texts(name), ","))};
}

std::vector<std::string> splitAtCommas(const std::string& text) {
    std::vector<std::string> items;
    for (size_t start = 0; start <= text.size();) {
        const size_t end = std::min(text.find(',', start), text.size());
        items.emplace_back(trimmed(std::string_view(text).substr(start, end - start)));
        start = end + 1;
    }
    return items;
}

} // namespace sidelobe::cli
