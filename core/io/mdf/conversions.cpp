#include "core/io/mdf/conversions.h"

#include "core/base/text.h"
#include "core/dsp/expression/syntax.h"
#include "core/io/support/limits.h"

#include <cmath>

namespace sidelobe::io::mdf {
namespace {

using Function = std::function<double(double)>;
using expression::Syntax;

enum Kind : uint8_t {
    Identity,
    Linear,
    Rational,
    Formula,
    Interpolated,
    Nearest,
    Ranges,
    ValuesToText,
    RangesToText,
    BitsToText = 11
};

/// Empty if the formula has a name or an operator that is not known.
Function compiled(const Syntax& syntax) {
    using One = double (*)(double);
    using Two = double (*)(double, double);
    static const std::map<std::string, One> unary{
        {"unary -", [](double x) { return -x; }},          {"unary +", [](double x) { return x; }},
        {"abs", [](double x) { return std::abs(x); }},     {"sqrt", [](double x) { return std::sqrt(x); }},
        {"exp", [](double x) { return std::exp(x); }},     {"ln", [](double x) { return std::log(x); }},
        {"log10", [](double x) { return std::log10(x); }}, {"sin", [](double x) { return std::sin(x); }},
        {"cos", [](double x) { return std::cos(x); }},     {"tan", [](double x) { return std::tan(x); }}};
    static const std::map<std::string, Two> binary{
        {"+", [](double x, double y) { return x + y; }},
        {"-", [](double x, double y) { return x - y; }},
        {"*", [](double x, double y) { return x * y; }},
        {"/", [](double x, double y) { return x / y; }},
        {"^", [](double x, double y) { return std::pow(x, y); }},
        {"pow", [](double x, double y) { return std::pow(x, y); }}};
    if (syntax.kind == Syntax::Kind::Number)
        return [number = double(syntax.number)](double) { return number; };
    if (syntax.kind == Syntax::Kind::Name &&
        (lowerCase(syntax.name) == "x" || lowerCase(syntax.name) == "x1"))
        return [](double x) { return x; };
    Function left = syntax.arguments.empty() ? Function() : compiled(syntax.arguments[0]);
    if (left && syntax.arguments.size() == 1 && unary.contains(syntax.name))
        return [apply = unary.at(syntax.name), inner = std::move(left)](double x) { return apply(inner(x)); };
    Function right = syntax.arguments.size() == 2 ? compiled(syntax.arguments[1]) : Function();
    if (!left || !right || !binary.contains(syntax.name))
        return {};
    return [apply = binary.at(syntax.name), one = std::move(left), other = std::move(right)](double x) {
        return apply(one(x), other(x));
    };
}

Conversion formula(const std::string& text) {
    try {
        Function convert = compiled(expression::parse(text));
        const bool known = bool(convert);
        return {.convert = std::move(convert), .known = known};
    } catch (const expression::Fault&) {
        return {.known = false};
    }
}

Conversion rational(const std::vector<double>& p) {
    if (p[0] == 0 && p[3] == 0 && p[4] == 0 && p[5] != 0)
        return {.slope = p[1] / p[5], .intercept = p[2] / p[5]};
    return {[p](double x) { return ((p[0] * x + p[1]) * x + p[2]) / ((p[3] * x + p[4]) * x + p[5]); }};
}

/// Past its ends, a table keeps their values.
Conversion table(const std::vector<double>& numbers, bool interpolated) {
    std::map<double, double> points;
    for (size_t at = 0; at + 1 < numbers.size(); at += 2)
        if (!std::isnan(numbers[at]))
            points.emplace(numbers[at], numbers[at + 1]);
    if (points.empty())
        return {.known = false};
    return {[points = std::move(points), interpolated](double x) {
        const auto upper = points.lower_bound(x);
        if (std::isnan(x))
            return x;
        if (upper == points.begin() || upper == points.end())
            return upper == points.end() ? points.rbegin()->second : upper->second;
        const auto lower = std::prev(upper);
        const double share = (x - lower->first) / (upper->first - lower->first);
        return interpolated ? std::lerp(lower->second, upper->second, share)
                            : (share > 0.5 ? upper : lower)->second;
    }};
}

/// Finds which entry of a list holds a number. Each has `width` numbers, and starts with its ends or its
/// value.
class Lookup {
public:
    Lookup(const std::vector<double>& numbers, size_t width, bool integers) : count_(numbers.size() / width) {
        for (size_t entry = 0; entry < count_; ++entry) {
            const double least = numbers[entry * width];
            const double most = numbers[entry * width + (width > 1)];
            if (least <= most)
                entries_.emplace(
                    least, std::pair(integers || least == most ? most : std::nextafter(most, least), entry));
        }
    }

    /// The number of entries, if none does.
    size_t operator()(double x) const {
        const auto after = entries_.upper_bound(x);
        return after != entries_.begin() && x <= std::prev(after)->second.first
                   ? std::prev(after)->second.second
                   : count_;
    }
    size_t count() const { return count_; }

private:
    size_t count_;
    std::map<double, std::pair<double, size_t>> entries_;
};

} // namespace

/// Each entry leads to a text or to a further conversion. Among texts alone, the numbers are states and stay
/// as they are. Beside a conversion, a text such as "sensor fault" stands for no value.
Conversion Conversions::choice(const Block& block, const std::vector<double>& numbers, bool byRange,
                               bool integers, int depth) {
    const Lookup lookup(numbers, byRange ? 2 : 1, integers);
    std::vector<std::shared_ptr<const Conversion>> choices(lookup.count() + 1);
    Conversion conversion;
    bool anyNumbers = false;
    for (size_t entry = 0; entry < choices.size(); ++entry) {
        const int64_t link = block.link(4 + entry);
        if (link == 0 || blocks_.isText(link))
            continue;
        choices[entry] = at(link, integers, depth + 1);
        conversion.known &= choices[entry]->known;
        conversion.unit = choices[entry]->unit.empty() ? conversion.unit : choices[entry]->unit;
        anyNumbers = true;
    }
    conversion.states = !anyNumbers;
    if (anyNumbers && conversion.known)
        conversion.convert = [lookup, choices](double x) {
            const auto& chosen = choices[lookup(x)];
            return chosen ? (*chosen)(x) : NAN;
        };
    return conversion;
}

Conversion Conversions::read(const Block& block, bool integers, int depth) {
    const auto kind = blocks_.field<uint8_t>(block, 0);
    std::vector<double> numbers(blocks_.field<uint16_t>(block, 6));
    const std::string text = kind == Formula ? blocks_.textAt(block.link(4)) : "";
    numberCount_ += std::ssize(numbers) + std::ssize(text) + 1;
    if (numberCount_ > 5 * limits::objects)
        throw blocks_.input.error("has more numbers in its conversions than the limit of {}.",
                                  5 * limits::objects);
    for (size_t index = 0; index < numbers.size(); ++index)
        numbers[index] = blocks_.field<double>(block, int64_t(24 + 8 * index));

    if (kind == Identity || kind == BitsToText)
        return {};
    if (kind == Linear && numbers.size() >= 2)
        return {.slope = numbers[1], .intercept = numbers[0]};
    if (kind == Rational && numbers.size() >= 6)
        return rational(numbers);
    if (kind == Formula)
        return formula(text);
    if (kind == Interpolated || kind == Nearest)
        return table(numbers, kind == Interpolated);
    if (kind == Ranges && numbers.size() % 3 == 1)
        return {[lookup = Lookup(numbers, 3, integers), numbers](double x) {
            return std::isnan(x) ? x : numbers[std::min(3 * lookup(x) + 2, numbers.size() - 1)];
        }};
    if (kind == ValuesToText || kind == RangesToText)
        return choice(block, numbers, kind == RangesToText, integers, depth);
    return {.known = false};
}

std::shared_ptr<const Conversion> Conversions::at(int64_t link, bool integers, int depth) {
    if (const auto found = read_.find({link, integers}); found != read_.end())
        return found->second;
    if (depth > limits::nesting)
        throw blocks_.input.error("has conversions that nest deeper than the limit of {}.", limits::nesting);
    const Block block = blocks_.at(link);
    Conversion conversion =
        block.kind == "CC" ? read(block, integers, depth) : Conversion{.known = link == 0};
    if (std::string unit = blocks_.textAt(block.link(1)); !unit.empty())
        conversion.unit = std::move(unit);
    return read_[{link, integers}] = std::make_shared<const Conversion>(std::move(conversion));
}

} // namespace sidelobe::io::mdf
