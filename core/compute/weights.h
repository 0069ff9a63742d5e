#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace sidelobe {

/// The weights of a window. They never change, so copies share them, and a back end can keep what it has made
/// from them.
class Weights {
public:
    Weights() = default;
    Weights(std::vector<double> values);
    Weights(std::initializer_list<double> values) : Weights(std::vector(values)) {}

    size_t size() const { return values_ ? values_->size() : 0; }
    bool empty() const { return size() == 0; }
    const double* begin() const { return values_ ? values_->data() : nullptr; }
    const double* end() const { return begin() + size(); }
    double operator[](size_t index) const { return (*values_)[index]; }

    /// Copies have the same one, and no other weights in this process ever have it.
    uint64_t identity() const { return identity_; }
    bool operator==(const Weights& other) const;

private:
    std::shared_ptr<const std::vector<double>> values_;
    uint64_t identity_ = 0;
};

} // namespace sidelobe
