#include "core/calculator/functions.h"

#include <fmt/core.h>

namespace sidelobe::calculator {
namespace {

using expression::Arithmetic;
using expression::Node;
using expression::Number;

const Meaning radians{.unit = "rad", .power = 1};

Fault faultIn(const TermCall& call, size_t argument, const std::string& wanted) {
    return {call.syntax.arguments[argument].place,
            fmt::format("\"{}\" needs {} here.", call.syntax.name, wanted)};
}

const Number& scalar(const TermCall& call, size_t argument) {
    if (call.arguments[argument].parts.size() != 1)
        throw faultIn(call, argument, "a single value, not a vector,");
    return call.arguments[argument].parts[0];
}

Node real(const TermCall& call, size_t argument) {
    if (scalar(call, argument).isComplex())
        throw faultIn(call, argument, "a real value, such as abs() or real() gives,");
    return call.maths.real(scalar(call, argument));
}

const std::vector<Number>& vector(const TermCall& call, size_t argument) {
    if (call.arguments[argument].parts.size() != 3)
        throw faultIn(call, argument, "a vector, as vec(x, y, z) makes,");
    return call.arguments[argument].parts;
}

const Meaning& meaning(const TermCall& call, size_t argument) {
    return call.arguments[argument].meaning;
}

Meaning sumOfBoth(const TermCall& call) {
    return sumOf(meaning(call, 0), meaning(call, 1));
}

Meaning productOfBoth(const TermCall& call) {
    return productOf(meaning(call, 0), meaning(call, 1));
}

using Unary = Number (Arithmetic::*)(const Number&);
using Binary = Number (Arithmetic::*)(const Number&, const Number&);

/// Part by part. A single value goes with each part of a vector.
std::vector<Number> zip(Arithmetic& maths, Binary how, const std::vector<Number>& a,
                        const std::vector<Number>& b) {
    std::vector<Number> parts(std::max(a.size(), b.size()));
    for (size_t part = 0; part < parts.size(); ++part)
        parts[part] = (maths.*how)(a[part % a.size()], b[part % b.size()]);
    return parts;
}

template <Binary How>
Term addOrSubtract(const TermCall& call) {
    if (call.arguments[0].parts.size() != call.arguments[1].parts.size())
        throw Fault{call.syntax.namePlace, "A vector and a single value cannot be added or subtracted."};
    return {zip(call.maths, How, call.arguments[0].parts, call.arguments[1].parts), sumOfBoth(call)};
}

Term multiply(const TermCall& call) {
    if (call.arguments[0].parts.size() == 3 && call.arguments[1].parts.size() == 3)
        throw Fault{call.syntax.namePlace, "Two vectors are multiplied with dot(a, b) or cross(a, b)."};
    return {zip(call.maths, &Arithmetic::multiply, call.arguments[0].parts, call.arguments[1].parts),
            productOfBoth(call)};
}

Term divide(const TermCall& call) {
    return {zip(call.maths, &Arithmetic::divide, call.arguments[0].parts, {scalar(call, 1)}),
            productOf(meaning(call, 0), raised(meaning(call, 1), -1))};
}

Term power(const TermCall& call) {
    const auto exponent = call.maths.constantOf(call.maths.real(scalar(call, 1)));
    return {{call.maths.power(scalar(call, 0), scalar(call, 1))},
            raised(meaning(call, 0), double(exponent.value_or(NAN)))};
}

Term negate(const TermCall& call) {
    return {zip(call.maths, &Arithmetic::subtract, {Number{}}, call.arguments[0].parts), meaning(call, 0)};
}

template <Op Kind, size_t Left>
Term compare(const TermCall& call) {
    return {{{call.maths.make(Kind, real(call, Left), real(call, 1 - Left))}}};
}

Term equal(const TermCall& call) {
    return {{call.maths.equal(scalar(call, 0), scalar(call, 1))}};
}

Term unequal(const TermCall& call) {
    return {{call.maths.subtract({call.maths.constant(1)}, equal(call).parts[0])}};
}

/// A function whose result is a plain number.
template <Unary How>
Term plain(const TermCall& call) {
    return {{(call.maths.*How)(scalar(call, 0))}};
}

template <Unary How>
Term inSameUnit(const TermCall& call) {
    return {plain<How>(call).parts, withoutOffset(meaning(call, 0))};
}

template <Node (Arithmetic::*Part)(const Number&)>
Term partOf(const TermCall& call) {
    return {{{(call.maths.*Part)(scalar(call, 0))}}, withoutOffset(meaning(call, 0))};
}

template <Op Kind>
Term extreme(const TermCall& call) {
    return {{{call.maths.make(Kind, real(call, 0), real(call, 1))}}, withoutOffset(sumOfBoth(call))};
}

Term where(const TermCall& call) {
    const std::vector<Number>& a = call.arguments[1].parts;
    const std::vector<Number>& b = call.arguments[2].parts;
    Term chosen{std::vector<Number>(std::max(a.size(), b.size())), sumOf(meaning(call, 1), meaning(call, 2))};
    for (size_t part = 0; part < chosen.parts.size(); ++part)
        chosen.parts[part] = call.maths.select(real(call, 0), a[part % a.size()], b[part % b.size()]);
    return chosen;
}

template <size_t Part>
Term component(const TermCall& call) {
    return {{vector(call, 0)[Part]}, meaning(call, 0)};
}

Term vec(const TermCall& call) {
    return {{scalar(call, 0), scalar(call, 1), scalar(call, 2)}, sumOf(sumOfBoth(call), meaning(call, 2))};
}

Term dot(const TermCall& call) {
    const std::vector<Number> products =
        zip(call.maths, &Arithmetic::multiply, vector(call, 0), vector(call, 1));
    return {{call.maths.add(call.maths.add(products[0], products[1]), products[2])}, productOfBoth(call)};
}

Term cross(const TermCall& call) {
    const std::vector<Number>& a = vector(call, 0);
    const std::vector<Number>& b = vector(call, 1);
    const auto ahead = zip(call.maths, &Arithmetic::multiply, {a[1], a[2], a[0]}, {b[2], b[0], b[1]});
    const auto behind = zip(call.maths, &Arithmetic::multiply, {a[2], a[0], a[1]}, {b[1], b[2], b[0]});
    return {zip(call.maths, &Arithmetic::subtract, ahead, behind), productOfBoth(call)};
}

Term norm(const TermCall& call) {
    Number sum;
    for (const Number& part : vector(call, 0))
        sum = call.maths.add(sum, call.maths.norm(part));
    return {{call.maths.sqrt(sum)}, withoutOffset(meaning(call, 0))};
}

Term normalize(const TermCall& call) {
    return {zip(call.maths, &Arithmetic::divide, vector(call, 0), norm(call).parts)};
}

const TermFunction table[] = {
    {"+", "a, b", nullptr, addOrSubtract<&Arithmetic::add>},
    {"-", "a, b", nullptr, addOrSubtract<&Arithmetic::subtract>},
    {"*", "a, b", nullptr, multiply},
    {"/", "a, b", nullptr, divide},
    {"^", "a, b", nullptr, power},
    {"unary -", "a", nullptr, negate},
    {"unary +", "a", nullptr, [](const TermCall& call) { return call.arguments[0]; }},
    {"<", "a, b", nullptr, compare<Op::Less, 0>},
    {"<=", "a, b", nullptr, compare<Op::LessOrEqual, 0>},
    {">", "a, b", nullptr, compare<Op::Less, 1>},
    {">=", "a, b", nullptr, compare<Op::LessOrEqual, 1>},
    {"==", "a, b", nullptr, equal},
    {"!=", "a, b", nullptr, unequal},
    {".x", "v", nullptr, component<0>},
    {".y", "v", nullptr, component<1>},
    {".z", "v", nullptr, component<2>},
    {"abs", "x", "The magnitude", inSameUnit<&Arithmetic::abs>},
    {"arg", "x", "The phase, from -pi to pi",
     [](const TermCall& call) {
         return Term{plain<&Arithmetic::arg>(call).parts, radians};
     }},
    {"conj", "x", "The complex conjugate",
     [](const TermCall& call) {
         return Term{plain<&Arithmetic::conj>(call).parts, meaning(call, 0)};
     }},
    {"real", "x", "The real part", partOf<&Arithmetic::real>},
    {"imag", "x", "The imaginary part", partOf<&Arithmetic::imag>},
    {"complex", "i, q", "The complex value i + j*q",
     [](const TermCall& call) {
         return Term{{{real(call, 0), real(call, 1)}}, withoutOffset(sumOfBoth(call))};
     }},
    {"sqrt", "x", "The square root",
     [](const TermCall& call) {
         return Term{plain<&Arithmetic::sqrt>(call).parts, raised(meaning(call, 0), 0.5)};
     }},
    {"exp", "x", "e to the power of x", plain<&Arithmetic::exp>},
    {"log", "x", "The natural logarithm", plain<&Arithmetic::log>},
    {"log10", "x", "The logarithm to base 10", plain<&Arithmetic::log10>},
    {"sin", "x", "The sine, of radians", plain<&Arithmetic::sin>},
    {"cos", "x", "The cosine, of radians", plain<&Arithmetic::cos>},
    {"tan", "x", "The tangent, of radians", plain<&Arithmetic::tan>},
    {"atan2", "y, x", "The angle of the point (x, y)",
     [](const TermCall& call) {
         return Term{compare<Op::Atan2, 0>(call).parts, radians};
     }},
    {"min", "a, b", "The lesser of two, sample by sample", extreme<Op::Min>},
    {"max", "a, b", "The greater of two, sample by sample", extreme<Op::Max>},
    {"where", "condition, a, b", "a where the condition is not 0, and b elsewhere", where},
    {"finite", "x", "0 for a missing sample, NaN or infinity, and 1 otherwise", plain<&Arithmetic::isFinite>},
    {"vec", "x, y, z", "A vector; .x, .y and .z give its parts back", vec},
    {"dot", "a, b", "The dot product of two vectors", dot},
    {"cross", "a, b", "The cross product of two vectors", cross},
    {"norm", "v", "The length of a vector", norm},
    {"normalize", "v", "The vector with a length of 1", normalize},
};

} // namespace

std::span<const TermFunction> elementwiseFunctions() {
    return table;
}

} // namespace sidelobe::calculator
