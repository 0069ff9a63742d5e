#pragma once

#include "core/compute/backend.h"
#include "core/signal/recording.h"

#include <complex>
#include <map>

namespace sidelobe {

/// The channels that an expression may name.
using NamedChannels = std::map<std::string, Channel, std::less<>>;

/// A fault in an expression. Its message gives the position too.
class ExpressionError : public Error {
public:
    ExpressionError(std::string_view expression, size_t firstByte, size_t endByte, const std::string& cause);

    size_t firstByte = 0;
    size_t endByte = 0;
    std::string cause; ///< the message without the position
};

/// What an expression gives: a channel, or else a number.
struct Calculated {
    std::optional<Channel> channel; ///< named by the expression
    std::complex<double> value;
    bool complex = false;
    JobReport report; ///< of the passes that reductions and processors took
};

/// Compiles an expression, as docs/calculator.md defines them. It reads samples only for reductions, for
/// the checkpoints of processors, and near the ends for filters. A BlockReader of the channel computes on
/// `backend`, which must outlive it.
Calculated calculate(Backend& backend, std::string_view expression, const NamedChannels& names,
                     Precision precision = Precision::Single, const Control& control = {});

/// Throws what calculate() would for a fault in the text, but reads no samples and designs no filter.
/// Returns whether the result is a channel.
bool checkExpression(std::string_view expression, const NamedChannels& names);

/// The names in an expression that are no function or constant, each once. It never throws.
std::vector<std::string> namesIn(std::string_view expression);

/// Whether a channel may have this name: a word of letters, digits and _ that is not t, n, pi or j.
bool isChannelName(std::string_view name);

/// A name for which that holds, made from any text: "Channel 0" gives "Channel_0".
std::string channelNameFrom(std::string_view text);

struct FunctionHelp {
    std::string name;
    std::string parameters; ///< such as "x, hz"; empty for a constant
    std::string help;
};

/// The functions and constants, for completion and help.
std::vector<FunctionHelp> calculatorHelp();

} // namespace sidelobe
