#pragma once

#include <map>
#include <string>
#include <vector>

namespace sidelobe {

/// What the user says, by name without the dashes: {"from", "1k"}, {"iq", "true"}. As text, it goes unchanged
/// between the command line, a panel, the C API and a file.
using Parameters = std::map<std::string, std::string>;

/// Something that the user may say about a file, an analysis or a command. Options, forms and the keys of
/// files all derive from it.
struct Parameter {
    /// The part of the frequencies in view that a panel offers as a first value.
    enum class Suggestion { None, Low, High, Middle, Width };

    std::string name;      ///< the option without its dashes
    std::string valueName; ///< such as "HZ"; empty for a flag, whose value is "true"
    std::string help;
    std::vector<std::string> choices; ///< empty if the value is free
    std::string label;                ///< in a form
    std::string initial;              ///< the value that holds if none is given
    bool required = false;
    Suggestion suggestion = Suggestion::None;
    std::string group;      ///< its heading in the help and in a form
    bool repeats = false;   ///< whether it may be given several times
    bool takesMore = false; ///< whether the choices are only examples, as "kaiser:9" is
    /// What is typed for it, such as "-o,--output", if that is not its name after two dashes.
    std::string spelling;

    bool isFlag() const { return valueName.empty(); }
    /// Whether its value is the path of a file that is read.
    bool isFile() const { return valueName == "FILE"; }
};

using ParameterList = std::vector<Parameter>;

ParameterList operator+(ParameterList first, const ParameterList& second);

ParameterList inGroup(const std::string& group, ParameterList parameters);

/// Its help, with the choices, the initial value, and whether it is required.
std::string fullHelp(const Parameter& parameter);

/// Adds one more value of a parameter that repeats.
void addValue(Parameters& values, const std::string& name, const std::string& value);

} // namespace sidelobe
