#pragma once

#include "core/dsp/expression/graph.h"

namespace sidelobe::expression {

/// A real or a complex value. A part that is not there is exactly zero, and costs no instruction.
struct Number {
    std::optional<Node> re;
    std::optional<Node> im;

    bool isComplex() const { return im.has_value(); }
};

/// Complex arithmetic as real operations of a graph. A function of real values is real, as in NumPy.
class Arithmetic : public Graph {
public:
    Node real(const Number& z) { return z.re ? *z.re : constant(0); }
    Node imag(const Number& z) { return z.im ? *z.im : constant(0); }

    Number negate(const Number& z);
    Number conj(const Number& z);
    Number add(const Number& a, const Number& b);
    Number subtract(const Number& a, const Number& b);
    Number multiply(const Number& a, const Number& b);
    Number divide(const Number& a, const Number& b);
    Number power(const Number& base, const Number& exponent);

    /// The squared magnitude.
    Number norm(const Number& z);
    Number abs(const Number& z);
    Number arg(const Number& z);
    Number sqrt(const Number& z);
    Number exp(const Number& z);
    Number log(const Number& z);
    Number log10(const Number& z);
    Number sin(const Number& z);
    Number cos(const Number& z);
    Number tan(const Number& z);

    Number isFinite(const Number& z);
    Number equal(const Number& a, const Number& b);
    Number select(Node condition, const Number& a, const Number& b);

private:
    using Part = std::optional<Node>;
    Part plus(Part a, Part b);
    Part minus(Part a, Part b);
    Part times(Part a, Part b);
    Number wholePower(const Number& base, int exponent);
};

} // namespace sidelobe::expression
