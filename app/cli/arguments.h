#pragma once

#include "core/base/error.h"

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace sidelobe::cli {

/// What was typed after a command. The readers throw ErrorKind::Usage for a value that does not fit.
struct Arguments {
    std::string operand;
    std::vector<std::string> operands;
    std::map<std::string, std::vector<std::string>> values; ///< by option; a flag has "true"

    bool has(const std::string& name) const { return values.contains(name); }
    std::optional<std::string> text(const std::string& name) const;
    std::vector<std::string> texts(const std::string& name) const;
    /// The index among `choices`, in any letter case.
    std::optional<size_t> choice(const std::string& name, const std::vector<std::string>& choices) const;

    std::optional<double> number(const std::string& name) const;
    std::optional<double> positive(const std::string& name) const;
    std::optional<int64_t> whole(const std::string& name, int64_t least, int64_t most) const;
    /// Lists take commas, or the option several times.
    std::vector<double> numbers(const std::string& name) const;
    std::vector<int64_t> wholes(const std::string& name, int64_t least, int64_t most) const;

    /// The error for this option's value.
    Error refusal(const std::string& name, const std::string& wanted) const;
};

std::vector<std::string> splitAtCommas(const std::string& text);

} // namespace sidelobe::cli
