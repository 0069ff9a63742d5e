#include "core/base/text.h"
#include "core/calculator/functions.h"
#include "core/compute/backend_samples.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

using expression::Token;

const std::array<FunctionHelp, 4> builtIns{{{"t", "", "The time of each sample, in seconds from the first"},
                                            {"n", "", "The number of each sample, from 0"},
                                            {"pi", "", "3.14159..."},
                                            {"j", "", "The imaginary unit"}}};

/// From 1, in characters.
ptrdiff_t positionOf(std::string_view text, size_t byte) {
    const auto startsCharacter = [](char letter) { return (letter & 0xc0) != 0x80; };
    return 1 + std::ranges::count_if(text.substr(0, byte), startsCharacter);
}

calculator::Operand compileOrRefuse(calculator::Context& context, std::string_view text,
                                    const NamedChannels& names) {
    try {
        return calculator::compile(context, text, names);
    } catch (const expression::Fault& fault) {
        throw ExpressionError(text, fault.place.first, fault.place.end, fault.cause);
    }
}

SampleSource restingOn(std::vector<SamplesJob> passes, SampleSource source) {
    if (passes.empty() || !source.recipe)
        return source;
    Recipe recipe = *source.recipe;
    if (recipe.passes)
        passes.insert(passes.end(), recipe.passes->begin(), recipe.passes->end());
    recipe.passes = std::make_shared<const std::vector<SamplesJob>>(std::move(passes));
    source.recipe = std::make_shared<const Recipe>(std::move(recipe));
    return source;
}

} // namespace

ExpressionError::ExpressionError(std::string_view expression, size_t first, size_t end,
                                 const std::string& why)
    : Error(ErrorKind::Usage,
            fmt::format("At position {} of the expression: {}", positionOf(expression, first), why)),
      firstByte(first), endByte(end), cause(why) {}

Calculated calculate(Backend& backend, std::string_view expression, const NamedChannels& names,
                     Precision precision, const Control& control) {
    // A fault late in the text should not wait for the passes before it.
    checkExpression(expression, names);
    calculator::Context context{&backend, precision, control};
    calculator::Operand result = compileOrRefuse(context, expression, names);
    if (result.channel) {
        result.channel->name = trimmed(expression);
        result.channel->source =
            readableOn(backend, restingOn(std::move(context.passes), result.channel->source), precision);
        result.complex = result.channel->source.complex;
    }
    return {result.channel, std::complex<double>(result.number), result.complex, context.report};
}

bool checkExpression(std::string_view expression, const NamedChannels& names) {
    calculator::Context context;
    try {
        return compileOrRefuse(context, expression, names).channel.has_value();
    } catch (const calculator::NeedsSamples&) {
        return true;
    }
}

std::vector<std::string> namesIn(std::string_view expression) {
    const std::vector<Token> tokens =
        expression::tokensOf(expression.substr(0, expression::maxExpressionBytes));
    std::vector<std::string> names;
    for (size_t at = 0; at + 1 < tokens.size(); ++at) {
        const std::string& text = tokens[at].text;
        const bool isOther = tokens[at + 1].text == "(" || (at > 0 && tokens[at - 1].text == ".");
        if (isChannelName(text) && !isOther && std::ranges::count(names, text) == 0)
            names.push_back(text);
    }
    return names;
}

bool isChannelName(std::string_view name) {
    return !name.empty() && (name[0] < '0' || name[0] > '9') &&
           std::ranges::all_of(name, expression::isNameLetter) &&
           std::ranges::count(builtIns, name, &FunctionHelp::name) == 0;
}

std::string channelNameFrom(std::string_view text) {
    std::string name;
    for (const char letter : text)
        if (expression::isNameLetter(letter))
            name += letter;
        else if (!name.empty() && name.back() != '_')
            name += '_';
    name.erase(name.find_last_not_of('_') + 1);
    return isChannelName(name) ? name : "ch_" + name;
}

std::vector<FunctionHelp> calculatorHelp() {
    std::vector<FunctionHelp> entries(builtIns.begin(), builtIns.end());
    const auto add = [&](const auto& table) {
        for (const auto& function : table)
            if (function.help != nullptr)
                entries.push_back({function.name, function.parameters, function.help});
    };
    add(calculator::elementwiseFunctions());
    for (const auto table : calculator::channelFunctionTables())
        add(table);
    return entries;
}

} // namespace sidelobe
