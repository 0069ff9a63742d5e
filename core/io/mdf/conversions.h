#pragma once

#include "core/io/mdf/blocks.h"

#include <memory>

namespace sidelobe::io::mdf {

/// From a channel's stored number to its value.
struct Conversion {
    std::function<double(double)> convert; ///< empty if it is linear
    double slope = 1;
    double intercept = 0;
    std::string unit;
    bool states = false; ///< the numbers only stand for texts, so they have no unit
    bool known = true;   ///< else it leaves numbers as they are

    double operator()(double stored) const { return convert ? convert(stored) : stored * slope + intercept; }
};

/// Many channels may share a conversion, which is then read once.
class Conversions {
public:
    explicit Conversions(Blocks& blocks) : blocks_(blocks) {}

    /// A range of a table includes its upper end only for `integers`.
    std::shared_ptr<const Conversion> at(int64_t link, bool integers, int depth = 0);

private:
    Conversion read(const Block& block, bool integers, int depth);
    Conversion choice(const Block& block, const std::vector<double>& numbers, bool byRange, bool integers,
                      int depth);

    Blocks& blocks_;
    std::map<std::pair<int64_t, bool>, std::shared_ptr<const Conversion>> read_;
    int64_t numberCount_ = 0;
};

} // namespace sidelobe::io::mdf
