#pragma once

// The instructions of a `map` step, and what each computes. The CPU code and the GPU kernels both compile
// this file. Registers hold real doubles: the compiler takes complex numbers and vectors apart.

#include "core/signal/encoding.h"

#include <cmath>

namespace sidelobe {

inline constexpr int maxRegisters = 48;
inline constexpr int maxMapInputs = 32;

// clang-format off
enum class Op : int32_t {
    Load,     ///< part b (0 for I, 1 for Q) of input a, c samples ahead
    Constant, ///< value
    Index,    ///< the sample's number
    Turns,    ///< that number times (step / 2^64 + value), less whole turns
    Negate, Abs, Sqrt, Exp, Log, Log10, Sin, Cos, Tan, Sinh, Cosh, Tanh, SinTurns, CosTurns, IsFinite,
    Add, Subtract, Multiply, Divide, Power, Min, Max, Atan2, CopySign, Less, LessOrEqual, Equal,
    Select    ///< b where a is not zero, else c
};
// clang-format on

inline constexpr int opCount = int(Op::Select) + 1;

/// How many of a, b and c are registers.
SIDELOBE_SHARED constexpr int operandCount(Op op) {
    return op <= Op::Turns ? 0 : op < Op::Add ? 1 : op < Op::Select ? 2 : 3;
}

struct Instruction {
    Op op = Op::Constant;
    uint8_t target = 0;
    uint8_t a = 0;
    uint8_t b = 0;
    uint8_t c = 0;
    double value = 0;
    uint64_t step = 0;
};

/// Whole turns overflow out of the integer product, so no digit of the phase is lost late in a recording.
SIDELOBE_SHARED double turnsAt(int64_t index, const Instruction& instruction) {
    return double(int64_t(uint64_t(index) * instruction.step)) * 0x1p-64 + double(index) * instruction.value;
}

/// sin(2 pi turns + quarters pi / 2), by Taylor series about the nearest quarter turn. It has no branches, so
/// that it can be vectorised.
SIDELOBE_SHARED double sineOfTurns(double turns, double quarters) {
    const double nearest = rint(4 * turns);
    const double x = (4 * turns - nearest) * 1.5707963267948966;
    const double square = x * x;
    double sine = 1;
    double cosine = 1;
    for (int power = 16; power > 0; power -= 2) {
        sine = 1 - sine * square * (1.0 / (power * (power + 1)));
        cosine = 1 - cosine * square * (1.0 / (power * (power - 1)));
    }
    const double quadrant = nearest + quarters - 4 * floor((nearest + quarters) / 4);
    const double value = fabs(quadrant - 2) == 1 ? cosine : sine * x;
    return quadrant >= 2 ? -value : value;
}

/// A missing sample is NaN, and stays missing through comparisons and choices.
SIDELOBE_SHARED double unlessMissing(double a, double b, double result) {
    return std::isnan(a) || std::isnan(b) ? NAN : result;
}

/// For the operations that have operands.
SIDELOBE_SHARED double apply(Op op, double a, double b, double c) {
    switch (op) {
    case Op::Negate: return -a;
    case Op::Abs: return fabs(a);
    case Op::Sqrt: return sqrt(a);
    case Op::Exp: return exp(a);
    case Op::Log: return log(a);
    case Op::Log10: return log10(a);
    case Op::Sin: return sin(a);
    case Op::Cos: return cos(a);
    case Op::Tan: return tan(a);
    case Op::Sinh: return sinh(a);
    case Op::Cosh: return cosh(a);
    case Op::Tanh: return tanh(a);
    case Op::SinTurns: return sineOfTurns(a, 0);
    case Op::CosTurns: return sineOfTurns(a, 1);
    case Op::IsFinite: return fabs(a) < HUGE_VAL ? 1 : 0;
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::Divide: return a / b;
    case Op::Power: return unlessMissing(a, b, pow(a, b));
    case Op::Min: return unlessMissing(a, b, a < b ? a : b);
    case Op::Max: return unlessMissing(a, b, a > b ? a : b);
    case Op::Atan2: return atan2(a, b);
    case Op::CopySign: return copysign(a, b);
    case Op::Less: return unlessMissing(a, b, a < b ? 1 : 0);
    case Op::LessOrEqual: return unlessMissing(a, b, a <= b ? 1 : 0);
    case Op::Equal: return unlessMissing(a, b, a == b ? 1 : 0);
    default: return unlessMissing(a, a, a != 0 ? b : c);
    }
}

} // namespace sidelobe
