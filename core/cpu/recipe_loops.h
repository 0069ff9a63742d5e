#pragma once

#include "core/compute/bytecode.h"
#include "core/compute/processing.h"

#include <cstddef>
#include <span>

namespace sidelobe {

/// The loops of a convolution, in the precision of its FFTs.
template <class Real>
struct ConvolveLoops {
    /// Makes `count` complex numbers of two arrays, each times its scale, that have `stride` between numbers.
    void (*join)(const double* i, const double* q, int stride, double scaleI, double scaleQ, int64_t count,
                 Real* out);
    /// Multiplies complex numbers, in place.
    void (*multiply)(Real* bins, const Real* response, int64_t count);
    void (*pick)(const Real* in, int64_t stride, double scale, int64_t count, double* out);
};

/// The loops of `map`, `filter` and `process`, compiled for several instruction sets.
struct RecipeLoops {
    /// Turns packed little-endian numbers into values.
    void (*decode)(const std::byte* stored, NumberType type, double zero, double gain, std::span<double> out);
    /// For an operation that has operands. The result may replace one of them.
    void (*apply)(Op op, const double* a, const double* b, const double* c, int count, double* out);
    /// Takes two offsets in turn from an even count of numbers. Returns the greatest magnitude that is left,
    /// which is not finite if any number is not.
    double (*centre)(std::span<const double> values, double evenOffset, double oddOffset, double* out);
    /// Takes two zeros in turn from the numbers, and multiplies what is left.
    void (*rescale)(std::span<double> values, double evenZero, double oddZero, double gain);
    void (*fill)(std::span<double> out, double value);
    double (*dot)(const double* a, const double* b, int count);
    /// Fills a summary of the samples that have `parts` numbers each.
    void (*summarise)(std::span<const double> values, int parts, double* fields);
    /// The same for up to 2^15 real 16-bit numbers as they are stored, which is several times quicker.
    void (*summariseShorts)(std::span<const int16_t> numbers, double* fields);
    /// The change from each sample to the next, and from `last` to the first. Returns whether all are finite.
    bool (*changes)(const double* samples, double last, int count, double* out);
    /// Takes `inputs` through a cascade, whose states move on. The outputs may replace them.
    void (*cascade)(std::span<const Section> sections, double* states, const double* inputs,
                    const double* changes, int count, double* outputs);
    /// Turns the outputs of a cascade into a processor's results, without regard to doubts.
    void (*results)(ProcessRule rule, const double* samples, const double* changes, int count,
                    double* outputs);
    ConvolveLoops<float> inSingle;
    ConvolveLoops<double> inDouble;
};

/// The best that this processor runs.
const RecipeLoops& recipeLoops();

} // namespace sidelobe
