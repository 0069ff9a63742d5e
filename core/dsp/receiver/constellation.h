#pragma once

#include <array>
#include <complex>
#include <string>
#include <vector>

namespace sidelobe::receiver {

using Complex = std::complex<double>;

/// The ideal points of a modulation. Their mean power is 1.
class Constellation {
public:
    static std::vector<std::string> names();
    /// `index` is its place among the names.
    explicit Constellation(size_t index);

    std::string name() const { return names()[index_]; }
    /// PSK's go anticlockwise from the I axis, and QPSK's and QAM's row by row from the lower left.
    const std::vector<Complex>& points() const { return points_; }
    size_t size() const { return points_.size(); }
    bool isQam() const { return size() > 8; }
    /// In how many rotations it looks the same.
    int symmetry() const { return side_ > 0 ? 4 : int(size()); }

    size_t nearest(Complex symbol) const;
    /// How much farther the next points lie than the nearest, in squared distance: one for each way in which
    /// the decision may be wrong, or infinity.
    std::array<double, 2> margins(Complex symbol) const;
    /// A cosine of the place between the points: 1 on each, and 0 in the mean for symbols that know nothing
    /// of them. Unlike the distance, it gains nothing from the points being dense.
    double agreement(Complex symbol) const;
    /// Raised so that the modulation goes, and `symmetry()` times the carrier's phase is left.
    Complex stripped(Complex symbol) const;

private:
    int levelOf(double value) const;

    size_t index_;
    int side_ = 0;       ///< the levels on each axis of a square one
    double spacing_ = 0; ///< between those
    double perSpacing_ = 0;
    std::vector<Complex> points_;
};

} // namespace sidelobe::receiver
