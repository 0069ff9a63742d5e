#include "core/dsp/expression/syntax.h"

#include "core/base/text.h"

#include <array>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace sidelobe::expression {
namespace {

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// Letters that follow the digits belong to the number, so that "2x" is refused as a whole.
size_t endOfNumber(std::string_view text, size_t at) {
    for (++at; at < text.size(); ++at) {
        const bool signsExponent =
            (text[at] == '+' || text[at] == '-') && (text[at - 1] == 'e' || text[at - 1] == 'E');
        if (!isNameLetter(text[at]) && text[at] != '.' && !signsExponent)
            break;
    }
    return at;
}

Syntax numberOf(const Token& token) {
    Syntax number{.place = token.place};
    std::string digits = token.text;
    if (digits.ends_with('j')) {
        number.kind = Syntax::Kind::Imaginary;
        digits.pop_back();
    }
    // Nano is left out, since 2n could as well be a product with the number of the sample.
    constexpr std::array exponents{-12, -6, -3, 3, 6, 9, 12};
    if (const size_t prefix = std::string_view("pumkMGT").find(digits.back());
        prefix != std::string_view::npos)
        digits.replace(digits.size() - 1, 1, fmt::format("e{}", exponents.at(prefix)));
    std::istringstream stream(digits);
    stream.imbue(std::locale::classic());
    if (!(stream >> number.number) || !stream.eof() || !std::isfinite(double(number.number)))
        throw Fault{token.place,
                    fmt::format("\"{}\" is not a number. Numbers are written like 2.5, 1e-3, 48k "
                                "or 2j, and a product needs a *.",
                                token.text)};
    return number;
}

class Parser {
public:
    explicit Parser(std::string_view text) : tokens_(tokensOf(text)) {}

    Syntax whole() {
        Syntax result = comparison();
        if (next().kind != Token::Kind::End)
            throw unexpected("an operator");
        return result;
    }

private:
    const Token& next() const { return tokens_[at_]; }

    const Token* take(std::initializer_list<std::string_view> symbols) {
        const bool found = next().kind == Token::Kind::Symbol && std::ranges::count(symbols, next().text) > 0;
        return found ? &tokens_[at_++] : nullptr;
    }

    Fault unexpected(const std::string& wanted) const {
        if (next().kind == Token::Kind::End)
            return {next().place, fmt::format("The expression ends where {} should follow.", wanted)};
        return {next().place, fmt::format("Expected {}, but found \"{}\".", wanted, next().text)};
    }

    static void adopt(Syntax& call, Syntax argument) {
        call.place = {std::min(call.place.first, argument.place.first),
                      std::max(call.place.end, argument.place.end)};
        call.height = std::max(call.height, argument.height + 1);
        if (call.height > maxChainedTerms)
            throw Fault{call.namePlace, fmt::format("More than {} terms are chained.", maxChainedTerms)};
        call.arguments.push_back(std::move(argument));
    }

    static Syntax callOf(const Token& token, std::string name) {
        return {.kind = Syntax::Kind::Call,
                .name = std::move(name),
                .place = token.place,
                .namePlace = token.place};
    }

    /// Makes `left` the first argument of an operator, and reads the second.
    void extend(Syntax& left, const Token& symbol, Syntax (Parser::*operand)()) {
        Syntax call = callOf(symbol, symbol.text == "**" ? "^" : symbol.text);
        adopt(call, std::move(left));
        adopt(call, (this->*operand)());
        left = std::move(call);
    }

    Syntax comparison() {
        const auto takeComparison = [&] { return take({"<", "<=", ">", ">=", "==", "!="}); };
        Syntax left = sum();
        if (const Token* symbol = takeComparison())
            extend(left, *symbol, &Parser::sum);
        if (const Token* symbol = takeComparison())
            throw Fault{symbol->place, "Comparisons cannot be chained. Write (a < b) * (b < c)."};
        return left;
    }

    Syntax sum() {
        Syntax left = product();
        while (const Token* symbol = take({"+", "-"}))
            extend(left, *symbol, &Parser::product);
        return left;
    }

    Syntax product() {
        Syntax left = signedPower();
        while (const Token* symbol = take({"*", "/"}))
            extend(left, *symbol, &Parser::signedPower);
        return left;
    }

    /// Every kind of nesting passes through here.
    Syntax signedPower() {
        if (nesting_++ > maxNesting)
            throw Fault{next().place, fmt::format("The expression is nested more than {} deep.", maxNesting)};
        Syntax result;
        if (const Token* sign = take({"-", "+"})) {
            result = callOf(*sign, "unary " + sign->text);
            adopt(result, signedPower());
        } else {
            result = component();
            if (const Token* symbol = take({"^", "**"}))
                extend(result, *symbol, &Parser::signedPower);
        }
        --nesting_;
        return result;
    }

    Syntax component() {
        Syntax value = primary();
        if (take({"."}) == nullptr)
            return value;
        if (next().text != "x" && next().text != "y" && next().text != "z")
            throw unexpected("x, y or z after the dot");
        Syntax call = callOf(next(), "." + next().text);
        ++at_;
        adopt(call, std::move(value));
        return call;
    }

    size_t closeBracket(const std::string& wanted) {
        const Token* bracket = take({")"});
        if (bracket == nullptr)
            throw unexpected(wanted);
        return bracket->place.end;
    }

    Syntax primary() {
        if (const Token* bracket = take({"("})) {
            Syntax inner = comparison();
            inner.place = {bracket->place.first, closeBracket("an operator or \")\"")};
            return inner;
        }
        if (next().kind == Token::Kind::Number)
            return numberOf(tokens_[at_++]);
        if (next().kind != Token::Kind::Name)
            throw unexpected("a number, a name or \"(\"");
        const Token& name = tokens_[at_++];
        if (take({"("}) == nullptr)
            return {
                .kind = Syntax::Kind::Name, .name = name.text, .place = name.place, .namePlace = name.place};
        Syntax call = callOf(name, lowerCase(name.text));
        do
            adopt(call, comparison());
        while (take({","}) != nullptr);
        call.place.end = closeBracket("an operator, \",\" or \")\"");
        return call;
    }

    std::vector<Token> tokens_;
    size_t at_ = 0;
    int nesting_ = 0;
};

} // namespace

bool isNameLetter(char letter) {
    const auto lower = char(letter | 0x20);
    return (lower >= 'a' && lower <= 'z') || isDigit(letter) || letter == '_' || uint8_t(letter) >= 0x80;
}

std::vector<Token> tokensOf(std::string_view text) {
    std::vector<Token> tokens;
    for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;) {
        const std::string_view pair = text.substr(at, 2);
        Token::Kind kind = Token::Kind::Symbol;
        size_t end = at + 1;
        if (isDigit(pair.front()) || (pair.front() == '.' && isDigit(pair.back()))) {
            kind = Token::Kind::Number;
            end = endOfNumber(text, at);
        } else if (isNameLetter(pair.front())) {
            kind = Token::Kind::Name;
            end = std::find_if_not(text.begin() + at, text.end(), isNameLetter) - text.begin();
        } else if (pair == "<=" || pair == ">=" || pair == "==" || pair == "!=" || pair == "**") {
            end = at + 2;
        }
        tokens.push_back({kind, std::string(text.substr(at, end - at)), {at, end}});
        at = end;
    }
    tokens.push_back({Token::Kind::End, "", {text.size(), text.size()}});
    return tokens;
}

Syntax parse(std::string_view text) {
    if (text.size() > maxExpressionBytes)
        throw Fault{{maxExpressionBytes, text.size()},
                    fmt::format("An expression may be at most {} bytes long.", maxExpressionBytes)};
    return Parser(text).whole();
}

} // namespace sidelobe::expression
