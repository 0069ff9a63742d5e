#include "core/calculator/functions.h"

#include <fmt/core.h>

namespace sidelobe::calculator {
namespace {

using Summary = std::array<double, summary::Fields>;

/// All NaN in a check of the text.
Summary summaryOf(const ChannelCall& call) {
    Summary fields{};
    fields.fill(NAN);
    Context& context = call.context;
    if (context.backend == nullptr)
        return fields;
    const int64_t count = call.input.sampleCount();
    context.passes.push_back({call.input.source, 0, count, context.precision, true});
    context.report.add(context.backend->samples(context.passes.back(), fields, context.control));
    const auto finite = int64_t(fields[summary::Count]);
    if (finite == 0)
        throw Fault{call.syntax.arguments[0].place, "Every sample here is missing, NaN or infinite."};
    if (finite < count)
        context.report.warn(fmt::format("{}() left out {} of {} samples, which are missing, NaN or infinite.",
                                        call.syntax.name, count - finite, count));
    return fields;
}

Operand resultOf(const ChannelCall& call, std::complex<double> value, bool complex) {
    return {.number = value, .complex = complex, .meaning = withoutOffset(meaningOf(call.input))};
}

template <bool Averages>
Operand total(const ChannelCall& call) {
    const Summary fields = summaryOf(call);
    const std::complex sum(fields[summary::SumI], fields[summary::SumQ]);
    return resultOf(call, Averages ? sum / fields[summary::Count] : sum, call.input.source.complex);
}

Operand rms(const ChannelCall& call) {
    const Summary fields = summaryOf(call);
    return resultOf(call, std::sqrt(fields[summary::SumOfSquares] / fields[summary::Count]), false);
}

template <summary::Field Which>
Operand extreme(const ChannelCall& call) {
    if (call.input.source.complex)
        throw Fault{call.syntax.arguments[0].place,
                    "Complex samples have no order. Take abs() or real() first."};
    return resultOf(call, summaryOf(call)[Which], false);
}

const ChannelFunction table[] = {
    {"sum", "x", "The sum of all samples", total<false>},
    {"mean", "x", "The mean of all samples", total<true>},
    {"rms", "x", "The root mean square of all samples", rms},
    {"min", "x", "The least sample", extreme<summary::Least>},
    {"max", "x", "The greatest sample", extreme<summary::Greatest>},
};

} // namespace

std::span<const ChannelFunction> reductionFunctions() {
    return table;
}

} // namespace sidelobe::calculator
