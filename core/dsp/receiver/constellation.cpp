#include "core/dsp/receiver/constellation.h"

#include "core/dsp/decimator.h"

#include <algorithm>
#include <numbers>

namespace sidelobe::receiver {

using std::numbers::pi;

std::vector<std::string> Constellation::names() {
    return {"bpsk", "qpsk", "8psk", "16qam", "64qam", "256qam"};
}

Constellation::Constellation(size_t index) : index_(index), side_(std::array{0, 2, 0, 4, 8, 16}.at(index)) {
    if (side_ == 0) {
        const int count = index == 0 ? 2 : 8;
        const auto exact = [](double value) { return std::abs(value) < 0.1 ? 0 : value; };
        for (int point = 0; point < count; ++point)
            points_.emplace_back(exact(std::cos(2 * pi * point / count)),
                                 exact(std::sin(2 * pi * point / count)));
        return;
    }
    spacing_ = std::sqrt(6.0 / (side_ * side_ - 1));
    perSpacing_ = 1 / spacing_;
    const double middle = (side_ - 1) / 2.0;
    for (int row = 0; row < side_; ++row)
        for (int column = 0; column < side_; ++column)
            points_.emplace_back((column - middle) * spacing_, (row - middle) * spacing_);
}

int Constellation::levelOf(double value) const {
    return int(std::min(std::max(0.0, value * perSpacing_ + side_ / 2.0), side_ - 0.5));
}

size_t Constellation::nearest(Complex symbol) const {
    const double i = symbol.real();
    const double q = symbol.imag();
    if (side_ > 0)
        return levelOf(q) * side_ + levelOf(i);
    if (size() == 2)
        return i < 0 ? 1 : 0;
    constexpr double tangent = std::numbers::sqrt2 - 1;
    const size_t first = std::abs(q) < tangent * std::abs(i)   ? 0
                         : std::abs(i) < tangent * std::abs(q) ? 2
                                                               : 1;
    const size_t upper = i < 0 ? 4 - first : first;
    return q < 0 ? (8 - upper) % 8 : upper;
}

std::array<double, 2> Constellation::margins(Complex symbol) const {
    const size_t index = nearest(symbol);
    const Complex error = symbol - points_[index];
    if (side_ == 0) {
        const size_t step = product(symbol, std::conj(points_[index])).imag() > 0 ? 1 : size() - 1;
        return {std::norm(symbol - points_[(index + step) % size()]) - std::norm(error), HUGE_VAL};
    }
    const auto along = [&](double value, double off) {
        const bool outside = std::abs(value) > spacing_ * (side_ - 1) / 2;
        return spacing_ * (spacing_ + (outside ? 2 : -2) * std::abs(off));
    };
    return {along(symbol.real(), error.real()), along(symbol.imag(), error.imag())};
}

double Constellation::agreement(Complex symbol) const {
    if (!isQam()) {
        const Complex raised = stripped(symbol);
        return raised.real() / std::sqrt(std::norm(raised) + 1e-300);
    }
    const auto along = [&](double value) { return -std::cos(float(2 * pi * value * perSpacing_)); };
    return (along(symbol.real()) + along(symbol.imag())) / 2;
}

Complex Constellation::stripped(Complex symbol) const {
    const double power = std::norm(symbol) + 1e-30;
    Complex turn = product(symbol, symbol) / power;
    for (int order = 2; order < symmetry(); order *= 2)
        turn = product(turn, turn);
    // Only QAM's corners tell much of the phase. No outlier may count for more than they do.
    const double share = std::min(power / std::norm(points_[0]), 1.2);
    return (side_ > 0 ? -turn : turn) * (isQam() ? share * share * share : share);
}

} // namespace sidelobe::receiver
