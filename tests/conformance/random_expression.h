#pragma once

// Random expressions, each with a plain evaluator that shares no arithmetic with the product.

#include <complex>
#include <functional>
#include <random>
#include <string>

namespace sidelobe::testing {

using Exact = std::complex<long double>;

struct Point {
    long double a = 0;
    long double b = 0;
    Exact z;
    long double n = 0;
    long double t = 0;
    /// Set where rounding could change the result by much: near a pole, a tie or a branch cut.
    bool touchy = false;
};

struct Expression {
    std::string text;
    bool complex = false;
    std::function<Exact(Point&)> at;
};

class RandomExpressions {
public:
    explicit RandomExpressions(unsigned seed) : random_(seed) {}

    Expression make(int depth) {
        if (depth == 0)
            return leaf();
        Expression made = random_() % 2 == 0 ? unary(make(depth - 1)) : binary(depth);
        made.at = [inner = made.at](Point& point) {
            const Exact value = inner(point);
            point.touchy |= std::abs(value) > 1e3L;
            return value;
        };
        return made;
    }

private:
    Expression leaf() {
        switch (random_() % 8) {
        case 0: return {"a", false, [](Point& p) { return Exact(p.a); }};
        case 1: return {"b", false, [](Point& p) { return Exact(p.b); }};
        case 2: return {"z", true, [](Point& p) { return p.z; }};
        case 3: return {"t", false, [](Point& p) { return Exact(p.t); }};
        case 4: return {"(n/64)", false, [](Point& p) { return Exact(p.n / 64); }};
        case 5: return {"j", true, [](Point&) { return Exact(0, 1); }};
        case 6: return {"pi", false, [](Point&) { return Exact(std::acos(-1.0L)); }};
        default: return {"0.75", false, [](Point&) { return Exact(0.75); }};
        }
    }

    static Expression applied(const std::string& name, const Expression& x, bool complex,
                              Exact (*how)(Exact)) {
        return {name + "(" + x.text + ")", complex, [=](Point& p) { return how(x.at(p)); }};
    }

    /// The same values, marked as touchy near 0 and, if they are complex, near the negative axis.
    static Expression offTheCut(Expression x) {
        x.at = [inner = x.at, complex = x.complex](Point& p) {
            const Exact value = inner(p);
            p.touchy |=
                std::abs(value) < 1e-3L || (complex && value.real() < 0 && std::abs(value.imag()) < 1e-6L);
            return value;
        };
        return x;
    }

    static Expression magnitude(const Expression& x) {
        return applied("abs", x, false, [](Exact v) { return Exact(std::abs(v)); });
    }

    static Expression realPart(const Expression& x) {
        return applied("real", x, false, [](Exact v) { return Exact(v.real()); });
    }

    Expression unary(const Expression& x) {
        const Expression safe = offTheCut(x.complex ? x : magnitude(x));
        switch (random_() % 14) {
        case 0: return magnitude(x);
        case 1:
            return applied("arg", offTheCut(x), false,
                           [](Exact v) { return Exact(std::atan2(v.imag() == 0 ? 0 : v.imag(), v.real())); });
        case 2: return applied("conj", x, x.complex, [](Exact v) { return std::conj(v); });
        case 3: return realPart(x);
        case 4: return applied("imag", x, false, [](Exact v) { return Exact(v.imag()); });
        case 5: return applied("sqrt", safe, x.complex, [](Exact v) { return std::sqrt(v); });
        case 6: return applied("exp", x, x.complex, [](Exact v) { return std::exp(v); });
        case 7: return applied("log", safe, x.complex, [](Exact v) { return std::log(v); });
        case 8: return applied("log10", safe, x.complex, [](Exact v) { return std::log10(v); });
        case 9: return applied("sin", x, x.complex, [](Exact v) { return std::sin(v); });
        case 10: return applied("cos", x, x.complex, [](Exact v) { return std::cos(v); });
        case 11: return applied("tan", x, x.complex, [](Exact v) { return std::tan(v); });
        case 12: return {"(-(" + x.text + ")^2)", x.complex, [=](Point& p) { return -(x.at(p) * x.at(p)); }};
        default:
            return {"((" + x.text + ")^-3)", x.complex,
                    [y = offTheCut(x)](Point& p) { return 1.0L / (y.at(p) * y.at(p) * y.at(p)); }};
        }
    }

    template <class How>
    static Expression joined(const std::string& before, const Expression& x, const std::string& between,
                             const Expression& y, bool complex, How how) {
        return {before + "(" + x.text + between + y.text + ")", complex,
                [=](Point& p) { return Exact(how(x.at(p), y.at(p))); }};
    }

    Expression binary(int depth) {
        const Expression x = make(depth - 1);
        const Expression y = make(int(random_() % depth));
        const bool complex = x.complex || y.complex;
        const Expression u = realPart(x);
        const Expression v = realPart(y);
        switch (random_() % 10) {
        case 0: return joined("", x, " + ", y, complex, std::plus());
        case 1: return joined("", x, " - ", y, complex, std::minus());
        case 2: return joined("", x, " * ", y, complex, std::multiplies());
        case 3: return joined("", x, " / ", offTheCut(y), complex, std::divides());
        case 4:
            return joined("", offTheCut(x.complex ? x : magnitude(x)), "^", y, complex,
                          [](Exact p, Exact q) { return std::pow(p, q); });
        case 5:
            return joined("min", u, ", ", v, false,
                          [](Exact p, Exact q) { return std::min(p.real(), q.real()); });
        case 6:
            return joined("max", u, ", ", v, false,
                          [](Exact p, Exact q) { return std::max(p.real(), q.real()); });
        case 7:
            return joined("atan2", offTheCut(u), ", ", v, false,
                          [](Exact p, Exact q) { return std::atan2(p.real(), q.real()); });
        case 8:
            return joined("complex", u, ", ", v, true,
                          [](Exact p, Exact q) { return Exact(p.real(), q.real()); });
        default: return choice(x, y);
        }
    }

    Expression choice(const Expression& x, const Expression& y) {
        static constexpr std::array comparisons{"<", "<=", ">", ">="};
        const size_t which = random_() % comparisons.size();
        return {std::string("where(a ") + comparisons[which] + " b, " + x.text + ", " + y.text + ")",
                x.complex || y.complex,
                [=](Point& p) { return (p.a < p.b) == (which < 2) ? x.at(p) : y.at(p); }};
    }

    std::mt19937 random_;
};

} // namespace sidelobe::testing
