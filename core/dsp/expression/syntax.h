#pragma once

#include <string>
#include <vector>

namespace sidelobe::expression {

inline constexpr size_t maxExpressionBytes = 10000;
inline constexpr int maxNesting = 100;
/// Of a chain such as a + b + c.
inline constexpr int maxChainedTerms = 500;

/// A stretch of the expression's bytes.
struct Place {
    size_t first = 0;
    size_t end = 0;
};

/// What is wrong with an expression, and where.
struct Fault {
    Place place;
    std::string cause;
};

struct Token {
    enum class Kind { Number, Name, Symbol, End };
    Kind kind = Kind::End;
    std::string text;
    Place place;
};

/// Ends with an End token. A byte that starts nothing else is a Symbol, so this cannot fail.
std::vector<Token> tokensOf(std::string_view text);

bool isNameLetter(char letter);

struct Syntax {
    enum class Kind { Number, Imaginary, Name, Call };
    Kind kind = Kind::Number;
    std::string name;       ///< of a channel, a function or an operator, such as "+" or ".x"
    long double number = 0; ///< the extra digits keep a phase exact for longer
    std::vector<Syntax> arguments;
    Place place;     ///< of the whole
    Place namePlace; ///< of the name or the operator
    int height = 1;
};

/// Throws a Fault.
Syntax parse(std::string_view text);

} // namespace sidelobe::expression
