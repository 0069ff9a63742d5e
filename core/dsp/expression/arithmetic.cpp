#include "core/dsp/expression/arithmetic.h"

#include <numbers>

namespace sidelobe::expression {

Arithmetic::Part Arithmetic::plus(Part a, Part b) {
    return a && b ? make(Op::Add, *a, *b) : a ? a : b;
}

Arithmetic::Part Arithmetic::minus(Part a, Part b) {
    if (!b)
        return a;
    return a ? make(Op::Subtract, *a, *b) : make(Op::Negate, *b);
}

Arithmetic::Part Arithmetic::times(Part a, Part b) {
    return a && b ? Part(make(Op::Multiply, *a, *b)) : std::nullopt;
}

Number Arithmetic::negate(const Number& z) {
    return subtract({}, z);
}

Number Arithmetic::conj(const Number& z) {
    return {z.re, minus({}, z.im)};
}

Number Arithmetic::add(const Number& a, const Number& b) {
    return {plus(a.re, b.re), plus(a.im, b.im)};
}

Number Arithmetic::subtract(const Number& a, const Number& b) {
    return {minus(a.re, b.re), minus(a.im, b.im)};
}

Number Arithmetic::multiply(const Number& a, const Number& b) {
    Number product{minus(times(a.re, b.re), times(a.im, b.im)), plus(times(a.re, b.im), times(a.im, b.re))};
    if (!product.im && (a.isComplex() || b.isComplex()))
        product.im = constant(0);
    return product;
}

Number Arithmetic::divide(const Number& a, const Number& b) {
    const Number top = b.isComplex() ? multiply(a, conj(b)) : a;
    const Node bottom = real(b.isComplex() ? norm(b) : b);
    const auto over = [&](Part part) { return part ? Part(make(Op::Divide, *part, bottom)) : part; };
    return {over(top.re), over(top.im)};
}

Number Arithmetic::wholePower(const Number& base, int exponent) {
    if (exponent < 0)
        return divide({constant(1)}, wholePower(base, -exponent));
    if (exponent == 1)
        return base;
    const Number root = wholePower(base, exponent / 2);
    return exponent % 2 == 0 ? multiply(root, root) : multiply(multiply(root, root), base);
}

Number Arithmetic::power(const Number& base, const Number& exponent) {
    if (const auto value = constantOf(real(exponent)); value && !exponent.isComplex()) {
        if (*value == 0.5L)
            return sqrt(base);
        if (*value == 0)
            return {make(Op::Power, real(abs(base)), constant(0)),
                    base.im ? Part(constant(0)) : std::nullopt};
        if (*value == std::round(*value) && std::abs(*value) <= 100)
            return wholePower(base, int(*value));
    }
    if (!base.isComplex() && !exponent.isComplex())
        return {make(Op::Power, real(base), real(exponent))};
    return exp(multiply(exponent, log({real(base), imag(base)})));
}

Number Arithmetic::norm(const Number& z) {
    return {plus(times(z.re, z.re), times(z.im, z.im))};
}

Number Arithmetic::abs(const Number& z) {
    return {z.isComplex() ? make(Op::Sqrt, real(norm(z))) : make(Op::Abs, real(z))};
}

Number Arithmetic::arg(const Number& z) {
    return {make(Op::Atan2, imag(z), real(z))};
}

Number Arithmetic::sqrt(const Number& z) {
    if (!z.isComplex())
        return {make(Op::Sqrt, real(z))};
    // The larger part first, and the other from it, so that nothing cancels.
    const Node sum = make(Op::Add, real(abs(z)), make(Op::Abs, real(z)));
    const Node larger = make(Op::Sqrt, make(Op::Multiply, sum, constant(0.5)));
    const Node quotient = make(Op::Divide, make(Op::Abs, imag(z)), make(Op::Add, larger, larger));
    const Node smaller = make(Op::Select, larger, quotient, larger);
    const Number root = select(make(Op::Less, real(z), constant(0)), {smaller, larger}, {larger, smaller});
    return {root.re, make(Op::CopySign, imag(root), imag(z))};
}

Number Arithmetic::exp(const Number& z) {
    const Number magnitude{make(Op::Exp, real(z))};
    return z.isComplex() ? multiply(magnitude, {make(Op::Cos, imag(z)), make(Op::Sin, imag(z))}) : magnitude;
}

Number Arithmetic::log(const Number& z) {
    return z.isComplex() ? Number{make(Op::Log, real(abs(z))), real(arg(z))} : Number{make(Op::Log, real(z))};
}

Number Arithmetic::log10(const Number& z) {
    return z.isComplex() ? divide(log(z), {constant(std::numbers::ln10)}) : Number{make(Op::Log10, real(z))};
}

Number Arithmetic::sin(const Number& z) {
    if (!z.isComplex())
        return {make(Op::Sin, real(z))};
    return {times(make(Op::Sin, real(z)), make(Op::Cosh, imag(z))),
            times(make(Op::Cos, real(z)), make(Op::Sinh, imag(z)))};
}

Number Arithmetic::cos(const Number& z) {
    if (!z.isComplex())
        return {make(Op::Cos, real(z))};
    return conj({times(make(Op::Cos, real(z)), make(Op::Cosh, imag(z))),
                 times(make(Op::Sin, real(z)), make(Op::Sinh, imag(z)))});
}

Number Arithmetic::tan(const Number& z) {
    const Node tangent = make(Op::Tan, real(z));
    if (!z.isComplex())
        return {tangent};
    const Node hyperbolic = make(Op::Tanh, imag(z));
    return divide({tangent, hyperbolic}, conj({constant(1), times(tangent, hyperbolic)}));
}

Number Arithmetic::isFinite(const Number& z) {
    return {times(make(Op::IsFinite, real(z)), make(Op::IsFinite, imag(z)))};
}

Number Arithmetic::equal(const Number& a, const Number& b) {
    return {times(make(Op::Equal, real(a), real(b)), make(Op::Equal, imag(a), imag(b)))};
}

Number Arithmetic::select(Node condition, const Number& a, const Number& b) {
    Number chosen{make(Op::Select, condition, real(a), real(b))};
    if (a.isComplex() || b.isComplex())
        chosen.im = make(Op::Select, condition, imag(a), imag(b));
    return chosen;
}

} // namespace sidelobe::expression
