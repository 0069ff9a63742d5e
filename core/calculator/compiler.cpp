// An expression is cut at its reductions and filters. Each element-wise part between them becomes one map.

#include "core/calculator/functions.h"
#include "core/calculator/meeting.h"
#include "core/signal/slices.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <utility>

namespace sidelobe::calculator {
namespace {

using expression::Number;

/// One, or the three parts of a vector.
using Operands = std::vector<Operand>;

template <class Entry>
bool accepts(const Entry& function, const Syntax& call) {
    const std::string_view parameters = function.parameters;
    const auto most = std::ranges::count(parameters, ',') + 1;
    const auto given = std::ssize(call.arguments);
    return function.name == call.name && given <= most && given >= most - std::ranges::count(parameters, '[');
}

const ChannelFunction* channelFunctionOf(const Syntax& call) {
    for (const auto table : channelFunctionTables())
        for (const ChannelFunction& function : table)
            if (accepts(function, call))
                return &function;
    return nullptr;
}

const TermFunction& termFunctionOf(const Syntax& call) {
    for (const TermFunction& function : elementwiseFunctions())
        if (accepts(function, call))
            return function;
    std::vector<std::string> forms;
    for (const FunctionHelp& help : calculatorHelp())
        if (help.name == call.name && !help.parameters.empty())
            forms.push_back(fmt::format("{}({})", help.name, help.parameters));
    if (forms.empty())
        throw Fault{call.namePlace, fmt::format("There is no function \"{}\".", call.name)};
    throw Fault{call.namePlace,
                fmt::format("The number of arguments is wrong. Write {}.", fmt::join(forms, " or "))};
}

class Compiler {
public:
    Compiler(Context& context, std::string_view text, const NamedChannels& names)
        : context_(context), text_(text), names_(names) {}

    Operands evaluate(const Syntax& syntax) {
        Part part;
        collect(syntax, part);
        part.grid = part.meeting.settle();
        const Term term = termOf(syntax, part);
        Operands operands;
        for (const Number& number : term.parts)
            operands.push_back(finish(syntax, part, number, term.meaning));
        return operands;
    }

private:
    /// One element-wise part of the expression.
    struct Part {
        expression::Arithmetic maths;
        Meeting meeting;
        std::optional<Channel> grid; ///< gives the rate, the start and the length
        std::optional<double> offsetHz;
        std::vector<const Channel*> inputs;
    };

    std::string textOf(const Syntax& syntax) const {
        return std::string(text_.substr(syntax.place.first, syntax.place.end - syntax.place.first));
    }

    /// Null unless this is a channel's name, a reduction or a filter. Each is computed once.
    const Operands* operandsOf(const Syntax& syntax) {
        const bool isChannel = syntax.kind == Syntax::Kind::Name && isChannelName(syntax.name);
        const ChannelFunction* function =
            syntax.kind == Syntax::Kind::Call ? channelFunctionOf(syntax) : nullptr;
        if (!isChannel && function == nullptr)
            return nullptr;
        const std::string key = isChannel ? syntax.name : textOf(syntax);
        if (!known_.contains(key)) {
            Operands made = isChannel ? Operands{{channelNamed(syntax)}} : call(*function, syntax);
            for (Operand& operand : made)
                if (operand.channel)
                    operand.channel->name = key;
            known_[key] = std::move(made);
        }
        return &known_[key];
    }

    const Channel& channelNamed(const Syntax& name) const {
        const auto found = names_.find(name.name);
        if (found != names_.end() && found->second.sampleCount() == 0)
            throw Fault{name.place, fmt::format("\"{}\" has no samples.", name.name)};
        if (found != names_.end())
            return found->second;
        std::vector<std::string> known;
        for (const auto& entry : names_)
            if (!entry.first.empty() && known.size() < 12)
                known.push_back(entry.first);
        const std::string hint = known.empty()
                                     ? "No channel has been named."
                                     : fmt::format("Known names include {}.", fmt::join(known, ", "));
        throw Fault{name.place, fmt::format("The name \"{}\" is unknown. {}", name.name, hint)};
    }

    Operands call(const ChannelFunction& function, const Syntax& syntax) {
        Operands operands = evaluate(syntax.arguments[0]);
        std::vector<double> numbers;
        for (const Syntax& argument : std::span(syntax.arguments).subspan(1))
            numbers.push_back(parameterOf(argument));
        for (Operand& operand : operands) {
            if (!operand.channel)
                throw Fault{syntax.arguments[0].place,
                            fmt::format("{}() needs a channel here.", syntax.name)};
            Channel input = *operand.channel;
            operand = function.run({context_, syntax, input, numbers});
            input.overloads =
                rangesWithin(input.overloads, {-operand.laterBy, input.sampleCount() - operand.laterBy});
            if (operand.channel)
                inheritFaults(std::array<const Channel*, 1>{&input}, *operand.channel);
            requireFewSteps(operand, syntax);
        }
        return operands;
    }

    double parameterOf(const Syntax& syntax) {
        const Operands operands = evaluate(syntax);
        if (operands.size() != 1 || operands[0].channel || operands[0].complex)
            throw Fault{syntax.place, "This must be one real number."};
        const auto value = double(operands[0].number.real());
        if (std::isnan(value) && context_.backend == nullptr)
            throw NeedsSamples();
        if (!std::isfinite(value))
            throw Fault{syntax.place, "This must be a finite number."};
        return value;
    }

    static void requireFewSteps(const Operand& operand, const Syntax& syntax) {
        if (operand.channel && costOf(operand.channel->source).steps >= maxRecipeSteps)
            throw Fault{syntax.place, fmt::format("This takes {} steps or more, with those of its channels. "
                                                  "Export a part of it, and go on from that file.",
                                                  maxRecipeSteps)};
    }

    /// Finds the part's rate and length, which `t` must know before any term is made.
    void collect(const Syntax& syntax, Part& part) {
        const Operands* operands = operandsOf(syntax);
        if (operands == nullptr) {
            if (syntax.kind == Syntax::Kind::Call)
                termFunctionOf(syntax);
            for (const Syntax& argument : syntax.arguments)
                collect(argument, part);
            return;
        }
        for (const Operand& operand : *operands) {
            if (operand.channel)
                if (const std::string mismatch = part.meeting.add(*operand.channel); !mismatch.empty())
                    throw Fault{syntax.place, mismatch};
            const double offsetHz = operand.channel ? operand.channel->offsetHz() : 0;
            if (offsetHz != 0 && std::exchange(part.offsetHz, offsetHz).value_or(offsetHz) != offsetHz)
                context_.report.warn(
                    "Channels of different centre frequencies are joined, so the result has none.");
        }
    }

    /// For `t` or `n` with no channel beside it: that of the expression's channels, or else of all.
    const Channel& gridFor(const Syntax& syntax, Part& part) const {
        if (part.grid)
            return *part.grid;
        const std::vector<std::string> used = namesIn(text_);
        std::vector<const Channel*> channels;
        for (const auto& [name, channel] : names_)
            if (used.empty() || std::ranges::count(used, name) > 0)
                channels.push_back(&channel);
        const auto differs = [&](const Channel* other) { return !mismatchOf(*channels[0], *other).empty(); };
        if (channels.empty() || channels[0]->sampleCount() == 0 || std::ranges::any_of(channels, differs))
            throw Fault{syntax.place,
                        fmt::format("The rate and length of \"{0}\" are unclear. Take them from a "
                                    "channel x, as in {0} + 0*x.",
                                    syntax.name)};
        return part.grid.emplace(*channels[0]);
    }

    static Number numberOf(const Operand& operand, const Syntax& syntax, Part& part) {
        expression::Arithmetic& maths = part.maths;
        if (!operand.channel) {
            const Number real{maths.constant(operand.number.real())};
            return operand.complex ? Number{real.re, maths.constant(operand.number.imag())} : real;
        }
        const Channel* channel = &part.meeting.settled(*operand.channel);
        const auto input = int(std::ranges::find(part.inputs, channel) - part.inputs.begin());
        if (input == maxMapInputs)
            throw Fault{syntax.place,
                        fmt::format("At most {} channels can be joined at once.", maxMapInputs)};
        if (input == std::ssize(part.inputs))
            part.inputs.push_back(channel);
        const Number real{maths.load(input, 0)};
        return operand.channel->source.complex ? Number{real.re, maths.load(input, 1)} : real;
    }

    Number builtInOf(const Syntax& syntax, Part& part) const {
        expression::Arithmetic& maths = part.maths;
        if (syntax.kind == Syntax::Kind::Number)
            return {maths.constant(syntax.number)};
        if (syntax.kind == Syntax::Kind::Imaginary || syntax.name == "j")
            return {std::nullopt, maths.constant(syntax.name == "j" ? 1 : syntax.number)};
        if (syntax.name == "pi")
            return {maths.constant(std::numbers::pi_v<long double>)};
        const double rateHz = gridFor(syntax, part).rateOrOne();
        return {maths.make(Op::Divide, maths.index(), maths.constant(syntax.name == "t" ? rateHz : 1))};
    }

    Term termOf(const Syntax& syntax, Part& part) {
        if (const Operands* operands = operandsOf(syntax)) {
            const Operand& first = operands->front();
            Term term{.meaning = first.channel ? meaningOf(*first.channel) : first.meaning};
            for (const Operand& operand : *operands)
                term.parts.push_back(numberOf(operand, syntax, part));
            return term;
        }
        if (syntax.kind != Syntax::Kind::Call)
            return {{builtInOf(syntax, part)}};
        TermCall call{part.maths, syntax};
        for (const Syntax& argument : syntax.arguments)
            call.arguments.push_back(termOf(argument, part));
        return termFunctionOf(syntax).run(call);
    }

    static Operand finish(const Syntax& syntax, Part& part, const Number& number, const Meaning& meaning) {
        expression::Arithmetic& maths = part.maths;
        const expression::Node i = maths.real(number);
        if (!part.grid)
            return {
                .number = {maths.constantOf(i).value_or(0), maths.constantOf(maths.imag(number)).value_or(0)},
                .complex = number.isComplex(),
                .meaning = meaning};
        for (int input = 0; input < std::ssize(part.inputs); ++input) {
            const bool complex = part.inputs[input]->source.complex;
            if (i == maths.load(input, 0) && (complex ? number.im == maths.load(input, 1) : !number.im))
                return {*part.inputs[input]};
        }
        std::optional<MapStep> map = maths.emit(i, number.im.value_or(i));
        if (!map)
            throw Fault{syntax.place,
                        fmt::format("This holds more than {} values at once. Name a part of it as "
                                    "a channel of its own.",
                                    maxRegisters)};
        Recipe recipe{std::move(*map)};
        for (const Channel* input : part.inputs)
            recipe.inputs.push_back(input->source);
        Channel channel{.source =
                            recipeSource(std::move(recipe), number.isComplex(), part.grid->sampleCount()),
                        .rateHz = part.grid->rateHz,
                        .start = part.grid->start};
        inheritFaults(part.inputs, channel);
        applyMeaning(meaning, channel);
        Operand operand{channel};
        requireFewSteps(operand, syntax);
        return operand;
    }

    Context& context_;
    std::string_view text_;
    const NamedChannels& names_;
    std::map<std::string, Operands> known_;
};

} // namespace

Operand compile(Context& context, std::string_view text, const NamedChannels& names) {
    const Syntax syntax = expression::parse(text);
    const Operands operands = Compiler(context, text, names).evaluate(syntax);
    if (operands.size() != 1)
        throw Fault{syntax.place, "The result is a vector. Take its norm(), or one part with .x, .y or .z."};
    return operands[0];
}

SampleSource sourceOf(Context& context, const std::string& text, const Channel& x) {
    return compile(context, text, {{"x", x}}).channel.value_or(x).source;
}

} // namespace sidelobe::calculator
