#pragma once

#include "core/base/error.h"
#include "core/base/parameter.h"

#include <cstdint>
#include <optional>
#include <span>

namespace sidelobe {

/// Reads the values of parameters. Every reader throws ErrorKind::Usage for a value that does not fit.
class Given {
public:
    Given() = default;
    /// Takes the values as they are.
    explicit Given(Parameters values) : values_(std::move(values)) {}
    /// Refuses a name that is not declared, a required one that is missing, and a value that is none of its
    /// choices. It adds initial values, spells choices as they are declared, and drops flags that are
    /// "false". `owner` begins the messages, as in "The analysis peaks".
    Given(Parameters values, std::span<const Parameter> declared, const std::string& owner);

    const Parameters& values() const { return values_; }
    /// The values of these parameters alone.
    Parameters valuesOf(std::span<const Parameter> declared) const;

    bool has(const std::string& name) const { return values_.contains(name); }
    std::optional<std::string> text(const std::string& name) const;
    /// Each value of a parameter that repeats.
    std::vector<std::string> texts(const std::string& name) const;
    /// The index among `choices`, in any letter case.
    std::optional<size_t> choice(const std::string& name, const std::vector<std::string>& choices) const;

    std::optional<double> number(const std::string& name) const;
    std::optional<double> positive(const std::string& name) const;
    std::optional<int64_t> whole(const std::string& name, int64_t least, int64_t most) const;

    /// A list takes commas, or the parameter several times.
    std::vector<double> numbers(const std::string& name) const;
    std::vector<int64_t> wholes(const std::string& name, int64_t least, int64_t most) const;

    /// The error for this parameter's value.
    Error refusal(const std::string& name, const std::string& wanted) const;

private:
    Parameters values_;
};

/// Each without white space at its ends.
std::vector<std::string> splitAtCommas(const std::string& text);

} // namespace sidelobe
